"""The group commit: one store call carries what all of a node's rooms have to write."""

import asyncio
import itertools
import secrets
import time
from collections.abc import Callable
from typing import Protocol

import structlog

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.store import Commit, Conflict, Schedule, Store, StoreError, TornBatch
from freecell_server.store.contract import check_batch

from .wakes import Wakes

log = structlog.get_logger()

_SHORTEST_PAUSE, _PAUSE_A_COMMIT, _LONGEST_PAUSE = 0.002, 0.0008, 0.018
"""Seconds from one batch to the next. It settles at 3 ms for 500 commits a second, and 10 ms for 1,000."""
_USUAL_BATCH, _LARGEST_BATCH = 100, 500
"""Commits. A busy node does best with small batches: it reads one's sockets while the store has another."""
_MOST_WAITING = 20_000


class Source(Protocol):
    """Something with a commit to make. It is asked for it at the last moment, so that it can hold more."""

    def prepare(self) -> Commit | None: ...

    def settle(self, conflict: Conflict | None) -> None: ...

    def reject(self, refusal: Refusal) -> None:
        """In place of `settle`: no store could hold the commit, and nothing of it was written."""


def unavailable() -> Refusal:
    return Refusal(ErrorCode.UNAVAILABLE, "the server cannot reach its store; try again shortly")


class Writer:
    """Writes at once when idle. The busier it is the longer it gathers, since each waking costs CPU."""

    def __init__(self, store: Store, wakes: Wakes) -> None:
        self.id = secrets.token_hex(6)
        self.failing: StoreError | None = None
        """How the last batch has failed. It is being sent again until the store takes it."""
        self.on_schedule: Callable[[int], None] = lambda at: None
        self.on_batch: Callable[[float], None] = lambda seconds: None
        self.applied = self.conflicts = 0
        self._store = store
        self._wakes = wakes
        self._waiting: dict[Source, None] = {}
        self._work = asyncio.Event()
        self._idle = asyncio.Event()
        self._rested = asyncio.Event()
        self._batches = itertools.count(1)
        self._tokens = itertools.count(secrets.randbits(63))

    def enlist(self, source: Source) -> None:
        if not self._waiting:
            self._idle.clear()
            self._work.set()
        self._waiting[source] = None

    def hurry(self) -> None:
        """Make the pause before the next batch the shortest."""
        self._rested.set()

    @property
    def is_refusing(self) -> bool:
        """Whether new work would only pile up."""
        return self.failing is not None or len(self._waiting) >= _MOST_WAITING

    def require_store(self) -> None:
        """Raises a Refusal while `is_refusing`."""
        if self.is_refusing:
            raise unavailable()

    async def commit(self, commit: Commit) -> bool:
        """Whether the guards held. Raises a Refusal if the store is known to be down."""
        self.require_store()
        single = _Single(commit, self._wakes)
        self.enlist(single)
        return await single.applied

    def post(self, commit: Commit) -> None:
        """Write something that may be lost without harm, and do not wait."""
        if not self.is_refusing:
            self.enlist(_Single(commit, self._wakes))

    async def drain(self) -> None:
        await self._idle.wait()

    async def run(self) -> None:
        """Raises TornBatch, after which this node cannot know what is stored."""
        loop = asyncio.get_running_loop()
        while True:
            if not self._waiting:
                self._work.clear()
                self._idle.set()
                await self._work.wait()
            began = loop.time()
            self._rested.clear()
            size = min(_LARGEST_BATCH, max(_USUAL_BATCH, len(self._waiting) // 4))
            is_full = len(self._waiting) >= size
            if batch := self._gather(size):
                sent = time.perf_counter()  # The loop's clock can have steps of a millisecond.
                try:
                    outcomes = await self._send([commit for _, commit in batch])
                except ValueError:  # If no commit is to blame, the second try raises it again.
                    batch = [each for each in batch if not _reject_if_unsound(*each)]
                    outcomes = await self._send([commit for _, commit in batch])
                self.on_batch(time.perf_counter() - sent)
                for (source, commit), conflict in zip(batch, outcomes, strict=True):
                    self._settle(source, commit, conflict)
            if is_full:
                await asyncio.sleep(0)
                continue
            pause = min(_LONGEST_PAUSE, _SHORTEST_PAUSE + _PAUSE_A_COMMIT * len(batch))
            timer = loop.call_at(began + pause, self._rested.set)
            await self._rested.wait()
            timer.cancel()
            await asyncio.sleep(max(0, began + _SHORTEST_PAUSE - loop.time()))

    def _gather(self, size: int) -> list[tuple[Source, Commit]]:
        batch = []
        for source in list(itertools.islice(self._waiting, size)):
            del self._waiting[source]
            try:
                commit = source.prepare()
            except Exception:
                log.exception("a commit could not be prepared")
                continue
            if commit is not None:
                commit.token = next(self._tokens).to_bytes(8)
                batch.append((source, commit))
        return batch

    async def _send(self, commits: list[Commit]) -> list[Conflict | None]:
        number = next(self._batches)
        pause = 0.05
        while True:
            try:
                outcomes = await self._store.commit(self.id, number, commits)
            except TornBatch:
                raise
            except StoreError as error:
                if not self.failing:
                    log.error("the store is failing, so nothing is acknowledged", error=str(error))
                self.failing = error
                await asyncio.sleep(pause)
                pause = min(0.5, pause * 2)
                continue
            if self.failing:
                log.info("the store is back")
            self.failing = None
            return outcomes

    def _settle(self, source: Source, commit: Commit, conflict: Conflict | None) -> None:
        try:
            source.settle(conflict)
        except Exception:
            log.exception("a commit could not be settled")
        if conflict is not None:
            self.conflicts += 1
        else:
            self.applied += 1
            for write in commit.writes:
                if type(write) is Schedule and write.at is not None:
                    self.on_schedule(write.at)


def _reject_if_unsound(source: Source, commit: Commit) -> bool:
    """Whether it was rejected. One bad commit must not cost the rest of its batch."""
    try:
        check_batch([commit])
    except ValueError:
        log.exception("a commit cannot be stored")
        source.reject(Refusal(ErrorCode.INTERNAL, "the server could not store that; its log says why"))
        return True
    return False


class _Single:
    """A commit that is known in advance."""

    def __init__(self, commit: Commit, wakes: Wakes) -> None:
        self._commit = commit
        self._wakes = wakes
        self.applied: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

    def prepare(self) -> Commit | None:
        return None if self.applied.cancelled() else self._commit

    def settle(self, conflict: Conflict | None) -> None:
        if not self.applied.done():
            self.applied.set_result(conflict is None)
        if conflict is None:
            self._wakes.wake(self._commit.wakes)

    def reject(self, refusal: Refusal) -> None:
        if not self.applied.done():
            self.applied.set_exception(refusal)
