"""Joins the rules of a race to the runtime, and says what else each event writes."""

from collections.abc import Iterable

from freecell_server.runtime.machine import Machine
from freecell_server.store import Commit, Expire

from . import packed
from .rules import commands as cmd
from .rules import deadlines, decide, evolve
from .rules import events as ev
from .rules.state import Race

_UNSTARTED_KEPT_MS = 24 * 3600 * 1000


def people(event: ev.Event) -> Iterable[str]:
    """The ids of the players whom this event brings in."""
    if isinstance(event, ev.Opened):
        seats = event.fixture.seats if event.fixture else ()
        return filter(
            None, [event.host, *(each.player for each in seats), *(each.player for each in event.score)]
        )
    if isinstance(event, ev.GhostSeated):
        return filter(None, [event.recording.maker])
    return (event.player,) if isinstance(event, ev.Joined | ev.Reassigned) else ()


def _add_effects(commit: Commit, event: ev.Event, state: Race) -> None:
    if isinstance(event, ev.Cancelled) and not state.started:
        commit.writes.append(Expire(f"{MACHINE.kind}:{state.code}", _UNSTARTED_KEPT_MS))


MACHINE = Machine[Race, cmd.Command, ev.Event](
    kind="race",
    decode=packed.decode,
    begin=evolve.begin,
    evolve=evolve.evolve,
    decide=decide.decide,
    due_at=deadlines.due_at,
    due_events=deadlines.due_events,
    after_outage=decide.interrupt,
    effects=[_add_effects],
    slack=deadlines.slack,
    is_routine=deadlines.is_routine,
)
