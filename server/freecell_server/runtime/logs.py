"""The logs of one kind that a node has in memory."""

import asyncio
import dataclasses
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Generic, TypeVar

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.steps import Steps
from freecell_server.store import EMPTY, Append, Commit, Head

from .cached_log import CachedLog
from .core import Runtime
from .due import NoSuchLog
from .machine import Machine, encode, schedule, to_service_time
from .writer import unavailable

L = TypeVar("L", bound=CachedLog[Any, Any, Any])

_LINGER = 15.0
_MOST_UNUSED = 256
_UNUSED_EVENTS = 100_000
HUGE_EVENTS = 50_000
"""A log of more events is huge. A race of 64 people usually has about 8,000."""
_MOST_HUGE = 2


class Logs(Generic[L]):
    """Loads a log for its first user, and lets it go soon after its last."""

    def __init__(self, runtime: Runtime, machine: Machine[Any, Any, Any], make: Callable[..., L]) -> None:
        """`make` is CachedLog or a subclass."""
        self._make = make
        self._runtime = runtime
        self.on_event = list(machine.effects)
        """Other features add here what they write with an event of these logs. Routine events skip it."""
        self.machine = dataclasses.replace(machine, effects=self.on_event)
        self._loaded: dict[str, L] = {}
        self._loading: dict[str, asyncio.Event] = {}
        self._decoded: Counter[str] = Counter()
        """The events so far of each log that is loading."""
        self._users: Counter[L] = Counter()
        self._unused: dict[L, asyncio.TimerHandle] = {}
        runtime.outages.on_step.append(self._apply_due_to_all)
        runtime.due.handle(machine.kind, self._do_due_work)

    def __len__(self) -> int:
        return len(self._loaded)

    def __iter__(self) -> Iterator[L]:
        return iter(list(self._loaded.values()))

    def _apply_due_to_all(self) -> None:
        for log in self:
            log.apply_due()

    def _key(self, log_id: str) -> str:
        return f"{self.machine.kind}:{log_id}"

    async def create(self, log_id: str, first: object, *more: object, along: Commit | None = None) -> bool:
        """Begin a log, in one commit with `along`. False if it exists, or if a guard of `along` fails."""
        self.begin(commit := along or Commit(), log_id, first, *more)
        return await self._runtime.writer.commit(commit)

    def begin(self, commit: Commit, log_id: str, first: object, *more: object) -> None:
        """Add to a commit what begins a log, which must not exist."""
        key, machine = self._key(log_id), self.machine
        own = Commit([Append(key, encode([first, *more]))])
        machine.add_effects(own, first, state := machine.begin(first))
        for event in more:
            machine.add_effects(own, event, state := machine.evolve(state, event))
        schedule(own, key, machine.wake_at(state, machine.due_at(state)))
        to_service_time(own, state.stepped)
        commit.writes += own.writes
        commit.wakes += own.wakes
        commit.heads[key] = EMPTY

    async def acquire(self, log_id: str) -> L:
        """The log, kept in memory and followed until `release`. Raises NoSuchLog, Refusal or StoreError."""
        key = self._key(log_id)
        while (loading := self._loading.get(key)) is not None:
            await loading.wait()
        log = self._loaded.get(key)
        if log is None or log.broken:
            self._loading[key] = asyncio.Event()
            try:
                log = self._loaded[key] = await self._load(key)
            finally:
                del self._decoded[key]
                self._loading.pop(key).set()
        self._users[log] += 1
        if timer := self._unused.pop(log, None):
            timer.cancel()
        return log

    def release(self, log: L) -> None:
        self._users[log] -= 1
        if self._users[log]:
            return
        del self._users[log]
        self._unused[log] = asyncio.get_running_loop().call_later(_LINGER, self._unload, log)
        # The latest stays whatever its size, since its reader is the likeliest to ask again.
        while (
            len(self._unused) > _MOST_UNUSED
            or sum(each.size for each in self._unused) - log.size > _UNUSED_EVENTS
        ):
            self._unload(next(iter(self._unused)))

    @asynccontextmanager
    async def open(self, log_id: str) -> AsyncIterator[L]:
        log = await self.acquire(log_id)
        try:
            yield log
        finally:
            self.release(log)

    async def _do_due_work(self, log_id: str) -> None:
        async with self.open(log_id) as log:
            await log.do_due_work()

    async def _load(self, key: str) -> L:
        entries = await self._runtime.store.read_log(key)
        if not entries:
            raise NoSuchLog(key)
        events = self.machine.decode(entries[0].data)
        state = await self._runtime.slicer.run(self._fold(events))
        head = Head(entries[0].position, entries[0].token)
        log = self._make(self._runtime, self.machine, key, state, head)
        log.size = len(events)
        await log.before_folding(events)
        await log.read(entries, partial(self._admit, key))
        if log.broken:
            raise unavailable()
        # What another node wrote during this load is found by the first commit, which checks the head.
        self._runtime.wakes.listen(key, log.wake)
        log.keep_time(wanted=True)
        return log

    def _fold(self, events: Sequence[object]) -> Steps[Any]:
        state = self.machine.begin(events[0])
        for event in events[1:]:
            state = self.machine.evolve(state, event)
            yield
        return state

    def _admit(self, key: str, events: int) -> None:
        """Raises a Refusal if a log that is loading turns out to be one huge log too many."""
        before = self._decoded[key]
        if before <= HUGE_EVENTS < before + events:
            for idle in [each for each in self._unused if each.size > HUGE_EVENTS]:
                self._unload(idle)
            sizes = [*self._decoded.values(), *(each.size for each in self._users)]
            if sum(size > HUGE_EVENTS for size in sizes) >= _MOST_HUGE:
                kind = self.machine.kind
                advice = f"the server is busy with other very long {kind}s; try this one again shortly"
                raise Refusal(ErrorCode.UNAVAILABLE, advice)
        self._decoded[key] += events

    def _unload(self, log: L) -> None:
        self._unused.pop(log).cancel()
        self._runtime.wakes.forget(log.key, log.wake)
        log.keep_time(wanted=False)
        if self._loaded.get(log.key) is log:
            del self._loaded[log.key]
