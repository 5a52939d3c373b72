"""Joins the rules of a race to the runtime, and says what else each event writes."""

from collections.abc import Iterable

import msgspec

from ..race import deadlines, decide, evolve
from ..race import events as ev
from ..race.state import Race
from ..store import Commit, Expire, Schedule
from . import lobby, results

REPORT_JOB = "report"
"""Tells a tournament that one of its rooms is over."""
BEGUN_JOB = "begun"
"""Tells a tournament that one of its rooms has begun the countdown."""

_UNSTARTED_KEPT_MS = 24 * 3600 * 1000
_LISTING_EVENTS = frozenset(
    {ev.Opened, ev.Joined, ev.BotSeated, ev.Left, ev.HostChanged, ev.CountdownBegan}
    | {ev.CountdownStopped, ev.Started, ev.Finished, ev.Cancelled}
)


class RaceMachine:
    kind = "race"
    begin = staticmethod(evolve.begin)
    evolve = staticmethod(evolve.evolve)
    after_outage = staticmethod(decide.interrupt)
    decide = staticmethod(decide.decide)
    due_at = staticmethod(deadlines.due_at)
    is_routine = staticmethod(deadlines.is_routine)
    due_events = staticmethod(deadlines.due_events)
    encode = staticmethod(msgspec.msgpack.Encoder().encode)
    decode = staticmethod(msgspec.msgpack.Decoder(list[ev.Event]).decode)

    def last_at(self, state: Race) -> int:
        return state.at

    def stepped(self, state: Race) -> int:
        return state.stepped

    def after_step(self, state: Race, now: int, stepped: int) -> list[ev.Event]:
        """Nothing: a race is timed by one clock from its opening to its end."""
        return []

    def people(self, event: ev.Event) -> Iterable[str]:
        if isinstance(event, ev.Opened):
            seats = event.booking.seats if event.booking else ()
            return filter(None, [event.host, *(reserved.player for reserved in seats)])
        if isinstance(event, ev.GhostSeated):
            return filter(None, [event.recording.maker])
        return (event.player,) if isinstance(event, ev.Joined | ev.Reassigned) else ()

    def add_effects(self, commit: Commit, event: ev.Event, state: Race) -> None:
        if type(event) not in _LISTING_EVENTS:
            return
        if state.settings.public:
            lobby.update_listing(commit, state)
        if state.booking is not None and isinstance(event, ev.CountdownBegan):
            commit.writes.append(Schedule(f"{BEGUN_JOB}:{state.booking.tournament}:{state.code}", state.at))
        if state.booking is not None and state.is_over:
            commit.writes.append(Schedule(f"{REPORT_JOB}:{state.code}", state.at))
        if isinstance(event, ev.Finished):
            results.record(commit, state)
        elif isinstance(event, ev.Cancelled) and not state.started:
            commit.writes.append(Expire(f"{self.kind}:{state.code}", _UNSTARTED_KEPT_MS))
