"""Sharing a few places fairly between people, however many names and connections each of them has."""

import asyncio
from collections import Counter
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


class Turns(Generic[T]):
    """Lends each of `places` to one asker at a time. Addresses take turns, and within one so do players."""

    def __init__(self, places: list[T], most_for_an_address: int) -> None:
        self._free = places
        self._most_for_an_address = most_for_an_address
        self._line: dict[str, dict[str, list[asyncio.Future[T]]]] = {}
        """By address and then by player, whoever is next first."""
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
        self._line.setdefault(asker.address, {}).setdefault(asker.player, []).append(turn)
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._pass_on(turn.result())
            elif turn in self._line.get(asker.address, {}).get(asker.player, ()):
                self._take_out(asker, turn)
            raise

    def _pass_on(self, place: T) -> None:
        while self._line:
            address, players = next(iter(self._line.items()))
            player, [turn, *_] = next(iter(players.items()))
            self._take_out(Asker(address, player), turn)
            if not turn.cancelled():
                turn.set_result(place)
                return
        self._free.append(place)

    def _take_out(self, asker: Asker, turn: asyncio.Future[T]) -> None:
        """Whatever else they have waiting goes to the back."""
        players = self._line.pop(asker.address)
        if others := [each for each in players.pop(asker.player) if each is not turn]:
            players[asker.player] = others
        if players:
            self._line[asker.address] = players

    def _count(self, asker: Asker, change: int) -> None:
        for counts, key in (self._by_address, asker.address), (self._by_player, asker.player):
            counts[key] += change
            if not counts[key]:
                del counts[key]
