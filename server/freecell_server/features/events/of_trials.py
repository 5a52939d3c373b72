"""A trial as an event."""

from collections.abc import Sequence

from msgspec.structs import replace

from freecell_protocol.draw import lot
from freecell_protocol.events import EventPhase, EventSummary
from freecell_protocol.to_client import Created
from freecell_server.features.trials import keys
from freecell_server.features.trials.rules import events as ev
from freecell_server.features.trials.rules.decide import require_stage
from freecell_server.features.trials.rules.state import Trial
from freecell_server.features.trials.scorebook import Scorebook
from freecell_server.features.trials.service import Trials
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit

from . import index
from .kinds import MOST_PLACED, Blueprint, EventKind, Reading
from .rules import Cut, Placing

_PHASES: dict[str, EventPhase] = {"upcoming": "upcoming", "closed": "finished", "cancelled": "cancelled"}


def summary(t: Trial) -> EventSummary:
    schedule, date = t.series or (None, None)
    return EventSummary(
        kind="trial",
        code=t.code,
        name=t.settings.name,
        description=t.settings.description,
        phase=_PHASES.get(t.stage, "running"),
        public=t.settings.public,
        starts_at=t.opens_at,
        ends_at=t.closes_at,
        schedule=schedule,
        date=date,
        revision=t.seq,
    )


def _add_effects(commit: Commit, event: ev.Event, t: Trial) -> None:
    """Daily deals stay out of the index, or they would bury a club's own events."""
    reference = f"trial:{t.code}"
    if t.day is None:
        index.note(commit, summary(t))
    if isinstance(event, ev.Cancelled) and t.settings.qualify_from is not None:
        index.link(commit, t.settings.qualify_from, reference, None)
    if isinstance(event, ev.Invited) and event.by == ev.SERVER:  # The store may have lost what that rests on.
        index.due(commit, index.QUALIFY_JOB, reference, t.seq, t.at)
    if isinstance(event, ev.Closed | ev.Cancelled | ev.Unlisted):
        index.due(commit, index.SETTLE_JOB, reference, t.seq, t.at)
    elif isinstance(event, ev.Invited) and event.invited:
        index.due(commit, index.INVITE_JOB, reference, t.seq, t.at)
    elif isinstance(event, ev.Created) and (source := t.settings.qualify_from) is not None:
        index.link(commit, source, reference, t.at)
        index.due(commit, index.SETTLE_JOB, source, t.code, t.at)


class TrialEvents(EventKind):
    kind = "trial"

    def __init__(self, node: Node) -> None:
        self._runtime, self._trials = node.runtime, node.get(Trials)
        self._trials.logs.on_event.append(_add_effects)
        node.get(Scorebook).on_rank.append(self._settle_again)

    def _settle_again(self, commit: Commit, t: Trial, player: str) -> None:
        if t.stage == "closed":
            now = self._runtime.clock.now()
            index.due(commit, index.SETTLE_JOB, f"trial:{t.code}", f"{player}:{now}", now)

    async def _state(self, code: str) -> Trial:
        async with self._trials.logs.open_by_code(code) as log:
            return await log.latest()

    async def guard(self, code: str) -> Guard:
        async with self._trials.logs.open_by_code(code) as log:
            await log.ask(None)
            return log.guard

    async def read(self, code: str) -> Reading:
        t = await self._state(code)
        return Reading(summary(t), t.all_organisers, t.settings.qualify_from)

    async def places(self, code: str) -> Sequence[Placing]:
        """A tie is broken by lot, from the seed that the close has published."""
        if (t := await self._state(code)).stage != "closed":
            return ()
        ranked = await self._runtime.store.ranking(keys.standings(t.code), limit=MOST_PLACED)
        places: dict[float, int] = {}
        for position, (_, score) in enumerate(ranked, 1):
            places.setdefault(score, position)
        placings = [Placing(player, places[score]) for player, score in ranked]
        return sorted(placings, key=lambda each: (each.place, lot(t.seed, "cut", each.player)))

    def add(self, commit: Commit, blueprint: Blueprint, series: tuple[str, str] | None = None) -> Created:
        assert blueprint.trial is not None
        return Created(
            0, self._trials.add(commit, blueprint.trial, blueprint.organisers, blueprint.invited, series)
        )

    async def blueprint(self, code: str) -> Blueprint:
        t = await self._state(code)
        return Blueprint(
            organisers=t.all_organisers,
            trial=replace(t.settings, qualify_from=None),
            invited=tuple(sorted(t.invited - t.disqualified - t.qualifiers)),
        )

    async def invited(self, code: str) -> Sequence[str]:
        return sorted((await self._state(code)).invited)

    async def was_attended(self, code: str) -> bool | None:
        if await self._runtime.store.count(keys.standings(code)):
            return True
        return False if (await self._state(code)).stage not in ("upcoming", "open") else None

    async def call_off(self, code: str) -> None:
        async with self._trials.logs.open_by_code(code) as log:
            require_stage(t := await log.ask(None), "upcoming", "cancelled")
            await log.ask(ev.Cancelled(0, t.creator or ""))

    async def move(self, code: str, starts_at: int) -> bool:
        return False

    async def cut(self, code: str) -> tuple[int, frozenset[str]] | None:
        t = await self._state(code)
        return (t.settings.qualify_top, t.disqualified) if t.stage in ("upcoming", "open") else None

    async def qualify(self, code: str, source: Reading, cut: Cut) -> None:
        """Its qualifiers are invited. Once it is open, nobody's invitation is taken back."""
        async with self._trials.logs.open(code) as log:
            t, chosen = await log.ask(None), [each.player for each in cut.chosen]
            gone = sorted(t.qualifiers - set(chosen)) if t.stage == "upcoming" else []
            for act in (
                ev.Invited(0, ev.SERVER, tuple(gone), False),
                ev.Invited(0, ev.SERVER, tuple(chosen), True),
            ):
                await log.learn_names(set(act.players))
                await log.ask(act)
