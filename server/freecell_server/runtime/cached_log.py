"""One log as a node holds it: a cache of its state, and the commands that wait to be committed.

The node does not own the log. A commit names the head that it expects; if another node wrote first,
this one folds what it missed and decides again. Nothing is answered or shown before its commit.
A command is timed by its arrival, so the wait for a batch changes no time and misses no deadline.
"""

import asyncio
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import structlog
from msgspec import Struct

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.steps import Steps
from freecell_server.store import PAGE, Append, Commit, Conflict, Entry, Head, StoreError

from .core import Runtime
from .failures import report_bug
from .machine import C, Draft, E, Machine, S, encode, schedule, to_service_time
from .writer import unavailable

logger = structlog.get_logger()

S_contra = TypeVar("S_contra", contravariant=True)
E_contra = TypeVar("E_contra", contravariant=True)

_MOST_QUEUED = 10_000
_RETRY_SECONDS = 0.25
_READER_SECONDS = 8.0


class Discarded(Refusal):
    """This copy of the log was given up, as when one of its players is renamed. A new copy may well serve."""

    def __init__(self) -> None:
        super().__init__(ErrorCode.UNAVAILABLE, str(unavailable()))


class Accepted(Enum):
    CHANGED = auto()
    UNCHANGED = auto()
    """The command had been carried out before."""


Outcome: TypeAlias = Accepted | Refusal

Basis: TypeAlias = "CachedLog[Any, Any, Any] | None"
"""Another log that a write was worked out from. The write is made only if the store has not lost that."""

_Done: TypeAlias = Callable[[Outcome, S], None]


class _Queued(Struct, Generic[S, C]):
    command: C | None
    done: _Done[S]
    basis: Basis
    arrived: float


class _Stage(Enum):
    """A log talks to the store about one thing at a time."""

    IDLE = auto()
    READING = auto()
    JUST_READ = auto()
    """Idle, and it is the commands' turn. Or a busy writer elsewhere could keep this node only reading."""
    COMMITTING = auto()
    BROKEN = auto()
    """For good: the cached state can no longer be trusted."""


# Each move asks for these many times, and a global is several times quicker to find than an enum's member.
CHANGED, UNCHANGED = Accepted
_IDLE, _READING, _JUST_READ, _COMMITTING, _BROKEN = _Stage
_AT_REST = (_IDLE, _JUST_READ)


class Observer(Protocol[S_contra, E_contra]):
    def changed(self, event: E_contra, state: S_contra) -> None:
        """`event` is committed, and led to `state`."""

    def broke(self) -> None:
        """The cached state can no longer be trusted. Open the log anew."""


