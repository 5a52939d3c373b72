"""Noticing outages: times when no node, or just this one, could serve.

Every node keeps one shared record fresh. Whoever finds it stale writes the gap into it, so an outage is known
even to a node that starts after it.
"""

import asyncio
import contextlib
from collections.abc import Callable
from typing import NamedTuple

import msgspec
import structlog

from freecell_protocol.errors import Refusal

from ..store import Commit, Put, Store, StoreError
from .clock import Clock
from .writer import Writer

log = structlog.get_logger()

KEY = "pulse"
OUTAGE_MS = 5000
_BEAT_MS = 1000
_OUTAGES_KEPT = 16


class Outage(NamedTuple):
    began: int
    ended: int


_decode = msgspec.msgpack.Decoder(tuple[int, list[Outage]]).decode


class Pulse:
    def __init__(self, store: Store, clock: Clock, writer: Writer) -> None:
        self.outages: list[Outage] = []
        """The latest outages of the whole service, oldest first."""
        self.failing = False
        self.on_own_outage: Callable[[Outage], None] = lambda outage: None
        """Called when this node is back from being frozen or cut off, whatever the others did meanwhile."""
        self._store = store
        self._clock = clock
        self._writer = writer
        self._beaten_at: int | None = None
        self._waiting: dict[Callable[[], None], None] = {}

    def is_fresh(self, now: int) -> bool:
        """Whether `outages` can be trusted. If not, nothing should be decided until the next beat."""
        return self._beaten_at is not None and now - self._beaten_at <= OUTAGE_MS

    def after_next_beat(self, proceed: Callable[[], None]) -> None:
        self._waiting[proceed] = None

    async def run(self) -> None:
        while True:
            with contextlib.suppress(Refusal):  # The writer is failing, and says so itself.
                try:
                    await self._beat()
                    self.failing = False
                except StoreError as error:
                    if not self.failing:
                        log.error("the store cannot be read", error=str(error))
                    self.failing = True
                    # An idle writer finds out this way, and then refuses requests that would only hang.
                    self._writer.post(Commit())
            await asyncio.sleep(_BEAT_MS / 1000 if self.is_fresh(self._clock.now()) else 0.1)

    async def _beat(self) -> None:
        while True:
            [record] = await self._store.get([KEY])
            now = self._clock.now()
            last, outages = _decode(record.value) if record else (now, [])
            if record and abs(now - last) < _BEAT_MS / 2:
                break
            if now - last > OUTAGE_MS:
                outages = [*outages[1 - _OUTAGES_KEPT :], Outage(last, now)]
            write = Put(KEY, msgspec.msgpack.encode((now, outages)))
            applied = await self._writer.commit(Commit([write], versions={KEY: record and record.version}))
            # A write that took long has itself been through an outage, which the next round will find.
            if applied and self._clock.now() - now < _BEAT_MS:
                break
        before, self._beaten_at, self.outages = self._beaten_at, now, outages
        if before is not None and now - before > OUTAGE_MS:
            log.warning("this node was out of service", seconds=round((now - before) / 1000, 1))
            self.on_own_outage(Outage(before, now))
        waiting, self._waiting = self._waiting, {}
        for proceed in waiting:
            proceed()
