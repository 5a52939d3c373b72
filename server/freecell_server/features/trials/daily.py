"""The daily deal: a trial that the server opens by itself, each when the one before it closes.

One record names the latest. A new one is created in the commit that rewrites that record, so of any number of
nodes only one opens it.
"""

import contextlib
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace

from freecell_protocol.trials import TrialSettings
from freecell_server.node import Node
from freecell_server.runtime.due import Guard, NoSuchLog
from freecell_server.runtime.machine import encode
from freecell_server.store import Commit, Put, Schedule

from .machine import MACHINE
from .rules.events import Day
from .service import Trials

KEY = JOB = "daily"
CODES = "DAILY-"
"""How their codes begin."""

_SETTINGS = TrialSettings(deals=1, tries=3)
_DAY = timedelta(days=1)


class Latest(msgspec.Struct, frozen=True, array_like=True):
    code: str
    day: Day


class DailyDeal:
    def __init__(self, node: Node, trials: Trials) -> None:
        self.is_on = node.config.daily_deal == "on"
        self._runtime, self._trials = node.runtime, trials
        self._zone = ZoneInfo(node.config.time_zone)
        node.runtime.due.handle(JOB, self._open_when_due)
        node.on_start.append(self._start)
        node.runtime.outages.on_step.append(self._look_now)

    async def latest(self) -> tuple[Latest | None, bytes | None]:
        """With its record's version."""
        [found] = await self._runtime.store.get([KEY])
        return (
            (None, None)
            if found is None
            else (msgspec.msgpack.decode(found.value, type=Latest), found.version)
        )

    async def today(self) -> Latest:
        """It is opened now if it is due, so that a reader at midnight need not wait for the job."""
        return (await self._find())[0]

    async def _find(self) -> tuple[Latest, Commit]:
        """Today's, and a commit that puts the job at its close unless the store has lost it meanwhile."""
        while True:
            latest, version = await self.latest()
            commit = Commit(versions={KEY: version})
            if latest is not None:
                with contextlib.suppress(NoSuchLog):
                    async with self._trials.logs.open(latest.code) as log:
                        if (t := await log.latest()).stage == "open":
                            commit.writes.append(Schedule(JOB, t.closes_at - t.stepped))
                            return latest, commit
            await self._open(latest, commit)

    async def _open(self, last: Latest | None, commit: Commit) -> None:
        """For the first date from today that has had none: today, unless the zone or clock changed."""
        clock = self._runtime.clock
        day = today = datetime.fromtimestamp(clock.wall() / 1000, self._zone).date()
        while found := await self._runtime.store.read_log(f"{MACHINE.kind}:{_code(day)}", limit=1):
            held = MACHINE.begin(MACHINE.decode(found[0].data)[0]).day
            if held is not None and held.number > (0 if last is None else last.day.number):
                return  # Another node has just opened it. If the store lost that, no guard would say so.
            day += _DAY
        # The clock is read anew: had it been set back meanwhile, the deal would not be open yet.
        opens_at = min(self._midnight(day), clock.wall() // 1000 * 1000)
        closes_at = self._midnight(min(day, today + _DAY) + _DAY)
        window = (closes_at - opens_at) // 1000
        settings = replace(_SETTINGS, name=f"Daily deal {day}", opens_at=opens_at, window=window)
        stored = Day(str(day), 1, None) if last is None else Day(str(day), last.day.number + 1, last.code)
        created = replace(self._trials.creation(_code(day), None, settings), day=stored)
        commit.writes.append(Put(KEY, encode(Latest(created.code, stored))))
        await self._trials.logs.create(created.code, created, along=commit)

    def _midnight(self, day: date) -> int:
        """Where daylight saving skips midnight, this is the first moment of the day."""
        return int(datetime.combine(day, time(), self._zone).timestamp()) * 1000

    async def _start(self) -> None:
        self._look_now()

    def _look_now(self) -> None:
        if self.is_on:
            self._runtime.writer.post(Commit([Schedule(JOB, self._runtime.clock.now())]))

    async def _open_when_due(self, _: str) -> Guard | None:
        if not self.is_on:
            return {}
        await self._runtime.writer.commit((await self._find())[1])
        return None


def _code(day: date) -> str:
    return f"{CODES}{day}"
