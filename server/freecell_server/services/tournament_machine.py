"""Joins the rules of a tournament to the runtime, and says what else each event writes."""

from collections.abc import Iterable, Sequence

import msgspec

from ..store import Commit, Put, Rank, Schedule, Unrank
from ..tournament import bookings, decide, evolve, progress, views
from ..tournament import events as ev
from ..tournament.commands import Command
from ..tournament.state import Tournament
from . import results

# Each of these jobs is named after the event that asked for it, so finishing one cannot lose another.
STEER_JOB = "steer"
PAIR_JOB = "pair"
CURRENT, PAST = "tournaments:current", "tournaments:past"

_LISTING_EVENTS = (
    ev.Created,
    ev.Entered,
    ev.Dropped,
    ev.SeededLate,
    ev.CheckInOpened,
    ev.Rescheduled,
    ev.Began,
    ev.Reopened,
)
_decode = msgspec.msgpack.Decoder(list[ev.Event]).decode


def listing_key(code: str) -> str:
    return f"tournament-listing:{code}"


class TournamentMachine:
    kind = "tournament"
    begin = staticmethod(evolve.begin)

    def evolve(self, state: Tournament, event: ev.Event) -> Tournament:
        return evolve.evolve(state, event)

    def decide(self, state: Tournament, command: Command, now: int) -> Sequence[ev.Event]:
        return decide.decide(state, command, now)

    def last_at(self, state: Tournament) -> int:
        return state.at

    def due_at(self, state: Tournament) -> int | None:
        return progress.due_at(state)

    def due_events(self, state: Tournament) -> Sequence[ev.Event]:
        return progress.due_events(state)

    def after_outage(self, state: Tournament, began: int, ended: int) -> Sequence[ev.Event]:
        return progress.after_outage(state, began, ended)

    def people(self, event: ev.Event) -> Iterable[str]:
        if isinstance(event, ev.Entered | ev.Claimed | ev.Appointed) and event.player is not None:
            return (event.player,)
        return (event.creator,) if isinstance(event, ev.Created) else ()

    def add_effects(self, commit: Commit, event: ev.Event, state: Tournament) -> None:
        code, writes = state.code, commit.writes
        for race in bookings.rooms_affected(state, event):
            writes.append(Schedule(f"{STEER_JOB}:{code}:{race}:{state.seq}", state.at))
        if isinstance(event, ev.Overruled):
            results.record_ruling(commit, event.race, event.places, state.at)
        if progress.awaits_pairing(state):
            writes.append(Schedule(f"{PAIR_JOB}:{code}:{state.seq}", state.at))
        if state.settings.public and (state.is_over or isinstance(event, _LISTING_EVENTS)):
            writes.append(Put(listing_key(code), msgspec.msgpack.encode(views.listing(state))))
            writes.append(Unrank(CURRENT, code) if state.is_over else Rank(CURRENT, code, state.created_at))
            finished = state.phase == "finished"
            writes.append(Rank(PAST, code, state.ended_at or state.at) if finished else Unrank(PAST, code))

    def encode(self, events: Sequence[ev.Event]) -> bytes:
        return msgspec.msgpack.encode(events)

    def decode(self, data: bytes) -> Sequence[ev.Event]:
        return _decode(data)
