"""Inviting a player who is online to a room."""

from freecell_protocol import to_server as msg
from freecell_server.features.online.service import OnlinePlayers
from freecell_server.features.rooms.connection import RoomConnection
from freecell_server.features.rooms.socket import RoomMessages
from freecell_server.node import Feature, Node
from freecell_server.transport.limits import Allowance
from freecell_server.transport.session import Session

from .service import Invitations

_FROM_AN_ADDRESS = 600


def install(node: Node) -> None:
    invitations = node.add(Invitations(node))
    node.get(OnlinePlayers).tellers.append(invitations.tell)
    allowance = Allowance("invitations to race an hour", _FROM_AN_ADDRESS, verb="send")

    @node.get(RoomMessages).on(msg.InviteRacer, cost=2)
    async def invite(connection: RoomConnection, request: msg.InviteRacer) -> None:
        by = connection.player()
        allowance.spend(connection.session.socket.address)
        await invitations.send(await connection.log.ask(None), by, request.name)

    @node.sockets.on(msg.AnswerInvitation, cost=2)
    async def answer(session: Session, request: msg.AnswerInvitation) -> None:
        await invitations.answer(session.require_player(), request.code, accept=request.accept)


FEATURE = Feature(install)
