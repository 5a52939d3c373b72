"""Noticing outages, which are times when no node or just this one could serve, and steps of the clock.

Every node writes the time to one shared record each second. Whoever finds it stale, or finds that the store's
clock has jumped, writes that into it, so that every node knows, even one that starts later.
"""

import asyncio
import contextlib
from collections.abc import Callable
from typing import NamedTuple

import msgspec
import structlog

from freecell_protocol.errors import Refusal
from freecell_server.store import Commit, Put, Store, StoreError

from .clock import OUTAGE_MS, Clock, Reading, Setting, first_setting, has_jumped, next_setting
from .writer import Writer

log = structlog.get_logger()

KEY = "pulse"
_BEAT_MS = 1000
_OUTAGES_KEPT = 16


class Outage(NamedTuple):
    began: int
    ended: int


class _Beat(msgspec.Struct, frozen=True, array_like=True):
    at: int
    outages: list[Outage]
    stepped: int = 0


_decode = msgspec.msgpack.Decoder(_Beat).decode


def _following(last: _Beat, now: int, stepped: int) -> _Beat:
    outages = last.outages
    if now - last.at > OUTAGE_MS:
        outages = [*outages, Outage(last.at, now)]
    elif stepped - last.stepped > _BEAT_MS:
        # A machine that has slept sees the same as a step forward, and then every race's clock stood still.
        outages = [*outages, Outage(now - 1, now)]
    return _Beat(now, outages[-_OUTAGES_KEPT:], stepped)


class OutageDetector:
    def __init__(self, store: Store, clock: Clock, writer: Writer) -> None:
        self.latest: list[Outage] = []
        """The latest outages of the whole service, oldest first."""
        self.failing = False
        self.on_own_outage: list[Callable[[Outage], None]] = []
        """Called when this node is back from being frozen or cut off, whatever the others did meanwhile."""
        self.on_step: list[Callable[[], None]] = []
        self._store = store
        self._clock = clock
        self._writer = writer
        self._beaten_at: int | None = None
        self._waiting: dict[Callable[[], None], None] = {}

    def is_fresh(self, now: int) -> bool:
        """Whether `latest` can be trusted. If not, nothing should be decided until the next beat."""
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

    async def set_clock(self) -> None:
        """Well enough to go on with until the first beat. Raises StoreError."""
        self._clock.setting, _, _ = await self._read()

    async def _read(self) -> tuple[Setting, _Beat | None, bytes | None]:
        # In this order, a step that another node notes in between cannot be counted twice.
        [record] = await self._store.get([KEY])
        before = _loop_ms()
        wall = await self._store.time()
        error = (_loop_ms() - before) / 2
        reading, last = Reading(wall, before + error, error), record and _decode(record.value)
        known = (last.at, last.stepped) if last else (0, self._clock.stepped)
        if self._beaten_at is None:
            setting = first_setting(reading, *known)
        else:
            setting = next_setting(self._clock.setting, reading, *known)
        return setting, last, record and record.version

    async def _beat(self) -> None:
        while True:
            setting, last, version = await self._read()
            if last is None and self._beaten_at is not None:
                log.error("the store has been emptied; stop the server and restore a backup")
            now = int(_loop_ms() + setting.offset)
            beat = _following(last or _Beat(now, [], setting.stepped), now, setting.stepped)
            if last and last.stepped == setting.stepped and abs(now - last.at) < _BEAT_MS / 2:
                break
            write = Put(KEY, msgspec.msgpack.encode(beat))
            applied = await self._writer.commit(Commit([write], versions={KEY: version}))
            # A write that took long has itself been through an outage, which the next round will find.
            if applied and _loop_ms() + setting.offset - now < _BEAT_MS:
                break
        self._adopt(beat, setting)
        waiting, self._waiting = self._waiting, {}
        for proceed in waiting:
            proceed()

    def _adopt(self, beat: _Beat, setting: Setting) -> None:
        before, old, known = self._beaten_at, self._clock.setting, self.latest
        self._beaten_at, self._clock.setting, self.latest = beat.at, setting, beat.outages
        if before is None:
            return
        own = None
        if beat.at - before > OUTAGE_MS or has_jumped(old, setting):
            log.warning("this node was out of service", seconds=round(abs(beat.at - before) / 1000, 1))
            own = Outage(min(before, beat.at - 1), beat.at)
        elif beat.outages[-1:] != known[-1:] and beat.outages:
            own = beat.outages[-1]  # Its races may have had moves since, which hide it from them.
        if own is not None:
            for tell in self.on_own_outage:
                tell(own)
        if setting.stepped != old.stepped:
            log.warning("the store's clock was set", seconds=round((setting.stepped - old.stepped) / 1000, 1))
            for follow in self.on_step:
                follow()


def _loop_ms() -> float:
    return asyncio.get_running_loop().time() * 1000
