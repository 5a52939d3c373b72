"""Rooms: one race each, with its racers, spectators and bots. Other features listen to them."""

from freecell_server.node import Feature, Node

from . import packing, previews, routes, socket
from .parents import Parents
from .presence import NODES
from .served_room import ServedRooms
from .service import Rooms


def install(node: Node) -> None:
    rooms = node.add(Rooms(node))
    node.add(Parents(node.runtime, rooms))
    packing.register(node.runtime, rooms)
    socket.register(node, rooms, node.add(ServedRooms(node, rooms)))
    routes.register(node, rooms)
    previews.register(node, rooms)


FEATURE = Feature(install, idle_keys=(NODES,))
