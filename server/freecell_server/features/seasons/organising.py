"""What a season's organisers can do, and how the copies of its events join it. Each raises Refusal."""

from collections.abc import Sequence

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.community import Notice
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import SeasonSettings
from freecell_protocol.links import event_link
from freecell_protocol.text import plain, plain_lines
from freecell_server.features.community.service import Community
from freecell_server.features.events import index
from freecell_server.features.events.kinds import Reading, split
from freecell_server.features.events.service import Events
from freecell_server.features.notices import service as notices
from freecell_server.features.players.named_logs import new_code
from freecell_server.features.players.service import Players
from freecell_server.features.schedules.service import Schedules
from freecell_server.node import Node
from freecell_server.store import Commit

from .service import Season, Seasons

_JOIN_JOB = "season-join"
_MOST_EVENTS, _MOST_SCHEDULES, _MOST_ORGANISERS = 100, 10, 16


class Organising:
    def __init__(self, node: Node, seasons: Seasons) -> None:
        self._node, self._seasons, self._events = node, seasons, node.get(Events)
        self._events.on_copy.append(self._note_copy)
        self._events.handle(_JOIN_JOB, self._join)

    async def create(self, by: str, request: msg.CreateSeason) -> out.Created:
        warning = await self._node.get(Community).why_unlisted(by) if request.settings.public else None
        settings = _checked(replace(request.settings, public=request.settings.public and not warning))
        added = await self._own(by, request.events)
        while True:
            season = _with(Season(code=new_code(), settings=settings, organisers=(by,)), added)
            if await self._seasons.write(Commit(), None, season):
                return out.Created(request.id, season.code, warning=warning)

    async def edit(self, by: str, request: msg.EditSeason) -> None:
        while True:
            season, commit = await self._seasons.begin(request.code)
            if by not in season.organisers:
                raise Refusal(ErrorCode.NOT_ORGANISER, "only an organiser of this season can do that")
            if season.is_called_off:
                raise Refusal(ErrorCode.WRONG_PHASE, "a moderator cancelled this season")
            if await self._seasons.write(commit, season, await self._edited(season, by, request)):
                return

    async def _edited(self, season: Season, by: str, request: msg.EditSeason) -> Season:
        if request.settings is not None:
            if request.settings.public:
                await self._node.get(Community).require_may_list(by)
            season = replace(season, settings=_checked(request.settings))
        if request.organisers is not None:
            if by != season.organisers[0] or len(request.organisers) > _MOST_ORGANISERS:
                raise Refusal(
                    ErrorCode.NOT_ORGANISER,
                    f"only its creator names a season's organisers, up to {_MOST_ORGANISERS}",
                )
            others = await self._node.get(Players).invitees(request.organisers)
            season = replace(season, organisers=tuple(dict.fromkeys([by, *others])))
        if request.finished is not None:
            if request.finished and season.summary.public:  # That puts its name on its players' pages.
                await self._node.get(Community).require_may_list(by)
            ended_at = season.finished_at or self._node.runtime.clock.wall()
            season = replace(season, finished_at=ended_at if request.finished else None)
        gone = {":".join(split(each)) for each in request.remove}
        events, schedules = (
            tuple(each for each in some if each not in gone) for some in (season.events, season.schedules)
        )
        return _with(
            replace(season, events=events, schedules=schedules),
            await self._own(by, request.add, [*events, *schedules]),
        )

    async def _own(self, by: str, references: Sequence[str], held: Sequence[str] = ()) -> list[str]:
        """An event brings the schedule that repeats it, and a schedule its events that have not ended."""
        found = []
        for each in references:
            found += (counted := await self._counted(await self._events.own(by, each)))
            if code := await index.repeat_of(self._node.runtime.store, counted[0]):
                schedule = await self._events.read(f"schedule:{code}")
                if schedule.summary.phase == "running" and by in schedule.organisers:
                    found += await self._counted(schedule)
        for each in sorted(set(found) - set(held)):
            await self._events.require_room_to_follow(each)
        return found

    async def _counted(self, reading: Reading) -> list[str]:
        summary = reading.summary
        if summary.kind == "season":
            raise Refusal(ErrorCode.MALFORMED, "a season holds tournaments, trials and schedules")
        found = [reading.whole or summary.reference]
        if summary.kind == "schedule":
            for each in (await self._node.get(Schedules).info(summary.code, reading.organisers[0])).dates:
                if each.event is not None and each.event.phase in ("upcoming", "running"):
                    found += await self._counted(await self._events.read(each.event.reference))
        return found

    def _note_copy(self, commit: Commit, original: str, copy: str, by: str) -> None:
        index.due(commit, _JOIN_JOB, copy, f"{original}:{by}", self._node.runtime.clock.now())

    async def _join(self, job: str) -> None:
        """A copy joins its original's seasons, if a schedule or one of their organisers made it."""
        words = job.split(":")
        copy, original, by = ":".join(words[:2]), await self._events.read(":".join(words[2:4])), words[4]
        added = await self._counted(await self._events.read(copy))
        for each in await index.followers(
            self._node.runtime.store, original.whole or original.summary.reference
        ):
            while each.startswith("season:"):
                old, commit = await self._seasons.begin(split(each)[1])
                is_open = old.summary.phase == "running" and (not by or by in old.organisers)
                try:
                    new = _with(old, added) if is_open else old
                except Refusal as refusal:
                    await self._tell_full(old, refusal)
                    break
                if new == old:
                    break
                await self._seasons.write(commit, old, new)

    async def _tell_full(self, season: Season, why: Refusal) -> None:
        text = f'Something new could not join "{season.settings.name}": {why}.'
        link = event_link("", "season", season.code)
        notice = Notice(id=season.summary.reference, at=self._node.runtime.clock.wall(), text=text, path=link)
        commit = Commit()
        for organiser in season.organisers:
            notices.add(commit, organiser, notice)
        await self._node.runtime.writer.commit(commit)


def _checked(settings: SeasonSettings) -> SeasonSettings:
    points = [*settings.points, settings.other_points]
    if not settings.points or points != sorted(points, reverse=True):
        raise Refusal(
            ErrorCode.MALFORMED, "give the points from first place down, none more than the one before"
        )
    name = plain(settings.name) or SeasonSettings().name
    return replace(settings, name=name, description=plain_lines(settings.description))


def _with(season: Season, references: Sequence[str]) -> Season:
    every = dict.fromkeys([*season.events, *season.schedules, *references])
    schedules = tuple(each for each in every if each.startswith("schedule:"))
    events = tuple(each for each in every if each not in schedules)
    if len(events) > _MOST_EVENTS or len(schedules) > _MOST_SCHEDULES:
        raise Refusal(
            ErrorCode.LIMIT, f"a season has at most {_MOST_EVENTS} events and {_MOST_SCHEDULES} schedules"
        )
    return replace(season, events=events, schedules=schedules)
