"""Work that nobody asks for: deadlines and follow-ups, from the store's index of due jobs."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeAlias

import structlog
from cachetools import LRUCache

from freecell_protocol.errors import Refusal
from freecell_server.store import EMPTY, Commit, Head, Schedule, Store, StoreError

from .clock import Clock
from .tasks import Tasks
from .writer import Writer

log = structlog.get_logger()

Guard: TypeAlias = dict[str, Head]
"""Where the logs ended that a job went by. If one has moved on, the job is done again."""

JobHandler: TypeAlias = Callable[[str], Awaitable[Guard | None]]
"""Does the job `kind:argument`, given its argument. None leaves the job as it is, so it comes
round again unless the handler has itself rescheduled or removed it."""

_HOLD_MS = 2000
_POLL_MS = 500
_MOST_RUNNING = 200
_LONGEST_BACKOFF_MS = 60_000


class NoSuchLog(LookupError):
    """A job that raises this has nothing left to do."""

    def __init__(self, key: str) -> None:
        self.key = key


class DueWork:
    def __init__(self, store: Store, clock: Clock, writer: Writer, tasks: Tasks) -> None:
        self._store = store
        self._clock = clock
        self._writer = writer
        self._tasks = tasks
        self._handlers: dict[str, JobHandler] = {}
        self._running: dict[str, bool] = {}
        """Each job under way, and whether it has been claimed again meanwhile."""
        self._backoff_ms = LRUCache[str, int](_MOST_RUNNING)
        self._alarm = asyncio.Event()
        self._look_at = 0
        writer.on_schedule = self._look_by

    def handle(self, kind: str, handler: JobHandler) -> None:
        if kind in self._handlers:
            raise ValueError(f"two features have a job called {kind}")
        self._handlers[kind] = handler

    def _look_by(self, at: int) -> None:
        if at < self._look_at:
            self._look_at = at
            self._alarm.set()

    async def run(self) -> None:
        while True:
            now = self._clock.now()
            if now >= self._look_at:
                self._look_at = now + _POLL_MS
                await self._claim(now)
                continue
            self._alarm.clear()
            timer = asyncio.get_running_loop().call_later((self._look_at - now) / 1000, self._alarm.set)
            await self._alarm.wait()
            timer.cancel()
            # This node's clock may have been put back.
            self._look_at = min(self._look_at, self._clock.now() + _POLL_MS)

    async def _claim(self, now: int) -> None:
        room = _MOST_RUNNING - len(self._running)
        if room <= 0 or self._writer.failing:
            self._look_by(now + 20)
            return
        try:
            due = await self._store.claim_due(now, _HOLD_MS, room)
        except StoreError:
            return
        if due.next_at is not None:
            self._look_by(due.next_at)
        for job in due.jobs:
            if job not in self._running:
                self._tasks.spawn(self._do(job))
            self._running[job] = True

    async def do_now(self, job: str) -> None:
        """Do a job and remove it. It stays due if the store may have lost anything that it read or wrote."""
        (kind, _, argument), era = job.partition(":"), self._store.era
        try:
            guard = await self._handlers[kind](argument)
        except NoSuchLog as gone:
            guard = {gone.key: EMPTY}
        if guard is not None:
            await self._writer.commit(Commit([Schedule(job, None)], heads=guard, era=era))

    async def _do(self, job: str) -> None:
        try:
            while self._running[job]:
                self._running[job] = False
                await self.do_now(job)
            self._backoff_ms.pop(job, None)
        except (StoreError, Refusal, TimeoutError):
            pass  # The claim runs out, and the job comes round again.
        except Exception:
            log.exception("due work failed", job=job)
            self._back_off(job)
        finally:
            del self._running[job]

    def _back_off(self, job: str) -> None:
        wait = min(_LONGEST_BACKOFF_MS, 2 * self._backoff_ms.pop(job, _HOLD_MS))
        self._backoff_ms[job] = wait
        self._writer.post(Commit([Schedule(job, self._clock.now() + wait)]))
