"""Players' names and tokens, and signing in."""

from freecell_server.node import Feature, Node

from . import socket
from .service import Players


def install(node: Node) -> None:
    players = node.add(Players(node.runtime, node.config.max_name_length))
    node.on_start.append(players.follow_changes)
    socket.register(node, players)


FEATURE = Feature(install)
