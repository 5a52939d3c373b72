"""Sharing a few places fairly between people, however many names and connections each of them has."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Generic, NamedTuple, TypeVar

from freecell_protocol.errors import ErrorCode, Refusal

T = TypeVar("T")

_MOST_FOR_A_PLAYER = 16


class Asker(NamedTuple):
    address: str
    player: str


NODE = Asker("", "")
"""For work that the node does of its own accord, which is never refused."""


class FairQueue(Generic[T]):
    """Addresses take turns, and within an address's turns so do its players."""

    def __init__(self) -> None:
        self._waiting: dict[str, dict[str, deque[T]]] = {}

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, asker: Asker, item: T) -> None:
        self._waiting.setdefault(asker.address, {}).setdefault(asker.player, deque()).append(item)

    def pop(self) -> T:
        address, players = next(iter(self._waiting.items()))
        player, items = next(iter(players.items()))
        item = items.popleft()
        del players[player], self._waiting[address]
        if items:
            players[player] = items
        if players:
            self._waiting[address] = players
        return item

    def remove(self, asker: Asker, item: T) -> None:
        """If it is still waiting."""
        players = self._waiting.get(asker.address, {})
        if item in (items := players.get(asker.player, deque())):
            items.remove(item)
            if not items:
                del players[asker.player]
            if not players:
                del self._waiting[asker.address]


class Turns(Generic[T]):
    """Lends each of `places` to one asker at a time."""

    def __init__(self, places: list[T], most_for_an_address: int) -> None:
        self._free = places
        self._most_for_an_address = most_for_an_address
        self._queue: FairQueue[asyncio.Future[T]] = FairQueue()
        self._by_address: Counter[str] = Counter()
        self._by_player: Counter[str] = Counter()

    def __len__(self) -> int:
        """How many have a place or wait for one."""
        return self._by_address.total()

    @asynccontextmanager
    async def take(self, asker: Asker) -> AsyncIterator[T]:
        """Raises a Refusal only if this player or this address has too much waiting."""
        if asker is not NODE and (
            self._by_player[asker.player] >= _MOST_FOR_A_PLAYER
            or self._by_address[asker.address] >= self._most_for_an_address
        ):
            raise Refusal(ErrorCode.LIMIT, "wait for the answers to your earlier requests")
        self._count(asker, 1)
        try:
            place = self._free.pop() if self._free else await self._wait(asker)
            try:
                yield place
            finally:
                self._pass_on(place)
        finally:
            self._count(asker, -1)

    async def _wait(self, asker: Asker) -> T:
        turn: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue.add(asker, turn)
        try:
            return await turn
        except asyncio.CancelledError:
            if turn.cancelled():
                self._queue.remove(asker, turn)
            else:
                self._pass_on(turn.result())
            raise

    def _pass_on(self, place: T) -> None:
        while self._queue:
            if not (turn := self._queue.pop()).cancelled():
                turn.set_result(place)
                return
        self._free.append(place)

    def _count(self, asker: Asker, change: int) -> None:
        for counts, key in (self._by_address, asker.address), (self._by_player, asker.player):
            counts[key] += change
            if not counts[key]:
                del counts[key]
