"""Joins the rules of a tournament to the runtime, and says what else each event writes."""

from collections.abc import Iterable

import msgspec

from freecell_server.features.results.entries import Overruled, append
from freecell_server.runtime.machine import Machine
from freecell_server.store import Commit, Delete, Expire, Put, Rank, Schedule, Unrank

from .rules import decide, evolve, fixtures, progress, views
from .rules import events as ev
from .rules.commands import Command
from .rules.state import Tournament

# Each of these jobs is named after the event that asked for it, so finishing one cannot lose another.
STEER_JOB = "steer"
PAIR_JOB = "pair"
PAUSE_JOB = "pause"
"""Carries the latest pause or resume to every room. A tournament has one, however often it is paused."""
CURRENT, PAST = "tournaments:current", "tournaments:past"

_UNSTARTED_KEPT_MS = 24 * 3600 * 1000
_LISTING_EVENTS = (
    ev.Created,
    ev.Edited,
    ev.Reinstated,
    ev.Entered,
    ev.Dropped,
    ev.SeededLate,
    ev.CheckInOpened,
    ev.Rescheduled,
    ev.Began,
    ev.Paused,
    ev.Reopened,
    ev.Unlisted,
)


def listing_key(code: str) -> str:
    return f"tournament-listing:{code}"


def people(event: ev.Event) -> Iterable[str]:
    """The ids of the players whom this event brings in."""
    if isinstance(event, ev.Entered | ev.Claimed | ev.Appointed) and event.player is not None:
        return (event.player,)
    if isinstance(event, ev.Invited | ev.SourceNoted):
        return event.players if isinstance(event, ev.Invited) else event.named
    return (event.creator,) if isinstance(event, ev.Created) else ()


def _add_effects(commit: Commit, event: ev.Event, state: Tournament) -> None:
    code, writes = state.code, commit.writes
    for race in fixtures.rooms_affected(state, event):
        writes.append(Schedule(f"{STEER_JOB}:{code}:{race}:{state.seq}", state.at))
    if isinstance(event, ev.Paused):
        writes.append(Schedule(f"{PAUSE_JOB}:{code}", state.at))
    if isinstance(event, ev.Overruled):
        append(commit, Overruled(event.race, event.places), state.at)
    if progress.awaits_pairing(state):
        writes.append(Schedule(f"{PAIR_JOB}:{code}:{state.seq}", state.at))
    if isinstance(event, ev.Cancelled) and not state.has_begun:
        writes.append(Expire(f"{MACHINE.kind}:{code}", _UNSTARTED_KEPT_MS))
    if isinstance(event, ev.Cancelled) or (
        isinstance(event, ev.Edited | ev.Unlisted) and not state.settings.public
    ):
        writes += [Delete(listing_key(code)), Unrank(CURRENT, code), Unrank(PAST, code)]
    elif state.settings.public and (state.is_over or isinstance(event, _LISTING_EVENTS)):
        writes.append(Put(listing_key(code), msgspec.msgpack.encode(views.listing(state))))
        writes.append(Unrank(CURRENT, code) if state.is_over else Rank(CURRENT, code, state.created_at))
        finished = state.phase == "finished"
        writes.append(Rank(PAST, code, state.ended_at or state.at) if finished else Unrank(PAST, code))


MACHINE = Machine[Tournament, Command, ev.Event](
    kind="tournament",
    decode=msgspec.msgpack.Decoder(list[ev.Event]).decode,
    begin=evolve.begin,
    evolve=evolve.evolve,
    decide=decide.decide,
    due_at=progress.due_at,
    due_events=progress.due_events,
    after_outage=progress.after_outage,
    after_step=progress.after_step,
    effects=[_add_effects],
)
