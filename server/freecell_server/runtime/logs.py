"""The logs of one kind that a node has in memory."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial, reduce
from typing import Generic

from freecell_protocol.errors import ErrorCode, Refusal

from ..store import EMPTY, Append, Commit, Head, Schedule
from .hosted import Host, HostedLog
from .machine import C, E, Machine, S, schedule, to_service_time
from .writer import unavailable

_LINGER = 15.0
_MOST_UNUSED = 256
_UNUSED_EVENTS = 100_000
HUGE_EVENTS = 50_000
"""A log of more events is huge. A race of 64 people usually has about 8,000."""
_MOST_HUGE = 2


class NoSuchLog(LookupError):
    pass


class Logs(Generic[S, C, E]):
    """Loads a log for its first user, and lets it go soon after its last."""

    def __init__(self, host: Host, machine: Machine[S, C, E]) -> None:
        self._host = host
        self._machine = machine
        self._loaded: dict[str, HostedLog[S, C, E]] = {}
        self._loading: dict[str, asyncio.Event] = {}
        self._decoded: Counter[str] = Counter()
        """The events so far of each log that is loading."""
        self._users: Counter[HostedLog[S, C, E]] = Counter()
        self._unused: dict[HostedLog[S, C, E], asyncio.TimerHandle] = {}
        host.pulse.on_step.append(self._look_at_all)

    def __len__(self) -> int:
        return len(self._loaded)

    def forget_player(self, player: str) -> None:
        """Have every log that shows this player read anew."""
        for hosted in list(self._loaded.values()):
            if player in hosted.names:
                hosted.discard()

    def _look_at_all(self) -> None:
        for hosted in self._loaded.values():
            hosted.look()

    def _key(self, log_id: str) -> str:
        return f"{self._machine.kind}:{log_id}"

    async def create(self, log_id: str, first: E, *more: E, along: Commit | None = None) -> bool:
        """Begin a log, in one commit with `along`. False if it exists, or if a guard of `along` fails."""
        key, machine, commit = self._key(log_id), self._machine, along or Commit()
        commit.writes.append(Append(key, machine.encode([first, *more])))
        commit.heads[key] = EMPTY
        machine.add_effects(commit, first, state := machine.begin(first))
        for event in more:
            machine.add_effects(commit, event, state := machine.evolve(state, event))
        schedule(commit, key, machine.due_at(state))
        to_service_time(commit, machine.stepped(state))
        return await self._host.writer.commit(commit)

    async def acquire(self, log_id: str) -> HostedLog[S, C, E]:
        """The log, kept in memory and followed until `release`. Raises NoSuchLog, Refusal or StoreError."""
        key = self._key(log_id)
        while (loading := self._loading.get(key)) is not None:
            await loading.wait()
        hosted = self._loaded.get(key)
        if hosted is None or hosted.broken:
            self._loading[key] = asyncio.Event()
            try:
                hosted = self._loaded[key] = await self._load(key)
            finally:
                del self._decoded[key]
                self._loading.pop(key).set()
        self._users[hosted] += 1
        if timer := self._unused.pop(hosted, None):
            timer.cancel()
        return hosted

    def release(self, hosted: HostedLog[S, C, E]) -> None:
        self._users[hosted] -= 1
        if self._users[hosted]:
            return
        del self._users[hosted]
        self._unused[hosted] = asyncio.get_running_loop().call_later(_LINGER, self._unload, hosted)
        # The latest stays whatever its size, since its reader is the likeliest to ask again.
        while (
            len(self._unused) > _MOST_UNUSED
            or sum(each.size for each in self._unused) - hosted.size > _UNUSED_EVENTS
        ):
            self._unload(next(iter(self._unused)))

    @asynccontextmanager
    async def open(self, log_id: str) -> AsyncIterator[HostedLog[S, C, E]]:
        hosted = await self.acquire(log_id)
        try:
            yield hosted
        finally:
            self.release(hosted)

    async def do_due_work(self, log_id: str) -> None:
        try:
            async with self.open(log_id) as hosted:
                await hosted.do_due_work()
        except NoSuchLog:
            key = self._key(log_id)
            await self._host.writer.commit(Commit([Schedule(key, None)], heads={key: EMPTY}))

    async def _load(self, key: str) -> HostedLog[S, C, E]:
        entries = await self._host.store.read_log(key)
        if not entries:
            raise NoSuchLog(key)
        events = self._machine.decode(entries[0].data)
        state = reduce(self._machine.evolve, events[1:], self._machine.begin(events[0]))
        head = Head(entries[0].position, entries[0].token)
        hosted = HostedLog(self._host, self._machine, key, state, head)
        await hosted.learn_names({player for event in events for player in self._machine.people(event)})
        await hosted.read(entries, partial(self._admit, key))
        if hosted.broken:
            raise unavailable()
        # What another node wrote during this load is found by the first commit, which checks the head.
        self._host.wakes.listen(key, hosted.wake)
        hosted.keep_time(wanted=True)
        return hosted

    def _admit(self, key: str, events: int) -> None:
        """Raises a Refusal if a log that is loading turns out to be one huge log too many."""
        before = self._decoded[key]
        if before <= HUGE_EVENTS < before + events:
            for idle in [each for each in self._unused if each.size > HUGE_EVENTS]:
                self._unload(idle)
            sizes = [*self._decoded.values(), *(each.size for each in self._users)]
            if sum(size > HUGE_EVENTS for size in sizes) >= _MOST_HUGE:
                kind = self._machine.kind
                advice = f"the server is busy with other very long {kind}s; try this one again shortly"
                raise Refusal(ErrorCode.UNAVAILABLE, advice)
        self._decoded[key] += events

    def _unload(self, hosted: HostedLog[S, C, E]) -> None:
        self._unused.pop(hosted).cancel()
        self._host.wakes.forget(hosted.key, hosted.wake)
        hosted.keep_time(wanted=False)
        if self._loaded.get(hosted.key) is hosted:
            del self._loaded[hosted.key]
