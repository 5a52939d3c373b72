"""One log as a node holds it: a cache of its state, and the commands that wait to be committed.

The node does not own the log. A commit names the head that it expects; if another node wrote first,
this one folds what it missed and decides again. Nothing is answered or shown before its commit.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import structlog

from freecell_protocol.errors import ErrorCode, Refusal

from ..steps import Steps
from ..store import PAGE, Append, Commit, Conflict, Entry, Head, Store, StoreError
from .clock import Clock
from .failures import report_bug
from .machine import C, Draft, E, Machine, S, schedule, to_service_time
from .pulse import Pulse
from .slicer import Slicer
from .tasks import Tasks
from .wakes import Wakes
from .writer import Writer, unavailable

log = structlog.get_logger()

S_contra = TypeVar("S_contra", contravariant=True)
E_contra = TypeVar("E_contra", contravariant=True)

Outcome: TypeAlias = Refusal | bool
"""A refusal, or whether the command changed anything."""

Basis: TypeAlias = "HostedLog[Any, Any, Any] | None"
"""Another log that a write was worked out from. The write is made only if the store has not lost that."""

_Done: TypeAlias = Callable[[Outcome, S], None]

_MOST_QUEUED = 10_000


@dataclass(frozen=True)
class Host:
    """What a node lends to each log."""

    store: Store
    clock: Clock
    writer: Writer
    pulse: Pulse
    wakes: Wakes
    tasks: Tasks
    slicer: Slicer
    names: Callable[[Collection[str]], Awaitable[dict[str, str]]]


class Observer(Protocol[S_contra, E_contra]):
    def changed(self, event: E_contra, state: S_contra) -> None:
        """`event` is committed, and led to `state`."""

    def broke(self) -> None:
        """The cached state can no longer be trusted. Open the log anew."""


class HostedLog(Generic[S, C, E]):
    def __init__(self, host: Host, machine: Machine[S, C, E], key: str, state: S, head: Head) -> None:
        self.key = key
        self.state = state
        self.names: dict[str, str] = {}
        """By player id, for everyone in `state`. Add a player's name before a command brings them in."""
        self.observers: list[Observer[S, E]] = []
        self.broken = False
        self.size = 0
        """How many events it has folded, which is what its memory goes by."""
        self._host = host
        self._machine = machine
        self._head = head
        self._due_at = machine.due_at(state)
        self._queue: list[tuple[C | None, _Done[S], Basis]] = []
        self._flight: tuple[Commit, Draft[S, C, E], list[tuple[_Done[S], Outcome, S]]] | None = None
        self._behind = False
        self._reading = False
        self._just_read = False
        self._reschedule = False
        self._is_timed = False
        self._timer: asyncio.TimerHandle | None = None

    def now(self) -> int:
        """The time on this log's own clock."""
        return self._host.clock.now() + self._machine.stepped(self.state)

    def keep_time(self, *, wanted: bool) -> None:
        """Apply deadlines by a timer, so that they never wait behind the store's other due work."""
        self._is_timed = wanted
        self._set_timer()

    def _set_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if self._is_timed and self._due_at is not None:
            wait_ms = max(0, self._due_at - self.now()) + 1
            self._timer = asyncio.get_running_loop().call_later(wait_ms / 1000, self._ring)

    def _ring(self) -> None:
        if self._due_at is not None and self._due_at <= self.now():
            self.look()
        else:
            self._set_timer()

    def look(self) -> None:
        """Apply whatever is due."""
        self.submit(None, lambda *_: None)

    @property
    def guard(self) -> dict[str, Head]:
        """For a commit that must fail if the store has lost any of what this copy has shown."""
        return {self.key: self._head}

    def submit(self, command: C | None, done: _Done[S], basis: Basis = None) -> None:
        """Queue a command, or None to confirm the head. The caller bounds how many it has waiting."""
        if self.broken:
            done(unavailable(), self.state)
            return
        self._queue.append((command, done, basis))
        if len(self._queue) == 1:  # Otherwise it goes with those before it, or follows when they settle.
            self._proceed()

    async def ask(self, command: C | None, *, basis: Basis = None) -> S:
        """The state just after `command`, once that is committed. Raises Refusal."""
        self._host.writer.require_store()
        if len(self._queue) >= _MOST_QUEUED:
            raise Refusal(ErrorCode.UNAVAILABLE, "this room is too busy; try again shortly")
        answer: asyncio.Future[S] = asyncio.get_running_loop().create_future()

        def done(outcome: Outcome, state: S) -> None:
            if answer.done():
                return
            if isinstance(outcome, Refusal):
                answer.set_exception(outcome)
            else:
                answer.set_result(state)

        self.submit(command, done, basis)
        return await answer

    async def do_due_work(self) -> None:
        """Apply what is due, and put the job, which has been claimed, back at its right time."""
        self._reschedule = True
        await self.ask(None)

    def wake(self) -> None:
        """Another node may have written."""
        self._behind = True
        self._proceed()

    def _proceed(self, missed: list[Entry] | None = None) -> None:
        if self._flight is not None or self._reading or self.broken:
            return
        # Reads and commits take turns, so that a busy writer elsewhere cannot keep this node only reading.
        if self._behind and not (self._queue and self._just_read):
            self._reading = True
            self._host.tasks.spawn(self._catch_up(missed))
        elif self._queue:
            self._host.writer.enlist(self)

    def prepare(self) -> Commit | None:
        if self._reading or self.broken or not self._queue:
            return None
        clock, pulse = self._host.clock, self._host.pulse
        now = clock.now()
        if not pulse.is_fresh(now):
            pulse.after_next_beat(self._proceed)
            return None
        try:
            draft = Draft(self._machine, self.state, self._due_at, now, pulse.outages, clock.stepped)
            commit = Commit([], {self.key: self._head}, {}, [])
            answers = self._decide(draft, commit)
            self._fill(commit, draft)
        except Exception as error:
            self._fail(report_bug(error, "the rules failed", log=self.key))
            return None
        self._flight = commit, draft, answers
        return commit

    def _decide(self, draft: Draft[S, C, E], commit: Commit) -> list[tuple[_Done[S], Outcome, S]]:
        answers: list[tuple[_Done[S], Outcome, S]] = []
        for command, done, basis in self._queue:
            try:
                if basis is not None:
                    if basis.broken:
                        raise unavailable()
                    commit.heads |= basis.guard
                answers.append((done, command is not None and draft.ask(command), draft.state))
            except Refusal as refusal:
                answers.append((done, refusal.with_traceback(None), draft.state))
        return answers

    def _fill(self, commit: Commit, draft: Draft[S, C, E]) -> None:
        if draft.events:
            commit.writes.append(Append(self.key, self._machine.encode(draft.events)))
            commit.wakes.append(self.key)
        if draft.is_routine and not self._reschedule:
            return
        for event, state in draft.steps:
            self._machine.add_effects(commit, event, state)
        stepped = self._machine.stepped(draft.state)
        if self._reschedule or (draft.due_at, stepped) != (self._due_at, self._machine.stepped(self.state)):
            schedule(commit, self.key, draft.due_at)
            self._reschedule = False
        to_service_time(commit, stepped)

    def settle(self, conflict: Conflict | None) -> None:
        assert self._flight is not None
        commit, draft, answers = self._flight
        self._flight, self._just_read = None, False
        if conflict is not None:
            self._try_again(conflict)
            return
        del self._queue[: len(answers)]
        if draft.steps:
            self._head = Head(self._head.position + 1, commit.token)
            self._due_at = draft.due_at
            self._publish(draft.steps)
        if not draft.is_routine:  # The first topic is this log's own, which only other nodes need.
            self._set_timer()
            self._host.wakes.wake(commit.wakes[1:])
        if self._queue or self._behind:
            self._proceed()
        for done, outcome, state in answers:
            done(outcome, state)
        if self.broken:
            self._fail(unavailable())

    def reject(self, refusal: Refusal) -> None:
        self._flight = None
        self._fail(refusal)
        self._proceed()

    def _try_again(self, conflict: Conflict) -> None:
        if self.broken:
            self._fail(unavailable())
            return
        for _, _, basis in self._queue:
            if basis is not None and basis.key in conflict.missed:
                basis.wake()
        self._behind = self._reschedule = True
        self._proceed(conflict.missed.get(self.key))

    def _publish(self, steps: Sequence[tuple[E, S]]) -> None:
        self.size += len(steps)
        try:
            for event, self.state in steps:
                for observer in self.observers:
                    observer.changed(event, self.state)
        except Exception:
            log.exception("a change could not be shown", log=self.key)
            self.discard()

    async def read(self, entries: list[Entry] | None, admit: Callable[[int], None] = lambda _: None) -> None:
        """Fold what the store has past the head. `entries` is its first page, if that is at hand.

        `admit` is told how many events are about to be folded, and may raise a Refusal.
        """
        while True:
            if entries is None:
                entries = await self._host.store.read_log(self.key, self._head.position)
            if not entries or (entries[0].position, entries[0].token) != self._head:
                log.warning("a log lost its tail or expired, and will be read anew", log=self.key)
                self.discard()
                return
            decoded, people = await self._host.slicer.run(self._decode(entries[1:], admit))
            await self.learn_names(people)
            await self._host.slicer.run(self._fold(entries[1:], decoded))
            if len(entries) < PAGE:
                return
            entries = None

    def _decode(
        self, entries: list[Entry], admit: Callable[[int], None]
    ) -> Steps[tuple[list[Sequence[E]], set[str]]]:
        """Each entry's events, and the players whom they bring in."""
        decoded, people = [], set[str]()
        for entry in entries:
            decoded.append(events := self._machine.decode(entry.data))
            admit(len(events))
            for event in events:
                people.update(self._machine.people(event))
                yield
        return decoded, people

    def _fold(self, entries: list[Entry], decoded: list[Sequence[E]]) -> Steps[None]:
        for entry, events in zip(entries, decoded, strict=True):
            state, steps = self.state, []
            for event in events:
                state = self._machine.evolve(state, event)
                steps.append((event, state))
                yield
            self._head = Head(entry.position, entry.token)
            self._publish(steps)
        if entries:
            self._due_at = self._machine.due_at(self.state)
            self._set_timer()

    async def learn_names(self, people: set[str]) -> None:
        if strangers := people - self.names.keys():
            self.names |= await self._host.names(strangers)

    async def _catch_up(self, missed: list[Entry] | None) -> None:
        try:
            self._behind = False
            await self.read(missed)
            self._just_read = True
        except StoreError:
            self._behind = True
            await asyncio.sleep(0.25)
        except Exception:
            log.exception("a log could not be read", log=self.key)
            self.discard()
        finally:
            self._reading = False
        self._proceed()

    def discard(self) -> None:
        """Stop trusting this copy. Its users are told to open the log anew."""
        self.broken = True
        for observer in tuple(self.observers):
            observer.broke()
        if self._flight is None:
            self._fail(unavailable())

    def _fail(self, refusal: Refusal) -> None:
        queue, self._queue = self._queue, []
        for _, done, _ in queue:
            done(refusal, self.state)