class CachedLog(Generic[S, C, E]):
    def __init__(self, runtime: Runtime, machine: Machine[S, C, E], key: str, state: S, head: Head) -> None:
        self.key = key
        self.state = state
        self.observers: list[Observer[S, E]] = []
        self.size = 0
        """How many events it has folded, which is what its memory goes by."""
        self._runtime = runtime
        self._machine = machine
        self._head = head
        self._due_at = machine.due_at(state)
        self._stage = _IDLE
        self._flight: tuple[Commit, Draft[S, C, E], list[tuple[_Done[S], Outcome, S]]] | None = None
        # The work that waits for its turn: commands, a read, and putting the log's due job back.
        self._queue: list[_Queued[S, C]] = []
        self._must_read = self._must_reschedule = False
        self._is_timed = False
        self._is_shared = False
        """Another node has written since it was opened, and may again while a command waits here. That
        command would then be timed after the other's, so it does not wait for a batch to fill."""
        self._timer: asyncio.TimerHandle | None = None

    @property
    def broken(self) -> bool:
        return self._stage is _BROKEN

    def _enter(self, stage: _Stage) -> None:
        if self._stage is not _BROKEN:
            self._stage = stage

    async def before_folding(self, events: Sequence[E]) -> None:
        """For a subclass, to fetch what it needs to show these events, which were read from the store."""

    def now(self) -> int:
        """The time on this log's own clock."""
        return self._runtime.clock.now() + self.state.stepped

    def keep_time(self, *, wanted: bool) -> None:
        """Apply deadlines by a timer, so that they never wait behind the store's other due work."""
        self._is_timed = wanted
        self._set_timer()

    def _set_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if self._is_timed and (at := self._machine.wake_at(self.state, self._due_at)) is not None:
            wait_ms = max(0, at - self.now()) + 1
            self._timer = asyncio.get_running_loop().call_later(wait_ms / 1000, self._on_timer)

    def _on_timer(self) -> None:
        if self._due_at is not None and self._due_at <= self.now():
            self.apply_due()
        else:
            self._set_timer()

    def apply_due(self) -> None:
        self.submit(None, lambda *_: None)

    @property
    def guard(self) -> dict[str, Head]:
        """For a commit that must fail if the store has lost any of what this copy has shown."""
        return {self.key: self._head}

    def submit(self, command: C | None, done: _Done[S], basis: Basis = None) -> None:
        """Queue a command, or None to confirm the head. The caller bounds how many it has waiting."""
        if self._stage is _BROKEN:
            done(Discarded(), self.state)
            return
        self._queue.append(_Queued(command, done, basis, self._runtime.clock.moment()))
        if len(self._queue) == 1:  # Otherwise it goes with those before it, or follows when they settle.
            self._proceed()

    async def ask(self, command: C | None, *, basis: Basis = None) -> S:
        """The state just after `command`, once that is committed. Raises Refusal."""
        self._runtime.writer.require_store()
        if len(self._queue) >= _MOST_QUEUED:
            raise Refusal(ErrorCode.UNAVAILABLE, "too much is waiting here; try again shortly")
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

    async def latest(self) -> S:
        """For a reader. With the store down, what this node last knew is better than nothing."""
        async with asyncio.timeout(_READER_SECONDS):
            return self.state if self._runtime.is_stalled else await self.ask(None)

    async def do_due_work(self) -> None:
        """Apply what is due, and put the job, which has been claimed, back at its right time."""
        self._must_reschedule = True
        await self.ask(None)

    def wake(self) -> None:
        """Another node may have written."""
        self._must_read = True
        self._proceed()

    def _proceed(self, missed: list[Entry] | None = None) -> None:
        if self._stage not in _AT_REST:
            return
        if self._must_read and not (self._queue and self._stage is _JUST_READ):
            self._stage = _READING
            self._runtime.tasks.spawn(self._catch_up(missed))
        elif self._queue:
            self._runtime.writer.enlist(self)
            if self._is_shared:
                self._runtime.writer.hurry()

    def prepare(self) -> Commit | None:
        if self._stage not in _AT_REST or not self._queue:
            return None
        clock, outages = self._runtime.clock, self._runtime.outages
        if not outages.is_fresh(clock.now()):
            outages.after_next_beat(self._proceed)
            return None
        try:
            first = clock.at(self._queue[0].arrived)
            draft = Draft(self._machine, self.state, self._due_at, first, outages.latest, clock.stepped)
            commit = Commit([], {self.key: self._head}, {}, [])
            answers = self._decide(draft, commit)
            self._fill(commit, draft)
        except Exception as error:
            self._fail(report_bug(error, "the rules failed", log=self.key))
            return None
        self._flight, self._stage = (commit, draft, answers), _COMMITTING
        return commit

    def _decide(self, draft: Draft[S, C, E], commit: Commit) -> list[tuple[_Done[S], Outcome, S]]:
        answers: list[tuple[_Done[S], Outcome, S]] = []
        for each in self._queue:
            if answers:
                draft.advance(self._runtime.clock.at(each.arrived))
            try:
                if each.basis is not None:
                    if each.basis.broken:
                        raise unavailable()
                    commit.heads |= each.basis.guard
                changed = each.command is not None and draft.ask(each.command)
                answers.append((each.done, CHANGED if changed else UNCHANGED, draft.state))
            except Refusal as refusal:
                answers.append((each.done, refusal.with_traceback(None), draft.state))
        return answers

    def _fill(self, commit: Commit, draft: Draft[S, C, E]) -> None:
        if draft.events:
            commit.writes.append(Append(self.key, encode(draft.events)))
            commit.wakes.append(self.key)
        if draft.is_routine and not self._must_reschedule:
            return
        for event, state in draft.steps:
            self._machine.add_effects(commit, event, state)
        stepped = draft.state.stepped
        if self._must_reschedule or (draft.due_at, stepped) != (self._due_at, self.state.stepped):
            schedule(commit, self.key, self._machine.wake_at(draft.state, draft.due_at))
            self._must_reschedule = False
        to_service_time(commit, stepped)

    def settle(self, conflict: Conflict | None) -> None:
        assert self._flight is not None
        commit, draft, answers = self._flight
        self._flight = None
        self._enter(_IDLE)
        if conflict is not None:
            self._try_again(conflict)
            return
        del self._queue[: len(answers)]
        if draft.steps:
            self._head = Head(self._head.position + 1, commit.token)
            self._due_at = draft.due_at
            self._publish(draft.steps)
        if not draft.is_routine:
            self._set_timer()
            self._runtime.wakes.wake(topic for topic in commit.wakes if topic != self.key)
        if self._queue or self._must_read:
            self._proceed()
        for done, outcome, state in answers:
            done(outcome, state)
        if self._stage is _BROKEN:
            self._fail(Discarded())

    def reject(self, refusal: Refusal) -> None:
        self._flight = None
        self._enter(_IDLE)
        self._fail(refusal)
        self._proceed()

    def _try_again(self, conflict: Conflict) -> None:
        if self._stage is _BROKEN:
            self._fail(Discarded())
            return
        for each in self._queue:
            if each.basis is not None and each.basis.key in conflict.missed:
                each.basis.wake()
        self._must_read = self._must_reschedule = True
        self._proceed(conflict.missed.get(self.key))

    def _publish(self, steps: Sequence[tuple[E, S]]) -> None:
        self.size += len(steps)
        try:
            for event, state in steps:
                self.state = state
                for observer in self.observers:
                    observer.changed(event, state)
        except Exception:
            logger.exception("a change could not be shown", log=self.key)
            self.discard()

    async def read(self, entries: list[Entry] | None, admit: Callable[[int], None] = lambda _: None) -> None:
        """Fold what the store has past the head. `entries` is its first page, if that is at hand.

        `admit` is told how many events are about to be folded, and may raise a Refusal.
        """
        while True:
            if entries is None:
                entries = await self._runtime.store.read_log(self.key, self._head.position)
            if not entries or (entries[0].position, entries[0].token) != self._head:
                logger.warning("a log lost its tail or expired, and will be read anew", log=self.key)
                self.discard()
                return
            decoded = await self._runtime.slicer.run(self._decode(entries[1:], admit))
            await self.before_folding([event for events in decoded for event in events])
            await self._runtime.slicer.run(self._fold(entries[1:], decoded))
            if len(entries) < PAGE:
                return
            entries = None

    def _decode(self, entries: list[Entry], admit: Callable[[int], None]) -> Steps[list[Sequence[E]]]:
        decoded = []
        for entry in entries:
            decoded.append(events := self._machine.decode(entry.data))
            admit(len(events))
            yield
        return decoded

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

    async def _catch_up(self, missed: list[Entry] | None) -> None:
        try:
            self._must_read, head = False, self._head
            await self.read(missed)
            self._is_shared |= self._head != head
            self._enter(_JUST_READ)
        except StoreError:
            self._must_read = True
            await asyncio.sleep(_RETRY_SECONDS)
            self._enter(_IDLE)
        except Exception:
            logger.exception("a log could not be read", log=self.key)
            self.discard()
        self._proceed()

    def discard(self) -> None:
        """Stop trusting this copy. Its users are told to open the log anew."""
        self._stage = _BROKEN
        for observer in tuple(self.observers):
            observer.broke()
        if self._flight is None:
            self._fail(Discarded())

    def _fail(self, refusal: Refusal) -> None:
        queue, self._queue = self._queue, []
        for each in queue:
            each.done(refusal, self.state)
