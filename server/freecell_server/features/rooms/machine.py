"""Joins the rules of a race to the runtime, and says what else each event writes."""

from collections.abc import Callable, Iterable

import msgspec

from freecell_server.store import Commit, Expire

from .rules import deadlines, decide, evolve
from .rules import events as ev
from .rules.state import Race

_UNSTARTED_KEPT_MS = 24 * 3600 * 1000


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

    def __init__(self) -> None:
        self.on_event: list[Callable[[Commit, ev.Event, Race], None]] = []
        """Each adds what must be written with an event, which led to that state. Routine moves skip this."""

    def last_at(self, state: Race) -> int:
        return state.at

    def stepped(self, state: Race) -> int:
        return state.stepped

    def after_step(self, state: Race, now: int, stepped: int) -> list[ev.Event]:
        """Nothing: a race is timed by one clock from its opening to its end."""
        return []

    def people(self, event: ev.Event) -> Iterable[str]:
        if isinstance(event, ev.Opened):
            seats = event.fixture.seats if event.fixture else ()
            return filter(None, [event.host, *(reserved.player for reserved in seats)])
        if isinstance(event, ev.GhostSeated):
            return filter(None, [event.recording.maker])
        return (event.player,) if isinstance(event, ev.Joined | ev.Reassigned) else ()

    def add_effects(self, commit: Commit, event: ev.Event, state: Race) -> None:
        for add in self.on_event:
            add(commit, event, state)
        if isinstance(event, ev.Cancelled) and not state.started:
            commit.writes.append(Expire(f"{self.kind}:{state.code}", _UNSTARTED_KEPT_MS))
