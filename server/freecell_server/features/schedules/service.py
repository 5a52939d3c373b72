"""Reading and writing schedules. Each is one record, whose version guards whatever it opens."""

import msgspec
from msgspec.structs import asdict, replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import EventSummary, ScheduleDate, ScheduleInfo
from freecell_protocol.rooms import room_code
from freecell_server.features.events import index
from freecell_server.features.events.kinds import Reading, Source
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.store import Commit, Put, Rank, Unrank
from freecell_server.store import Schedule as Due

from . import dates
from .state import DATES_AHEAD, Schedule

JOB = "schedule"
RUNNING = "schedules:running"

_LISTED = "schedules:listed"
"""Those that are running, by their next start."""
_IN_THE_CALENDAR = 30
_PAST_SHOWN = 6
_decode = msgspec.msgpack.Decoder(Schedule).decode


class Schedules(Source):
    kind = "schedule"

    def __init__(self, node: Node) -> None:
        self._runtime, self._store, self._players = node.runtime, node.runtime.store, node.get(Players)

    async def begin(self, typed_code: str) -> tuple[Schedule, Commit]:
        """With a commit that it guards. Raises Refusal."""
        [found] = await self._store.get([key := _key(room_code(typed_code) or "")])
        if found is None:
            raise Refusal(ErrorCode.NOT_FOUND, "there is no schedule with that code")
        return _decode(found.value), Commit(versions={key: found.version})

    async def write(self, commit: Commit, schedule: Schedule) -> bool:
        """With no guard on it, the schedule is new."""
        schedule, clock = replace(schedule, revision=schedule.revision + 1), self._runtime.clock
        summary, code, (_, coming) = schedule.summary, schedule.code, schedule.next_to_open()
        is_running = summary.phase == "running"
        commit.versions.setdefault(_key(code), None)
        commit.writes += [
            Put(_key(code), msgspec.msgpack.encode(schedule)),
            Rank(_LISTED, code, coming.starts_at) if is_running and summary.public else Unrank(_LISTED, code),
        ]
        for key in RUNNING, running_key(schedule.blueprint.organisers[0]):
            commit.writes.append(Rank(key, code, 0) if is_running else Unrank(key, code))
        self.wake(commit, schedule)
        index.note(commit, summary)
        index.organised(commit, summary.reference, schedule.blueprint.organisers, clock.wall())
        return await self._runtime.writer.commit(commit)

    def wake(self, commit: Commit, schedule: Schedule) -> None:
        at = schedule.opens_at(schedule.next_to_open()[1]) - self._runtime.clock.stepped
        commit.writes.append(
            Due(f"{JOB}:{schedule.code}", at if schedule.summary.phase == "running" else None)
        )

    async def read(self, code: str) -> Reading:
        schedule, _ = await self.begin(code)
        return Reading(schedule.summary, schedule.blueprint.organisers)

    async def moderate(self, code: str, **changes: bool) -> None:
        while True:
            schedule, commit = await self.begin(code)
            if await self.write(commit, replace(schedule, **changes)):
                return

    async def planned(self) -> list[EventSummary]:
        """The dates of listed schedules that are yet to open."""
        listed = await self._store.ranking(_LISTED, limit=_IN_THE_CALENDAR)
        records = await self._store.get([_key(each.member) for each in listed])
        found = []
        for schedule in (_decode(each.value) for each in records if each):
            window = None if schedule.blueprint.trial is None else schedule.blueprint.trial.window * 1000
            base = replace(schedule.summary, phase="upcoming", schedule=schedule.code, revision=0)
            found += [
                replace(base, date=day, starts_at=each.starts_at, ends_at=window and each.starts_at + window)
                for day, each in schedule.calendar().items()
                if each.is_pending
            ]
        return found

    async def info(self, code: str, reader: str | None) -> ScheduleInfo:
        schedule, _ = await self.begin(code)
        summary, blueprint, now = schedule.summary, schedule.blueprint, self._runtime.clock.wall()
        days = [
            (day, each)
            for day, each in schedule.calendar().items()
            if summary.phase == "running" or not each.is_pending
        ]
        past = sum(each.starts_at < now for _, each in days)
        days = days[max(0, past - _PAST_SHOWN) : past + DATES_AHEAD]
        opened = await index.summaries(
            self._store, [f"{blueprint.kind}:{it.event}" for _, it in days if it.event]
        )
        is_organiser = reader in blueprint.organisers
        events = {each.code: each for each in opened if each.public or not summary.public or is_organiser}
        seasons = await index.summaries(self._store, await index.followers(self._store, summary.reference))
        return ScheduleInfo(
            **asdict(summary),
            of=blueprint.kind,
            organisers=[each.player for each in await self._players.all_by_id(blueprint.organisers)],
            repeat=schedule.repeat,
            text=dates.in_words(schedule.repeat),
            stopped="A moderator cancelled it." if schedule.is_called_off else schedule.stopped,
            dates=[
                ScheduleDate(
                    date=day,
                    state=each.state,
                    starts_at=((event := events.get(each.event or "")) and event.starts_at) or each.starts_at,
                    event=event,
                )
                for day, each in days
            ],
            seasons=[each for each in seasons if each.public or is_organiser],
        )


def running_key(creator: str) -> str:
    return f"{RUNNING}:{creator}"


def _key(code: str) -> str:
    return f"schedule:{code}"
