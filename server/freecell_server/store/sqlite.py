"""The embedded store: one SQLite file, worked by one thread so that the event loop never waits on a disk."""

import asyncio
import math
import sqlite3
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from . import sqlite_file
from .contract import PATIENCE_S, check_batch
from .interface import PAGE, Commit, Conflict, Due, Entry, Item, Job, Ranked, Record, StoreError
from .sqlite_snapshot import Snapshot
from .sqlite_tables import ERA, Tables, clock

T = TypeVar("T")

_UPKEEP_S = 1.0
_REST_S = 0.005


class SqliteStore:
    """Implements Store. One of these at a time has a data folder."""

    def __init__(self, path: Path, thread: ThreadPoolExecutor, tables: Tables) -> None:
        self._path = path
        self._thread = thread
        self._tables = tables
        self._snapshots: list[Snapshot] = []
        """Touched only on the thread."""
        self._closed = asyncio.Event()
        self._upkeep = asyncio.create_task(self._keep_up(), name="store upkeep")
        self._damage: StoreError | None = None
        self._inspection = asyncio.create_task(self._inspect(), name="store inspection")

    @classmethod
    async def open(cls, data_dir: Path) -> Self:
        path = sqlite_file.locate(data_dir)
        thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="store")
        opening = thread.submit(lambda: Tables(sqlite_file.connect(path)))
        try:
            return cls(path, thread, await asyncio.wrap_future(opening))
        except BaseException as error:
            thread.submit(lambda: opening.result().close())  # A cancelled open must not keep the lock.
            thread.shutdown(wait=False)
            if isinstance(error, sqlite3.Error | OSError):
                raise sqlite_file.explain(error, path) from error
            raise

    @property
    def description(self) -> str:
        return f"embedded SQLite at {self._path}"

    @property
    def era(self) -> int:
        return ERA

    async def warnings(self) -> list[str]:
        return []

    async def format(self) -> int:
        return await self._run(lambda: self._tables.format)

    async def upgrade(self) -> None:
        await self._run(self._tables.upgrade)

    async def check(self) -> None:
        if not await self._run(self._path.exists):
            raise StoreError(
                f"The store in {self._path} has been deleted or moved, so a restart would not find it."
            )
        if self._damage is not None:
            raise StoreError(str(self._damage))
        if self._upkeep.done():
            self._upkeep.result()  # Only a bug ends it, and is raised here.

    async def time(self) -> int:
        self._check_open()
        return clock()

    async def commit(self, writer: str, number: int, commits: Sequence[Commit]) -> list[Conflict | None]:
        check_batch(commits)
        return await self._run(lambda: self._commit(writer, number, commits))

    async def read_log(self, key: str, start: int = 1, limit: int = PAGE) -> list[Entry]:
        return await self._run(lambda: self._tables.read_log(key, start, max(limit, 0)))

    async def get(self, keys: Sequence[str]) -> list[Record | None]:
        if not keys:
            return []
        return await self._run(lambda: self._tables.get(keys))

    async def record_keys(self, prefix: str, cursor: str) -> tuple[list[str], str]:
        keys = await self._run(lambda: self._tables.record_keys(prefix, cursor))
        return keys, keys[-1] if keys else ""

    async def ranking(
        self,
        key: str,
        *,
        low: float | None = None,
        high: float | None = None,
        descending: bool = False,
        offset: int = 0,
        limit: int = PAGE,
    ) -> list[Ranked]:
        bounds = (-math.inf if low is None else float(low), math.inf if high is None else float(high))
        return await self._run(lambda: self._tables.ranking(key, *bounds, descending, offset, max(limit, 0)))

    async def count(self, key: str, *, below: float | None = None) -> int:
        return await self._run(lambda: self._tables.count(key, below))

    async def claim_due(self, now: int, hold_ms: int, limit: int) -> Due:
        return await self._run(lambda: self._tables.claim_due(now, hold_ms, max(limit, 0)))

    async def wakeups(self, writer: str) -> AsyncIterator[list[str] | None]:
        """Only one node can have the file, so there is nobody else to hear from."""
        yield None
        await self._closed.wait()

    async def scan(self) -> AsyncGenerator[Item | Job, None]:
        snapshot = Snapshot(self._tables)
        try:
            for job in await self._run(partial(self._begin, snapshot)):
                yield job
            while items := await self._run(snapshot.next_items):
                for item in items:
                    yield item
        finally:
            snapshot.is_over = True

    def _begin(self, snapshot: Snapshot) -> list[Job]:
        self._snapshots.append(snapshot)
        return self._tables.jobs()

    def _commit(self, writer: str, number: int, commits: Sequence[Commit]) -> list[Conflict | None]:
        self._snapshots = [snapshot for snapshot in self._snapshots if not snapshot.is_over]
        for snapshot in self._snapshots:
            snapshot.preserve(commits)
        return self._tables.commit(writer, number, commits)

    async def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        self._upkeep.cancel()
        self._inspection.cancel()
        closing = asyncio.wrap_future(self._thread.submit(self._tables.close))
        self._thread.shutdown(wait=False)
        await self._outcome(asyncio.shield(closing))

    async def _keep_up(self) -> None:
        while True:
            await asyncio.sleep(_UPKEEP_S)
            # Commits report a failing disk. Each step is a call of its own, so that they get in between.
            with suppress(StoreError):
                await self._run(self._tables.checkpoint)
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(_UPKEEP_S):
                    while await self._run(self._tables.sweep):
                        pass

    async def _inspect(self) -> None:
        """Each step is a call of its own, with a rest after it, so that commits get in between."""
        steps = self._tables.inspection()
        with suppress(StoreError, OSError):  # The disk is failing, which commits report.
            if not await self._run(partial(sqlite_file.is_checked_at_start, self._path)):
                while await self._run(partial(self._inspect_some, steps)):  # noqa: ASYNC110
                    await asyncio.sleep(_REST_S)

    def _inspect_some(self, steps: Iterator[bool]) -> bool:
        try:
            return next(steps, False)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF != sqlite3.SQLITE_CORRUPT:
                raise
            self._damage = sqlite_file.found_damaged(error, self._path)
            return False

    def _check_open(self) -> None:
        if self._closed.is_set():
            raise StoreError(f"The store in {self._path} is closed.")

    async def _run(self, work: Callable[[], T]) -> T:
        self._check_open()
        return await self._outcome(asyncio.wrap_future(self._thread.submit(work)))

    async def _outcome(self, work: asyncio.Future[T]) -> T:
        try:
            async with asyncio.timeout(PATIENCE_S):
                return await work
        except TimeoutError:
            message = (
                f"The store in {self._path} did not answer within {PATIENCE_S:g} seconds. Check its disk."
            )
            raise StoreError(message) from None
        except sqlite3.Error as error:
            raise sqlite_file.explain(error, self._path) from error
