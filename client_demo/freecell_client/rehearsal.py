"""A whole tournament played by bots, over the wire, through any restarts of the server."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from freecell_protocol.errors import ErrorCode, Refusal

from . import bots
from .sdk.client import Client
from .sdk.errors import Cancelled, Unreachable
from .sdk.tournament import Tournament
from .sdk.trial import Trial

T = TypeVar("T")

_PASSING = (ErrorCode.UNAVAILABLE, ErrorCode.INTERNAL)
_PAUSE_SECONDS = 0.25
_PARTING_SECONDS = 2
CONNECTING_AT_ONCE = 16
WENT_ON_WITHOUT_IT = (ErrorCode.WRONG_PHASE, ErrorCode.NOT_SEATED, ErrorCode.NOT_ALLOWED, ErrorCode.REMOVED)
"""A bot is refused with these by a room that ended, was called off or went on without it."""


async def persist(work: Callable[[], Awaitable[T]]) -> T:
    """Do something that does no harm twice, again and again while the server is away."""
    clock, failing_since = asyncio.get_running_loop().time, None
    while True:
        began = clock()
        try:
            return await work()
        except (Unreachable, Refusal) as error:
            if failing_since is None or clock() - began > bots.PATIENCE / 4:
                failing_since = clock()
            is_final = isinstance(error, Refusal) and error.code not in _PASSING
            if is_final or clock() - failing_since > bots.PATIENCE:
                raise
        await asyncio.sleep(_PAUSE_SECONDS)


async def call_off(event: Tournament | Trial) -> None:
    """Cancel what a rehearsal leaves unfinished, which nobody else could, if the server answers soon."""
    with contextlib.suppress(Refusal, OSError):
        async with asyncio.timeout(_PARTING_SECONDS):
            await event.cancel()


class Rehearsal:
    """`tournament` is the organiser's copy of the tournament. All the bots learn of their rooms from it."""

    def __init__(self, tournament: Tournament, players: list[Client], pace: float) -> None:
        self._tournament, self._players, self._pace = tournament, players, pace
        self._rooms: dict[str | None, str | None] = {}
        self._thinking = asyncio.Lock()
        self._connecting = asyncio.Semaphore(CONNECTING_AT_ONCE)

    async def run(self) -> None:
        """Enter the bots, start, and play until it is over. Raises Refusal or Unreachable."""
        await bots.together(persist(partial(self._enter, bot)) for bot in self._players)
        await persist(self._start)
        await self.play()

    async def play(self) -> None:
        """Only play, as in a knockout that takes its entrants from groups and starts by itself."""
        stop = self._tournament.listen(lambda _: self._look())
        try:
            self._look()
            await bots.together(map(self._play_every_game, self._players))
        finally:
            stop()

    def _look(self) -> None:
        self._rooms = {each.player: each.race for each in self._tournament.info.standings}

    def _room_of(self, bot: Client) -> str | None:
        return None if bot.player is None else self._rooms.get(bot.player.id)

    async def _enter(self, bot: Client) -> None:
        async with self._connecting, await bot.follow(self._tournament.code) as entry:
            await entry.enter()

    async def _start(self) -> None:
        try:
            await self._tournament.start()
        except Refusal as refusal:
            # The answer to an earlier try may have been lost.
            if refusal.code != ErrorCode.WRONG_PHASE or self._tournament.phase == "registration":
                raise

    async def _play_every_game(self, bot: Client) -> None:
        played: set[str | None] = {None}
        while True:
            await self._tournament.until(lambda: self._room_of(bot) not in played or self._tournament.is_over)
            if (code := self._room_of(bot)) is None:
                return
            await persist(partial(self._play, bot, code))
            played.add(code)

    async def _play(self, bot: Client, code: str) -> None:
        try:
            async with self._connecting:
                room = await bot.join(code)
            async with room:
                with contextlib.suppress(Cancelled):
                    await bots.race(room, self._pace, self._thinking)
        except Refusal as refusal:
            if refusal.code not in WENT_ON_WITHOUT_IT:  # Otherwise the tournament says what follows.
                raise
