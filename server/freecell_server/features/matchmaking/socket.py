"""This node's connections that are waiting for a quick race."""

from dataclasses import dataclass, field

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.rooms import Offer, Player
from freecell_server.node import Node
from freecell_server.runtime.tasks import Refresher
from freecell_server.transport.limits import Allowance
from freecell_server.transport.session import Session
from freecell_server.transport.websocket import WebSocket

from . import service
from .service import QuickQueue

_PAUSE = 0.25


@dataclass
class _Waiter:
    player: Player
    blocked: tuple[str, ...]
    sockets: dict[WebSocket, out.Queue | None] = field(default_factory=dict)
    """Each with what it was last told."""
    offer: Offer | None = None


class WaitingSockets:
    def __init__(self, node: Node, queue: QuickQueue) -> None:
        self._queue = queue
        self._clock = node.runtime.clock
        self._offer_ms = node.config.quick_offer_seconds * 1000
        self._waits = Allowance("waits for a quick race an hour", node.config.address_quick_races)
        self._waiters: dict[str, _Waiter] = {}
        self._refresher = Refresher(node.runtime.tasks, self._refresh, pause=_PAUSE)
        node.runtime.wakes.listen(service.TOPIC, self._refresher.poke)

    async def enter(self, session: Session, _: msg.Quick) -> None:
        player = session.require_player()
        self._waits.spend(session.socket.address)
        await self._queue.enter(player, session.blocked)
        self._waiters.setdefault(player.id, _Waiter(player, session.blocked)).sockets[session.socket] = None
        self._refresher.poke()

    def leave(self, session: Session) -> None:
        if (player := session.player) is not None and (waiter := self._waiters.get(player.id)) is not None:
            waiter.sockets.pop(session.socket, None)
            if not waiter.sockets:
                del self._waiters[player.id]
                self._queue.leave(player.id)

    async def _refresh(self) -> None:
        if not self._waiters:
            return
        self._refresher.poke()  # Time alone widens the search, so go on for as long as anyone waits.
        waiters = dict(self._waiters)
        found = await self._queue.match(self._waiters.keys())
        for player, waiter in waiters.items():
            if self._waiters.get(player) is not waiter:
                continue
            if (ticket := found.tickets.get(player)) is None:
                await self._queue.enter(waiter.player, waiter.blocked)
            elif ticket.code is not None:
                for socket in self._waiters.pop(player).sockets:
                    socket.tell(out.Matched(ticket.code))
            else:
                if waiter.offer is None and self._clock.now() - ticket.since >= self._offer_ms:
                    waiter.offer = await self._queue.offer(player, ticket)
                waiting = found.bots if ticket.bot else found.people
                news = out.Queue(ticket.since + self._clock.stepped, waiting, waiter.offer)
                for socket in [socket for socket, told in waiter.sockets.items() if told != news]:
                    waiter.sockets[socket] = news
                    socket.tell(news)
