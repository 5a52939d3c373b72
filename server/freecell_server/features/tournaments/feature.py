"""Tournaments: brackets, Swiss and round robins, whose games are rooms."""

from freecell_server.features.rooms.parents import Parents
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Feature, Node

from . import previews, routes, socket
from .referee import Referee
from .service import Tournaments


def install(node: Node) -> None:
    tournaments = node.add(Tournaments(node))
    referee = Referee(node.runtime, node.get(Rooms), tournaments)
    node.get(Parents).by_kind["tournament"] = referee
    socket.register(node, tournaments, referee)
    routes.register(node, tournaments)
    previews.register(node, tournaments)


FEATURE = Feature(install)
