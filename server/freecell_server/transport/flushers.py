"""When gathered frames are written: as a turn of the event loop ends, or on a tick."""

import asyncio
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple, Protocol

from freecell_server.runtime.tasks import Tasks

WRITES_AT_ONCE = 32
"""Then the event loop gets a turn, so that moves wait for no more than these."""
_LONGEST_REST = 0.25


class Drainable(Protocol):
    def drain(self) -> Iterable[int]:
        """Write what has gathered, a few writes at a time, and give how many each time."""


class TurnFlusher:
    """Writes when this turn ends, so that all that a connection is sent in it shares one write."""

    def __init__(self) -> None:
        self._call_soon = asyncio.get_running_loop().call_soon
        self._wanted: list[Drainable] = []

    def want(self, source: Drainable) -> None:
        if not self._wanted:
            self._call_soon(self._flush)
        self._wanted.append(source)

    def _flush(self) -> None:
        sources, self._wanted = self._wanted, []
        for source in sources:
            for _ in source.drain():
                pass


class TickFlusher:
    """Writes on a tick, which stretches so that writing takes at most half of the time."""

    def __init__(self, tasks: Tasks, tick_ms: int) -> None:
        self._tasks = tasks
        self._tick = tick_ms / 1000
        self._wanted: list[Drainable] = []
        self._is_running = False

    def want(self, source: Drainable) -> None:
        self._wanted.append(source)
        if not self._is_running:
            self._is_running = True
            self._tasks.spawn(self._run())

    async def _run(self) -> None:
        time, rest = asyncio.get_running_loop().time, 0.0
        try:
            while True:
                await asyncio.sleep(rest + self._tick - (time() + rest) % self._tick)
                if not self._wanted:
                    return
                began, sources, self._wanted = time(), self._wanted, []
                writes = 0
                for more in chain.from_iterable(source.drain() for source in sources):
                    if (writes := writes + more) >= WRITES_AT_ONCE:
                        writes = 0
                        await asyncio.sleep(0)
                rest = min(time() - began, _LONGEST_REST)
        finally:
            self._is_running = False


class Flushers(NamedTuple):
    turn: TurnFlusher
    tick: TickFlusher
