"""A tournament as an event. With groups it is two: a group stage, and the knockout that it feeds."""

from collections.abc import Sequence

from msgspec.structs import replace

from freecell_protocol import to_server as msg
from freecell_protocol.community import Notice
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import EventPhase, EventSummary
from freecell_protocol.links import tournament_link
from freecell_protocol.rooms import Player
from freecell_protocol.to_client import Created
from freecell_server.features.notices import service as notices
from freecell_server.features.players.service import Players
from freecell_server.features.tournaments.rules import commands as cmd
from freecell_server.features.tournaments.rules import events as ev
from freecell_server.features.tournaments.rules import standings
from freecell_server.features.tournaments.rules.entries import require_phase
from freecell_server.features.tournaments.rules.qualifying import declined
from freecell_server.features.tournaments.rules.state import Tournament
from freecell_server.features.tournaments.service import Tournaments
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit

from . import index
from .kinds import MOST_PLACED, Blueprint, EventKind, Reading, split
from .rules import Cut, Placing

_PHASES: dict[str, EventPhase] = {"running": "running", "finished": "finished", "cancelled": "cancelled"}
_SUMMARISED = (ev.Created, ev.Edited, ev.Described, ev.Rescheduled, ev.Began, ev.Unlisted)
_SETTLED = (ev.Finished, ev.Reopened, ev.Cancelled, ev.Unlisted, ev.Struck)


def summary(t: Tournament) -> EventSummary:
    schedule, date = t.series or (None, None)
    return EventSummary(
        kind="tournament",
        code=t.code,
        name=t.settings.name,
        description=t.settings.description,
        phase=_PHASES.get(t.phase, "upcoming"),
        public=t.settings.public,
        starts_at=t.starts_at,
        ends_at=t.ended_at,
        schedule=schedule,
        date=date,
        revision=t.seq,
    )


def _add_effects(commit: Commit, event: ev.Event, t: Tournament) -> None:
    reference, source = f"tournament:{t.code}", t.settings.qualify_from
    if isinstance(event, _SUMMARISED + _SETTLED):
        index.note(commit, summary(t))
    if isinstance(event, _SETTLED):
        index.due(commit, index.SETTLE_JOB, reference, t.seq, t.at)
    elif isinstance(event, ev.Invited) and event.invited:
        index.due(commit, index.INVITE_JOB, reference, t.seq, t.at)
    if source is None:
        return
    if isinstance(event, ev.Created):
        index.link(commit, source, reference, t.at)
        index.due(commit, index.SETTLE_JOB, source, t.code, t.at)
    elif isinstance(event, ev.Cancelled):
        index.link(commit, source, reference, None)
    elif isinstance(event, ev.Dropped | ev.Reinstated | ev.Edited | ev.SourceNoted) and t.is_signing_up:
        # After its source is noted too, since the store may just have lost what was read of that.
        index.due(commit, index.QUALIFY_JOB, reference, t.seq, t.at)
    elif isinstance(event, ev.Qualified) and (player := t.entrants[event.entrant].player) is not None:
        text = f'You have qualified for "{t.settings.name}". Withdraw if you cannot play.'
        if event.place is None:
            text = (
                f'You no longer qualify for "{t.settings.name}", since the standings before it have changed.'
            )
        notice = Notice(id=_qualified_id(t), at=t.at, text=text, path=tournament_link("", t.code))
        notices.add(commit, player, notice)
    elif isinstance(event, ev.Began):
        index.due(commit, index.DRAWN_JOB, reference, t.seq, t.at)


def _qualified_id(t: Tournament) -> str:
    """One for each creator, so that nobody can fill a player's notices."""
    return f"qualified-{t.organisers[0]}"


