"""The rules of one kind of log, and the pure step from commands to events."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import msgspec

from freecell_server.store import Commit, Schedule


class State(Protocol):
    @property
    def at(self) -> int:
        """The time of the last event."""

    @property
    def stepped(self) -> int:
        """A log keeps the clock that it began with, so its times are service time plus this."""


S = TypeVar("S", bound=State)
C = TypeVar("C")
E = TypeVar("E")

_TIMERS_GO_FIRST_MS = 200
encode = msgspec.msgpack.Encoder().encode


@dataclass(frozen=True, kw_only=True)
class Machine(Generic[S, C, E]):
    """States S, commands C and events E. Every function is pure, and every int is a time."""

    kind: str
    """A log's key, its wake topic and its due job are all `kind:id`."""
    decode: Callable[[bytes], Sequence[E]]
    begin: Callable[[E], S]
    evolve: Callable[[S, E], S]
    decide: Callable[[S, C, int], Sequence[E]]
    """Raises Refusal."""
    due_at: Callable[[S], int | None]
    due_events: Callable[[S], Sequence[E]]
    after_outage: Callable[[S, int, int], Sequence[E]]
    """What an outage between two times means to a log with no event since. It precedes any deadline."""
    after_step: Callable[[S, int, int], Sequence[E]] = lambda state, now, stepped: ()
    """The store's clock differs from the log's. A log may choose to follow it."""
    effects: Sequence[Callable[[Commit, E, S], None]] = ()
    """Each adds what else must be written with an event, which led to that state."""
    is_routine: Callable[[S, E], bool] = lambda state, event: False
    """True skips `due_at` and `effects`, for speed. Say it only of events that are known to need neither."""

    slack: Callable[[S, int], int] = lambda state, due_at: 0
    """How long after that deadline a node may wake for it, so that logs which share one do not all wake at
    once. Its events still carry its exact time, and still come before any command."""

    def wake_at(self, state: S, due_at: int | None) -> int | None:
        return None if due_at is None else due_at + self.slack(state, due_at)

    def add_effects(self, commit: Commit, event: E, state: S) -> None:
        for add in self.effects:
            add(commit, event, state)


class Draft(Generic[S, C, E]):
    """What would happen from `now` on, on top of a state, if it were committed.

    `now` and `outages` are in service time, and `stepped` leads from that to the store's clock. Time never
    goes back: nothing happens before the last event, or before the end of an outage.
    """

    __slots__ = ("_machine", "_now", "due_at", "events", "is_routine", "state", "steps")

    def __init__(
        self,
        machine: Machine[S, C, E],
        state: S,
        due_at: int | None,
        now: int,
        outages: Iterable[tuple[int, int]] = (),
        stepped: int = 0,
    ) -> None:
        self._machine = machine
        last_at, own = state.at, state.stepped
        self.state = state
        self.due_at = due_at
        self.is_routine = True
        self.events: list[E] = []
        self.steps: list[tuple[E, S]] = []
        """Each event, with the state that it leads to."""
        for began, ended in outages:
            if ended + own > last_at:
                now = max(now, ended)
                self._fold(machine.after_outage(self.state, began + own, ended + own))
        if stepped != own:
            self._fold(machine.after_step(self.state, max(now + own, last_at), stepped))
        if self.steps:
            last_at, own = self.state.at, self.state.stepped
        self._now = now + own if now + own > last_at else last_at
        # Expired deadlines come before any command, so a late timer admits no late move.
        self._catch_up()

    def advance(self, now: int) -> None:
        if (now := now + self.state.stepped) > self._now:
            self._now = now
            self._catch_up()

    def ask(self, command: C) -> bool:
        """Whether the command changed anything. Raises Refusal."""
        if not (events := self._machine.decide(self.state, command, self._now)):
            return False
        self._fold(events)
        if not self.is_routine:
            self._catch_up()
        return True

    def _catch_up(self) -> None:
        while self.due_at is not None and self.due_at <= self._now:
            self._fold(self._machine.due_events(self.state))

    def _fold(self, events: Sequence[E]) -> None:
        machine = self._machine
        self.events += events
        for event in events:
            self.state = state = machine.evolve(self.state, event)
            self.steps.append((event, state))
            self.is_routine = self.is_routine and machine.is_routine(state, event)
        if not self.is_routine:
            self.due_at = machine.due_at(self.state)


def schedule(commit: Commit, key: str, due_at: int | None) -> None:
    """Put a log in the index of due work, for when no node has it in memory."""
    commit.writes.append(Schedule(key, None if due_at is None else due_at + _TIMERS_GO_FIRST_MS))


def to_service_time(commit: Commit, stepped: int) -> None:
    """The index of due work is in service time, and a log's jobs were written by its own clock."""
    for index, write in enumerate(commit.writes if stepped else ()):
        if isinstance(write, Schedule) and write.at is not None:
            commit.writes[index] = Schedule(write.job, write.at - stepped)
