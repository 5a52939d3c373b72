"""Background work that is never lost sight of: failures are logged, and shutdown ends it all."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

import structlog

from freecell_protocol.errors import Refusal
from freecell_server.store import StoreError

log = structlog.get_logger()

_RETRY_SECONDS = 1.0


class CoreTaskFailed(RuntimeError):
    """Work that a node cannot do without has ended."""


class Tasks:
    def __init__(self) -> None:
        self.failure: CoreTaskFailed | None = None
        """Why the first core task ended."""
        self._blocks: list[asyncio.Timeout] = []
        self._running: dict[asyncio.Task[None], None] = {}
        self._closed = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running[task] = None
        task.add_done_callback(self._done)
        if self._closed:
            task.cancel()
        return task

    def spawn_core(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        """For work that must run until `close`. However it ends before then, that is a `failure`."""
        self.spawn(work).add_done_callback(partial(self._core_done, name))

    def _core_done(self, name: str, task: asyncio.Task[None]) -> None:
        if self._closed or self.failure is not None:
            return
        error = None if task.cancelled() else task.exception()
        why = "ended" if error is None else f"failed: {type(error).__name__}: {error}"
        self.failure = CoreTaskFailed(f"the server stopped, because its {name} {why}")
        self.failure.__cause__ = error
        for block in self._blocks:
            block.reschedule(0)

    @contextlib.asynccontextmanager
    async def until_failure(self) -> AsyncIterator[None]:
        """Cancels its block and raises CoreTaskFailed once a core task has ended."""
        try:
            async with asyncio.timeout(None if self.failure is None else 0) as block:
                self._blocks.append(block)
                try:
                    yield
                finally:
                    self._blocks.remove(block)
        except TimeoutError:
            if self.failure is None:
                raise
        if self.failure is not None:
            raise self.failure

    def _done(self, task: asyncio.Task[None]) -> None:
        del self._running[task]
        if not task.cancelled() and (error := task.exception()):
            log.error("background task failed", exc_info=error)

    async def close(self) -> None:
        self._closed = True
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=0.1)


class Refresher:
    """Runs `refresh` soon after each poke: one run at a time, `pause` apart, and again if the store fails.

    If `every` is set, it also runs that long after the last run. Between runs it costs no task.
    """

    def __init__(self, tasks: Tasks, refresh: Callable[[], Awaitable[None]], *, pause: float) -> None:
        self._tasks = tasks
        self._refresh: Callable[[], Awaitable[None]] | None = refresh
        self._pause = pause
        self.every: float | None = None
        self._wanted = False
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    def poke(self) -> None:
        self._wanted = True
        if self._task is None and self._refresh is not None:
            if self._timer is not None:
                self._timer.cancel()
            self._task = self._tasks.spawn(self._run())

    def stop(self) -> None:
        self._refresh = None  # Its owner can then be freed at once, and need not wait for the collector.
        for pending in (self._task, self._timer):
            if pending is not None:
                pending.cancel()

    async def _run(self) -> None:
        try:
            while self._wanted and self._refresh is not None:
                self._wanted = False
                try:
                    await self._refresh()
                except (StoreError, Refusal):
                    self._wanted = True
                    await asyncio.sleep(_RETRY_SECONDS)
                await asyncio.sleep(self._pause)
        finally:
            self._task = None
            if self.every is not None and self._refresh is not None:
                self._timer = asyncio.get_running_loop().call_later(self.every, self.poke)
