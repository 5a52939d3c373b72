"""Notices: what a player is told until they dismiss it, on whichever device they next use."""

from collections.abc import Collection

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_server.features.online.service import OnlinePlayers
from freecell_server.node import Feature, Node
from freecell_server.store import Commit
from freecell_server.transport.session import Session
from freecell_server.transport.websocket import WebSocket

from . import service


def install(node: Node) -> None:
    async def tell(player: str, sockets: Collection[WebSocket]) -> None:
        news = out.Notices(await service.read(node.runtime.store, player))
        for socket in sockets:
            socket.tell(news)

    node.get(OnlinePlayers).tellers.append(tell)

    @node.sockets.on(msg.Dismiss)
    async def dismiss(session: Session, request: msg.Dismiss) -> None:
        service.remove(commit := Commit(), session.require_player().id, request.notice)
        await node.runtime.writer.commit(commit)


FEATURE = Feature(install)
