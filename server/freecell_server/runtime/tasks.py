"""Background work that is never lost sight of: failures are logged, and shutdown ends it all."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import structlog

from freecell_protocol.errors import Refusal

from ..store import StoreError

log = structlog.get_logger()


class Tasks:
    def __init__(self) -> None:
        self._running: dict[asyncio.Task[None], None] = {}
        self._closed = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running[task] = None
        task.add_done_callback(self._done)
        if self._closed:
            task.cancel()
        return task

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

    With `every`, it also runs that long after the last run. Between runs it costs no task.
    """

    RETRY = 1.0

    def __init__(
        self,
        tasks: Tasks,
        refresh: Callable[[], Awaitable[None]],
        *,
        pause: float,
        every: float | None = None,
    ) -> None:
        self._tasks = tasks
        self._refresh = refresh
        self._pause = pause
        self.every = every
        self._wanted = False
        self._stopped = False
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    def poke(self) -> None:
        self._wanted = True
        if self._task is None and not self._stopped:
            if self._timer is not None:
                self._timer.cancel()
            self._task = self._tasks.spawn(self._run())

    def stop(self) -> None:
        self._stopped = True
        for pending in (self._task, self._timer):
            if pending is not None:
                pending.cancel()

    async def _run(self) -> None:
        try:
            while self._wanted and not self._stopped:
                self._wanted = False
                try:
                    await self._refresh()
                except (StoreError, Refusal):
                    self._wanted = True
                    await asyncio.sleep(self.RETRY)
                await asyncio.sleep(self._pause)
        finally:
            self._task = None
            if self.every is not None and not self._stopped:
                self._timer = asyncio.get_running_loop().call_later(self.every, self.poke)
