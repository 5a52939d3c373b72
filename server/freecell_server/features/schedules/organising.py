"""What a schedule's organisers can do. Each raises Refusal."""

from datetime import date

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.events import index
from freecell_server.features.events.kinds import split
from freecell_server.features.events.service import Events
from freecell_server.features.players.named_logs import new_code
from freecell_server.features.results.batch import Batch
from freecell_server.node import Node
from freecell_server.store import Commit

from . import dates
from .service import Schedules, running_key
from .state import Date, Schedule

_MOST_RUNNING = 10
_MOST_CHANGED = 60
_YEAR_MS = 365 * 86_400_000


class Organising:
    def __init__(self, node: Node, schedules: Schedules) -> None:
        self._runtime, self._schedules, self._events = node.runtime, schedules, node.get(Events)

    async def create(self, by: str, request: msg.CreateSchedule) -> out.Created:
        now = self._runtime.clock.wall()
        blueprint, warning = await self._events.permitted(await self._events.copy_of(by, request.event))
        repeat, original = dates.checked(request.repeat, now), await self._events.read(request.event)
        await self._require_room(by)
        while True:
            schedule = Schedule(
                code=new_code(), blueprint=blueprint, repeat=repeat, original=original.summary.code, since=""
            ).restarted(now)
            day, first = schedule.next_to_open()
            if first.starts_at == original.summary.starts_at:  # The original is that date's event.
                schedule = schedule.with_date(day, Date("opened", first.starts_at, original.summary.code))
            self._events.copied(
                commit := Commit(), ":".join(split(request.event)), schedule.summary.reference, by
            )
            index.note_repeat(commit, original.whole or original.summary.reference, schedule.code)
            if await self._schedules.write(commit, schedule):
                return out.Created(request.id, schedule.code, warning=warning)

    async def edit(self, by: str, request: msg.EditSchedule | msg.ChangeDate) -> None:
        while True:
            schedule, commit = await self._schedules.begin(request.code)
            if by not in schedule.blueprint.organisers:
                raise Refusal(ErrorCode.NOT_ORGANISER, "only an organiser of this schedule can do that")
            if schedule.is_called_off:
                raise Refusal(ErrorCode.WRONG_PHASE, "a moderator cancelled this schedule")
            if isinstance(request, msg.ChangeDate):
                schedule = await self._change_date(schedule, request)
            else:
                schedule = await self._edited(schedule, by, request)
            if await self._schedules.write(commit, schedule):
                return

    async def _edited(self, schedule: Schedule, by: str, request: msg.EditSchedule) -> Schedule:
        now, creator = self._runtime.clock.wall(), schedule.blueprint.organisers[0]
        if request.event is not None:
            if (copy := await self._events.copy_of(by, request.event)).kind != schedule.blueprint.kind:
                raise Refusal(ErrorCode.MALFORMED, f"this schedule opens {schedule.blueprint.kind}s")
            blueprint, _ = await self._events.permitted(copy)
            organisers = copy.organisers if by == creator else schedule.blueprint.organisers
            schedule = replace(schedule, blueprint=replace(blueprint, organisers=organisers))
        if request.repeat is not None:
            opened = {day: each for day, each in schedule.changed.items() if each.state == "opened"}
            changed = replace(schedule, repeat=dates.checked(request.repeat, now), changed=opened)
            schedule = replace(changed.restarted(now), stopped=schedule.stopped)
        if request.running and schedule.stopped is not None:
            leader = by if (await Batch(self._runtime.store).unwelcome([creator]))[1] else creator
            await self._require_room(leader)
            return replace(schedule, blueprint=schedule.blueprint.led_by(leader)).restarted(now)
        return replace(schedule, stopped="An organiser stopped it.") if request.running is False else schedule

    async def _change_date(self, schedule: Schedule, request: msg.ChangeDate) -> Schedule:
        """A date whose event is open already has that event cancelled or moved."""
        now, old = self._runtime.clock.wall(), schedule.calendar().get(request.date)
        if old is None or old.state == "missed" or (old.state == "skipped" and old.starts_at <= now):
            raise Refusal(
                ErrorCode.NOT_FOUND, "that is none of this schedule's next dates; a date is like 2027-01-08"
            )
        planned = schedule.planned(date.fromisoformat(request.date))
        new = planned if request.starts_at is None else Date("moved", request.starts_at)
        if request.skip:
            new = replace(old, state="skipped", event=None)
        elif not now < new.starts_at < now + _YEAR_MS:
            raise Refusal(ErrorCode.MALFORMED, "the start must be in the future, and within a year")
        if request.date not in schedule.changed and len(schedule.changed) >= _MOST_CHANGED:
            raise Refusal(
                ErrorCode.LIMIT, "too many of this schedule's dates are skipped or moved; stop it instead"
            )
        if old.event is not None:
            kind = self._events.kinds[schedule.blueprint.kind]
            if not request.skip and await kind.move(old.event, new.starts_at):
                return schedule.with_date(request.date, replace(old, starts_at=new.starts_at))
            await kind.call_off(old.event)
        is_behind = new.state == "planned" and request.date < schedule.since
        return schedule.with_date(request.date, replace(new, state="moved") if is_behind else new)

    async def _require_room(self, by: str) -> None:
        if await self._runtime.store.count(running_key(by)) >= _MOST_RUNNING:
            raise Refusal(ErrorCode.LIMIT, f"one player can have {_MOST_RUNNING} schedules running")
