"""The load: racers who send ready-made frames, on a schedule or as fast as they are answered."""

import asyncio
import random
from functools import lru_cache
from time import monotonic

from .wire import PATIENCE_S, Shortfall, Tape, frame

_TIMER_S = 0.001

_frame = lru_cache(maxsize=200_000)(frame)


@lru_cache(maxsize=256)
def _script(dialect, lap, seat, length):
    return [_frame(dialect.move(lap, seat, n)) for n in range(1, length + 1)]


class Racer(Tape):
    def __init__(self, link, lap, seat, dialect, most_moves):
        super().__init__(link, lap, seat)
        self.script = _script(dialect, lap, seat, most_moves)
        self.sent = self.acked = 0
        self.due = []
        """When each move was to be sent. Nothing is noted for a flood."""
        self._mark = dialect.ack_mark(seat)
        self._overlap = 1 - len(self._mark)
        self._tail = b""
        self._window = self._limit = 0
        self._write = self.transport.write

    def data_received(self, data):
        self.times.append(monotonic())
        self.chunks.append(data)
        data = self._tail + data
        self._tail = data[self._overlap :]
        if acks := data.count(self._mark):
            self.acked += acks
            if self.sent < self._limit:
                self._top_up()
        elif self.acked == self.sent:
            self.answer_ping(data)

    def flood(self, window, limit):
        """Keep `window` moves unacknowledged, until `limit` have been sent in all."""
        self._check_connected()
        self._window, self._limit = window, limit
        if self.sent < limit:
            self._top_up()

    def _top_up(self):
        first, self.sent = self.sent, min(self.acked + self._window, self._limit)
        self._write(b"".join(self.script[first : self.sent]))

    def _check_connected(self):
        if self.transport.is_closing():
            raise Shortfall(f"the server closed a racer's connection, after {self.chunks[-1][-60:]!r}")

    def send_next(self, due):
        self._check_connected()
        self._write(self.script[self.sent])
        self.sent += 1
        self.due.append(due)


async def answered(racers):
    """Wait until no move is unacknowledged."""
    deadline = monotonic() + PATIENCE_S
    for racer in racers:
        while racer.acked < racer.sent:
            if monotonic() > deadline or racer.transport.is_closing():
                why = "was cut off" if racer.transport.is_closing() else f"waited {PATIENCE_S} s"
                raise Shortfall(f"a racer {why}, with {racer.acked} of {racer.sent} moves acknowledged")
            await asyncio.sleep(0.01)


async def flood(racers, window, until):
    for racer in racers:
        racer.flood(window, len(racer.script))
    await asyncio.sleep(until - monotonic())
    if any(racer.sent == len(racer.script) for racer in racers):
        raise Shortfall("a racer ran out of prepared moves")
    for racer in racers:
        racer.flood(window, 0)


async def pace(racers, rate, began, seconds, sent):
    """Send each move at a seeded moment in its own slot of 1/rate, answered or not.

    `sent` moves have gone before. Gives when each was due, and how late it left.
    """
    chance, order = random.Random(sent), random.Random(1).sample(racers, len(racers))
    lateness = []
    for slot in range(round(rate * seconds)):
        due = began + (slot + chance.random()) / rate
        while (now := monotonic()) < due:  # noqa: ASYNC110
            await asyncio.sleep(max(due - now, _TIMER_S))
        order[(sent + slot) % len(order)].send_next(due)
        lateness.append((due, now - due))
    return lateness
