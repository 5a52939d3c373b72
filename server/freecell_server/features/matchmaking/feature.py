"""Quick races: the queue that matches people by rating."""

from freecell_protocol import to_server as msg
from freecell_server.features.results.reader import ResultReader
from freecell_server.features.rooms.parents import Parents
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Feature, Node

from .service import QuickQueue
from .socket import WaitingSockets


def install(node: Node) -> None:
    queue = QuickQueue(node.runtime, node.get(Rooms), node.get(ResultReader), node.config.max_racers)
    node.get(Parents).by_kind["queue"] = node.add(queue)
    waiting = WaitingSockets(node, queue)
    node.sockets.on(msg.Quick)(waiting.enter)
    node.sockets.on_close.append(waiting.leave)
    node.routes.pages.add("quick")


FEATURE = Feature(install)
