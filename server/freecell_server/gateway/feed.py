"""Sending the same frames to many, in one write to each: promptly to racers, and on a tick to spectators."""

import asyncio
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ..runtime.tasks import Tasks
from .connection import Connection
from .prompt import Prompt

WRITES_AT_ONCE = 32
"""Then the event loop gets a turn, so that moves wait for no more than these."""
_LONGEST_REST = 0.25


class Feed:
    """Frames for every reader. Each is kept once, and a reader has only a place among them."""

    __slots__ = ("_courier", "_first", "_frames", "_is_wanted", "_places", "_readers")

    def __init__(self, courier: "Prompt | Ticker") -> None:
        self._courier = courier
        self._is_wanted = False
        self._frames: list[bytes] = []
        self._first = 0
        """How many frames came before these."""
        self._readers: dict[Connection, None] = {}
        self._places: dict[Connection, int] = {}
        """How many frames a reader has had, unless that is `_first`."""

    def add(self, data: bytes) -> None:
        self._frames.append(data)
        if not self._is_wanted:
            self._is_wanted = True
            self._courier.want(self)

    def admit(self, connection: Connection) -> None:
        """From the next frame on. What the connection was given to `send_later` goes with it."""
        self._readers[connection], connection.backlog = None, self
        self._places[connection] = self._first + len(self._frames)
        self.add(b"")  # So that the courier comes.

    def dismiss(self, connection: Connection) -> None:
        connection.send_later(self.take(connection))
        del self._readers[connection], self._places[connection]
        connection.backlog = None

    def take(self, connection: Connection) -> bytes:
        """All that this reader has not had."""
        had = self._places.get(connection, self._first) - self._first
        self._places[connection] = self._first + len(self._frames)
        return b"".join(self._frames[had:])

    def flush(self) -> None:
        """To every reader, at once."""
        self._is_wanted = False
        whole, places = b"".join(self._frames), self._places
        for connection in self._readers:
            connection.flush(self.take(connection) if connection in places else whole)
        places.clear()
        self._first += len(self._frames)
        self._frames.clear()

    def flush_by_turns(self) -> Iterator[int]:
        """Yields after every few readers, and says how many. Anything may happen meanwhile."""
        self._is_wanted = False
        count, readers = len(self._frames), list(self._readers)
        for at in range(0, len(readers), WRITES_AT_ONCE):
            self._flush_to(some := readers[at : at + WRITES_AT_ONCE])
            yield len(some)
        self._first += count
        del self._frames[:count]

    def _flush_to(self, readers: list[Connection]) -> None:
        """As `take` for each, but neighbours mostly have the same place, and so share one join."""
        first, places = self._first, self._places
        end = start = first + len(self._frames)
        missed = b""
        for connection in readers:
            if connection.backlog is self:
                if (place := places.get(connection, first)) != start:
                    start, missed = place, b"".join(self._frames[place - first :])
                places[connection] = end
                connection.flush(missed)


class Ticker:
    """Flushes feeds on a tick, which stretches so that they take at most half of the time."""

    def __init__(self, tasks: Tasks, tick_ms: int) -> None:
        self._tasks = tasks
        self._tick = tick_ms / 1000
        self._wanted: list[Feed] = []
        self._is_running = False

    def want(self, feed: Feed) -> None:
        self._wanted.append(feed)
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
                began, feeds, self._wanted = time(), self._wanted, []
                writes = 0
                for more in chain.from_iterable(map(Feed.flush_by_turns, feeds)):
                    if (writes := writes + more) >= WRITES_AT_ONCE:
                        writes = 0
                        await asyncio.sleep(0)
                rest = min(time() - began, _LONGEST_REST)
        finally:
            self._is_running = False


class Couriers(NamedTuple):
    racers: Prompt
    spectators: Ticker
