"""The parts that one node has one of, and the tasks that keep them going."""

import asyncio
import contextlib

import structlog

from freecell_server.store import Store, StoreError

from .clock import Clock
from .due import DueWork
from .outages import OutageDetector
from .slicer import Slicer
from .tasks import Tasks
from .wakes import Wakes
from .workers import Workers
from .writer import Writer

logger = structlog.get_logger()

_LAST_WRITES_SECONDS = 1.0
_CHECK_SECONDS_WHEN_WELL, _CHECK_SECONDS_WHEN_NOT = 1.0, 0.25


class Runtime:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.clock = Clock()
        self.tasks = Tasks()
        self.slicer = Slicer()
        self.wakes = Wakes()
        self.writer = Writer(store, self.wakes)
        self.outages = OutageDetector(store, self.clock, self.writer)
        self.due = DueWork(store, self.clock, self.writer, self.tasks)
        self._workers: list[Workers] = []
        self._is_well = True

    def own(self, workers: Workers) -> Workers:
        """End these processes when the node stops."""
        self._workers.append(workers)
        return workers

    @property
    def is_stalled(self) -> bool:
        """Whether the store is failing, so that nothing can be acknowledged."""
        return self.writer.failing is not None or self.outages.failing

    @property
    def is_ready(self) -> bool:
        return self._is_well and not (self.tasks.failure or self.writer.is_refusing or self.is_stalled)

    async def start_writing(self) -> None:
        """Enough for an operator's command. Raises StoreError."""
        await self.outages.set_clock()
        self.tasks.spawn_core("writer", self.writer.run())

    async def start(self) -> None:
        """Raises StoreError."""
        await self.start_writing()
        self.tasks.spawn_core("outage detector", self.outages.run())
        self.tasks.spawn_core("listener for other nodes", self.wakes.follow(self.store, self.writer.id))
        self.tasks.spawn_core("timer of deadlines", self.due.run())
        self.tasks.spawn_core("health check", self._check_health())

    async def stop(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WRITES_SECONDS):
                await self.writer.drain()
        await self.tasks.close()
        for workers in self._workers:
            await workers.close()

    async def _check_health(self) -> None:
        """Look for the faults that fail no commit, such as a node that cannot hear the others."""
        while True:
            await asyncio.sleep(_CHECK_SECONDS_WHEN_WELL if self._is_well else _CHECK_SECONDS_WHEN_NOT)
            problem = await self._find_problem()
            if problem is not None and self._is_well:
                logger.error("this node is not ready", error=problem)
            elif problem is None and not self._is_well:
                logger.info("this node is ready again")
            self._is_well = problem is None

    async def _find_problem(self) -> str | None:
        try:
            await self.store.check()
        except StoreError as error:
            return str(error)
        if not self.outages.is_fresh(self.clock.now()):
            return f"It has not kept up with {self.store.description} for some seconds, so races stand still."
        return None
