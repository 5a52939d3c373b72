"""Keeping a name: passwords, pairing and devices; and renaming, exporting and erasing oneself."""

from freecell_server.node import Feature, Node

from . import routes, socket
from .erasure import Erasure
from .export import Export
from .passwords import Passwords


def install(node: Node) -> None:
    socket.register(node, node.add(Passwords(node)), node.add(Erasure(node)))
    routes.register(node, node.add(Export(node)))


FEATURE = Feature(install)
