"""The boards that spectators see in a room with a delay: the race as it stood that long ago."""

import asyncio
import heapq
from collections import deque
from itertools import takewhile
from typing import Protocol

from freecell_protocol.engine import Game
from freecell_protocol.engine.game import advance
from freecell_server.runtime.core import Runtime
from freecell_server.steps import Steps, at_once

from .rules.events import Acted
from .rules.sight import Sight, seen_until
from .service import RaceLog

_TICK = 0.1
_FEW = 300
"""So many events are caught up with at once."""


class Viewers(Protocol):
    def has_delayed(self) -> bool: ...

    def show_delayed(self, acted: Acted) -> None: ...

    def delayed_jumped(self) -> None:
        """The games moved on, and nobody was shown how."""


class DelayedBoards:
    """They move on only while someone looks at them."""

    def __init__(self, runtime: Runtime, room: RaceLog, viewers: Viewers) -> None:
        self.games: dict[int, Game] = {}
        self.horizon = 0
        """The `seq` of the last action in `games`."""
        self.caught_up = asyncio.Event()
        self._runtime = runtime
        self._room = room
        self._viewers = viewers
        self._held: deque[tuple[int, Acted]] = deque()
        self._collected = 0
        self._task: asyncio.Task[None] | None = None

    def follow(self) -> None:
        """Late in a long race, the games are older than they should be until `caught_up`."""
        if self._task is None:
            self.caught_up.clear()
            if self._room.state.seq - self.horizon <= _FEW:
                at_once(self._catch_up())
            self._task = self._runtime.tasks.spawn(self._run())

    def stop(self) -> None:
        del self._viewers  # They refer back to this.
        if self._task is not None:
            self._task.cancel()

    async def _run(self) -> None:
        try:
            if not self.caught_up.is_set():
                await self._runtime.slicer.run(self._catch_up())
            await asyncio.sleep(_TICK)
            while self._viewers.has_delayed():
                await self._runtime.slicer.run(self._release(quietly=False))
                await asyncio.sleep(_TICK)
        finally:
            self._task = None

    def _catch_up(self) -> Steps[None]:
        before = self.horizon
        yield from self._release(quietly=True)
        if self.horizon != before:
            self._viewers.delayed_jumped()
        self.caught_up.set()

    def _release(self, *, quietly: bool) -> Steps[None]:
        race, news = self._room.state, []
        cutoff = seen_until(race, Sight("delayed"), self._room.now())
        for racer in race.racers.values():
            news.append(list(takewhile(lambda each: each[0] > self._collected, racer.newest_first()))[::-1])
            yield
        self._collected = race.seq
        for action in heapq.merge(*news):
            self._held.append(action)
            yield
        while self._held and self._held[0][1].at <= cutoff:
            self.horizon, acted = self._held.popleft()
            self.games[acted.seat] = advance(
                self.games.get(acted.seat, race.opening), acted.action, acted.steps
            )
            if not quietly:
                self._viewers.show_delayed(acted)
            yield
