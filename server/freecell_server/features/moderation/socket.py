"""The messages of whoever reports something, and of moderators."""

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_server.node import Node
from freecell_server.transport.limits import Allowance
from freecell_server.transport.session import Session

from .moderators import Moderators
from .reports import Reports
from .requests import HANDLERS, carry_out

_REPORTS, _ACTS = 30, 1000
"""In an hour: from one address, and by one moderator."""


def register(node: Node, moderators: Moderators, reports: Reports) -> None:
    complaints = Allowance("reports an hour", _REPORTS)
    acts = Allowance("acts of moderation an hour", _ACTS)

    @node.sockets.on(msg.Report, cost=5)
    async def report(session: Session, request: msg.Report) -> None:
        by = session.require_player().id
        complaints.spend(session.socket.address)
        await reports.file(by, request)

    @node.sockets.on(*HANDLERS, cost=5)
    async def moderate(session: Session, request: msg.ModeratorRequest) -> out.Moderated:
        by, community = session.require_player().id, await moderators.community.read()
        community.require_moderator(by)
        if HANDLERS[type(request)].is_the_owners:
            community.require_owner(by)
        acts.spend(by)
        return await carry_out(moderators, by, request)