class TournamentEvents(EventKind):
    kind = "tournament"

    def __init__(self, node: Node) -> None:
        self._node, self._tournaments = node, node.get(Tournaments)
        self._tournaments.logs.on_event.append(_add_effects)

    async def _state(self, code: str) -> Tournament:
        async with self._tournaments.logs.open_by_code(code) as log:
            return await log.latest()

    async def remove_qualified_notices(self, job: str) -> None:
        """Only its own: another tournament of the same creator may have taken a notice's place."""
        t = await self._state(split(index.subject(job))[1])
        players = [each.player for each in t.entrants.values() if each.player]
        await notices.remove_about(self._node.runtime, players, _qualified_id(t), tournament_link("", t.code))

    async def guard(self, code: str) -> Guard:
        async with self._tournaments.logs.open_by_code(code) as log:
            await log.ask(None)
            return log.guard

    async def read(self, code: str) -> Reading:
        t = await self._state(code)
        whole = None if t.next_stage is None else f"tournament:{t.next_stage}"
        return Reading(summary(t), t.organisers, t.settings.qualify_from, whole)

    async def places(self, code: str) -> Sequence[Placing]:
        if (t := await self._state(code)).phase != "finished":
            return ()
        placings = [
            Placing(
                t.entrants[each].player or "",
                t.places[each],
                t.group_of(each),
                t.settings.advance if t.groups else None,
                not t.is_in(each),
            )
            for each in await self._node.runtime.slicer.run(standings.placed(t))
        ]
        if t.group_stage is not None:
            placings += _left_behind(t, placings, await self.places(t.group_stage))
        return placings[:MOST_PLACED]

    def add(self, commit: Commit, blueprint: Blueprint, series: tuple[str, str] | None = None) -> Created:
        assert blueprint.tournament is not None
        return self._tournaments.add(
            commit, blueprint.tournament, blueprint.organisers, blueprint.roster, blueprint.invited, series
        )

    async def blueprint(self, code: str) -> Blueprint:
        t = await self._state(code)
        t = t if t.group_stage is None else await self._state(t.group_stage)
        settings = replace(t.settings, qualify_from=None, starts_after=None)
        if t.next_stage is not None:
            last = (await self._state(t.next_stage)).settings
            settings = replace(
                settings, format=last.format, third_place=last.third_place, starts_after=last.starts_after
            )
        return Blueprint(
            organisers=t.organisers,
            tournament=settings,
            invited=tuple(each for each in t.invited if each not in t.barred),
            roster=tuple(each.label for each in t.on_the_list() if each.label and not each.barred),
        ).with_claims(await self.claims(t.code))

    async def claims(self, code: str) -> dict[str, str]:
        listed = (await self._state(code)).on_the_list()
        return {each.label: each.player for each in listed if each.label and each.player and not each.barred}

    async def invited(self, code: str) -> Sequence[str]:
        return (await self._state(code)).invited

    async def was_attended(self, code: str) -> bool | None:
        t = await self._state(code)
        if any(game.started for match in t.matches.values() for game in match.games):
            return True
        return False if t.is_over or t.start_missed else None

    async def call_off(self, code: str) -> None:
        async with self._tournaments.logs.open_by_code(code) as log:
            if (t := await log.ask(None)).phase != "cancelled":
                require_phase(t, "registration", "check_in")
                await log.ask(cmd.Asked(Player(t.organisers[0], ""), msg.Cancel()))

    async def move(self, code: str, starts_at: int) -> bool:
        config = self._node.config
        async with self._tournaments.logs.open_by_code(code) as log:
            if (t := await log.ask(None)).phase == "cancelled":
                return False
            by = Player(t.organisers[0], "")
            await log.ask(cmd.Edit(by, {"starts_at": starts_at}, config.max_entrants, config.max_racers))
            return True

    async def cut(self, code: str) -> tuple[int, frozenset[str]] | None:
        if (t := await self._state(code)).phase == "cancelled":
            return None
        return t.settings.qualify_top, declined(t)

    async def qualify(self, code: str, source: Reading, cut: Cut) -> None:
        people = await self._node.get(Players).all_by_id([each.player for each in cut.chosen])
        if len(people) != len(cut.chosen):
            raise Refusal(ErrorCode.UNAVAILABLE, "a qualifier cannot be found")
        stands = ev.SourceNoted(
            0,
            source.summary.phase,
            tuple(each.player for each in cut.reserves),
            tuple((one.player, other.player) for one, other in cut.level),
        )
        chosen = tuple(
            (found.player, it.place, it.group) for found, it in zip(people, cut.chosen, strict=True)
        )
        async with self._tournaments.logs.open(code) as log:
            await log.learn_names({*stands.named, *source.organisers, *(each.id for each in people)})
            await log.ask(cmd.Qualify(stands, chosen, source.organisers))


def _left_behind(knockout: Tournament, ahead: Sequence[Placing], groups: Sequence[Placing]) -> list[Placing]:
    """Those who did not go on from the groups, behind the knockout's players, by their places there."""
    played = {knockout.entrants[each].player for each in knockout.seeds}
    rest = sorted((each for each in groups if each.player not in played), key=lambda each: each.place)
    order, first = [each.place for each in rest], max(len(ahead), *(each.place for each in ahead), 0) + 1
    return [Placing(each.player, first + order.index(each.place), has_left=each.has_left) for each in rest]
