"""Reports, what moderators, the owner and the operator do about them, and the log of that."""

from freecell_server.features.accounts.erasure import Erasure
from freecell_server.features.accounts.export import Export
from freecell_server.features.community.service import Community
from freecell_server.node import Feature, Node

from . import routes, socket
from .commands import COMMANDS
from .log import ActLog
from .moderators import Moderators
from .reports import Reports


def install(node: Node) -> None:
    log, reports = node.add(ActLog(node)), node.add(Reports(node))
    socket.register(node, node.add(Moderators(node, log, reports)), reports)
    routes.register(node, log, reports)
    node.get(Erasure).steps += [log.forget, reports.forget, node.get(Community).forget]
    node.get(Export).lists["moderation"] = log.exported


FEATURE = Feature(install, COMMANDS)
