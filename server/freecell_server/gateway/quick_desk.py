"""This node's connections that are waiting for a quick race."""

from dataclasses import dataclass, field

from freecell_protocol import to_client as out
from freecell_protocol.rooms import Offer, Player

from ..node import Node
from ..runtime.tasks import Refresher
from ..services import quick
from .connection import Connection
from .frames import frame
from .limits import Allowance

_PAUSE = 0.25


@dataclass
class _Waiter:
    player: Player
    connections: dict[Connection, out.Queue | None] = field(default_factory=dict)
    """Each with what it was last told."""
    offer: Offer | None = None


class QuickDesk:
    def __init__(self, node: Node) -> None:
        self._queue = node.quick
        self._clock = node.host.clock
        self._offer_ms = node.config.quick_offer_seconds * 1000
        self._waits = Allowance("waits for a quick race an hour", node.config.address_quick_races)
        self._waiters: dict[str, _Waiter] = {}
        self._refresher = Refresher(node.host.tasks, self._refresh, pause=_PAUSE)
        node.host.wakes.listen(quick.TOPIC, self._refresher.poke)

    async def enter(self, connection: Connection, player: Player) -> None:
        """Raises Refusal."""
        self._waits.spend(connection.address)
        await self._queue.enter(player)
        self._waiters.setdefault(player.id, _Waiter(player)).connections[connection] = None
        self._refresher.poke()

    def leave(self, connection: Connection, player: Player) -> None:
        if (waiter := self._waiters.get(player.id)) is not None:
            waiter.connections.pop(connection, None)
            if not waiter.connections:
                del self._waiters[player.id]
                self._queue.leave(player.id)

    def close(self) -> None:
        self._refresher.stop()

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
                await self._queue.enter(waiter.player)
            elif ticket.code is not None:
                for connection in self._waiters.pop(player).connections:
                    connection.send(frame(out.Matched(ticket.code)))
            else:
                if waiter.offer is None and self._clock.now() - ticket.since >= self._offer_ms:
                    waiter.offer = await self._queue.offer(player, ticket)
                since, waiting = (
                    ticket.since + self._clock.stepped,
                    found.bots if ticket.bot else found.people,
                )
                _tell(waiter, out.Queue(since, waiting, waiter.offer))


def _tell(waiter: _Waiter, news: out.Queue) -> None:
    for connection, told in waiter.connections.items():
        if told != news:
            waiter.connections[connection] = news
            connection.send(frame(news))
