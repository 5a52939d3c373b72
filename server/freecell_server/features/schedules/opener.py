"""Opening each of a schedule's events exactly once: in the commit that marks its date, on whichever node."""

from msgspec.structs import replace

from freecell_protocol.community import Notice
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import event_link
from freecell_server.features.events.service import Events
from freecell_server.features.notices import service as notices
from freecell_server.features.results.batch import Batch
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit
from freecell_server.store import Schedule as Due

from .service import JOB, RUNNING, Schedules
from .state import Date, Schedule

_STEP_JOB = "schedules-step"
_EMPTY_IN_A_ROW, _CLAIMS_READ = 3, 3
_GIVEN_UP_MS = 12 * 3600 * 1000
"""After its start, when an event that never began is cancelled, so that it leaves the lists."""


class Opener:
    def __init__(self, node: Node, schedules: Schedules) -> None:
        self._runtime, self._schedules, self._events = node.runtime, schedules, node.get(Events)
        node.runtime.due.handle(JOB, self._run)
        node.runtime.due.handle(_STEP_JOB, self._wake_all)
        node.runtime.outages.on_step.append(self._follow_step)
        node.on_start.append(self._start)

    async def _start(self) -> None:
        if self._runtime.clock.stepped:
            self._follow_step()

    def _follow_step(self) -> None:
        """Dates are times of day, so each job is due at another time once the store's clock has been set."""
        self._runtime.writer.post(Commit([Due(_STEP_JOB, self._runtime.clock.now())]))

    async def _wake_all(self, _: str) -> Guard:
        offset, runtime = 0, self._runtime
        while page := await runtime.store.ranking(RUNNING, offset=offset):
            await runtime.writer.commit(
                Commit([Due(f"{JOB}:{code}", runtime.clock.now()) for code, _ in page])
            )
            offset += len(page)
        return {}

    async def _run(self, code: str) -> Guard | None:
        while True:
            try:
                schedule, commit = await self._schedules.begin(code)
            except Refusal:  # The store has lost it.
                return {}
            (day, coming), now = schedule.next_to_open(), self._runtime.clock.wall()
            if schedule.summary.phase != "running" or now < schedule.opens_at(coming):
                self._schedules.wake(commit, schedule)
                if await self._runtime.writer.commit(commit):
                    return None
            elif coming.starts_at <= now:
                await self._schedules.write(commit, schedule.with_date(day, replace(coming, state="missed")))
            elif (
                why := await self._why_stop(schedule) or await self._open(commit, schedule, day, coming)
            ) is not None:
                await self._stop(schedule, commit.versions, why)

    async def _open(self, commit: Commit, schedule: Schedule, day: str, coming: Date) -> str | None:
        """Gives why it cannot, as when the server's limits have been lowered."""
        schedule = await self._with_claims(schedule)
        wanted = schedule.blueprint.starting(coming.starts_at).changed(public=schedule.summary.public)
        blueprint, _ = await self._events.permitted(wanted)
        try:
            code = self._events.kinds[blueprint.kind].add(commit, blueprint, (schedule.code, day)).code
        except Refusal as refusal:
            is_late = coming.starts_at <= self._runtime.clock.wall()
            return None if is_late else f"Its next event could not be opened: {refusal}."
        self._events.copied(commit, schedule.summary.reference, f"{blueprint.kind}:{code}", "")
        await self._schedules.write(commit, schedule.with_date(day, Date("opened", coming.starts_at, code)))
        return None

    async def _with_claims(self, schedule: Schedule) -> Schedule:
        """Those made in its original and its last few events, which can still be open."""
        blueprint, opened = (
            schedule.blueprint,
            [each.event for each in schedule.calendar().values() if each.event],
        )
        for code in [schedule.original, *opened[-_CLAIMS_READ:]] if blueprint.roster else ():
            try:
                blueprint = blueprint.with_claims(await self._events.kinds[blueprint.kind].claims(code))
            except Refusal as refusal:
                if refusal.code != ErrorCode.NOT_FOUND:
                    raise
        return replace(schedule, blueprint=blueprint)

    async def _why_stop(self, schedule: Schedule) -> str | None:
        if (await Batch(self._runtime.store).unwelcome(schedule.blueprint.organisers[:1]))[1]:
            return "Its creator is no longer on this server."
        kind, now = self._events.kinds[schedule.blueprint.kind], self._runtime.clock.wall()
        held = [
            each
            for each in schedule.changed.values()
            if each.event and schedule.resumed_at < each.starts_at < now
        ]
        empty = 0
        for each in sorted(held, key=lambda each: -each.starts_at):
            try:
                if (
                    was_attended := await kind.was_attended(each.event or "")
                ) is False and each.starts_at + _GIVEN_UP_MS < now:
                    await kind.call_off(each.event or "")
            except Refusal as refusal:  # It was cancelled and has been deleted, or it began after all.
                if refusal.code not in (ErrorCode.NOT_FOUND, ErrorCode.WRONG_PHASE):
                    raise
                was_attended = False
            if was_attended:
                break
            if (empty := empty + (was_attended is False)) == _EMPTY_IN_A_ROW:
                return f"Nobody played in its last {_EMPTY_IN_A_ROW} events."
        return None

    async def _stop(self, schedule: Schedule, versions: dict[str, bytes | None], why: str) -> None:
        commit, summary = Commit(versions=versions), schedule.summary
        text = f'The schedule of "{summary.name}" has stopped. {why} You can start it again.'
        link = event_link("", "schedule", schedule.code)
        notice = Notice(id=summary.reference, at=self._runtime.clock.wall(), text=text, path=link)
        for organiser in schedule.blueprint.organisers:
            notices.add(commit, organiser, notice)
        await self._schedules.write(commit, replace(schedule, stopped=why))
