"""The job that feeds the results log to each fold. It is safe on several nodes at once.

A fold is something that is worked out from the log, entry by entry. Each has its own cursor, so a new one
catches up from the start while the others stay in use. Those that are level move on in the same commit. Every
commit here rewrites the cursors and is guarded by their version, so of two that overlap one is refused.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeAlias

import msgspec

from freecell_server.runtime.core import Runtime
from freecell_server.store import EMPTY, PAGE, Commit, Head, Put, Schedule

from .batch import Batch
from .entries import JOB, LOG, LogEntry, Result, decode_entry

_CURSORS = "results:cursor"
_MOST_ENTRIES, _MOST_KEYS = 50, 1000
"""For one commit, which holds up the others in its batch."""


class Fold(ABC):
    name: str
    """Its cursor is stored under this."""
    backlog: str | None = None
    """A ranking in which it keeps work for later. `apply_backlog` is given each member, the lowest first."""

    @abstractmethod
    def keys_read(self, result: Result) -> Iterable[str]:
        """These records are fetched for a whole page at once."""

    @abstractmethod
    def keys_written(self, result: Result) -> Iterable[str]:
        """A rebuild deletes these."""

    @abstractmethod
    async def apply(self, batch: Batch, position: int, entry: LogEntry) -> None: ...

    async def apply_backlog(self, batch: Batch, member: str) -> None:
        raise NotImplementedError


class _Cursors(msgspec.Struct):
    folded: int = 0
    """The furthest that any fold has come."""
    cleared: int | None = None
    """During a rebuild, how far along the log what was folded from it has been deleted."""
    by_fold: dict[str, int] = {}

    def __post_init__(self) -> None:
        # Stored format 1 had these two, and one cursor for both.
        self.by_fold = {"records": self.folded, "ratings": self.folded} | self.by_fold


_Step: TypeAlias = Callable[[Batch, _Cursors], Awaitable[object]]


class Folds:
    def __init__(self, runtime: Runtime) -> None:
        self.registered: list[Fold] = []
        """Each is given an entry after those before it."""
        self._runtime = runtime
        self._store = runtime.store
        self._known_end = EMPTY
        runtime.due.handle(JOB, self.run)

    async def wake_if_behind(self) -> None:
        cursors, _ = await self._begin()
        if any(cursors.by_fold.get(fold.name, 0) < cursors.folded for fold in self.registered):
            self._runtime.writer.post(Commit([Schedule(JOB, self._runtime.clock.now())]))

    async def run(self, _: str = "") -> None:
        """Bring every fold up to the end of the log. Steps take turns, so none waits for all of another."""
        for turn in itertools.count():
            if await self._step(turn):
                return

    async def _step(self, turn: int) -> bool:
        """Whether there was nothing left to do."""
        cursors, commit = await self._begin()
        self._known_end = head = await self._end(max(self._known_end.position, cursors.folded))
        if not (steps := await self._steps(cursors, head.position)):
            return await self._runtime.writer.commit(
                Commit([Schedule(JOB, None)], {LOG: head}, commit.versions)
            )
        await steps[turn % len(steps)](batch := Batch(self._store, commit.versions), cursors)
        # It may have read another commit's writes, which the guard lets through if the store loses them.
        if batch.is_overtaken:
            return False
        # The log is a guard too, or a result that the store has just lost could be folded. It is
        # guarded where it ends now: `head` would refuse the work whenever a race had ended during it.
        if (end := await self._end_through(head)) is not None:
            commit.heads[LOG] = end
            await self._finish(batch, commit, cursors)
        return False

    async def folded(self) -> int:
        """How far along the log each race's Outcome is known."""
        cursors, _ = await self._begin()
        return 0 if cursors.cleared is not None else cursors.by_fold["records"]

    async def catch_up(self) -> None:
        """Fold the results that there are now, unless that is done. Later ones do not hold it up."""
        end = await self._end((await self._begin())[0].folded)
        for turn in itertools.count():
            cursors, _ = await self._begin()
            if (cursors.cleared is None and cursors.folded >= end.position) or await self._step(turn):
                return

    async def rebuild(self) -> int:
        """Delete all that was folded, and fold it again. Gives the log's length."""

        async def start(_: Batch, cursors: _Cursors) -> None:
            cursors.cleared = 0

        await self.change(start, Schedule(JOB, self._runtime.clock.now()))
        await self.run()
        return (await self._begin())[0].folded

    async def change(self, work: _Step, *also: Schedule) -> object:
        """Change what was folded, without racing the job. Gives what `work` gives."""
        while True:
            (cursors, commit), batch = await self._begin(), Batch(self._store)
            said = await work(batch, cursors)
            commit.writes += also
            if await self._finish(batch, commit, cursors):
                return said

    async def _steps(self, cursors: _Cursors, end: int) -> list[_Step]:
        if cursors.cleared is not None:
            return [self._clear]
        stops = sorted({end, *(min(end, cursors.by_fold.get(fold.name, 0)) for fold in self.registered)})
        steps: list[_Step] = [partial(self._advance, *span) for span in itertools.pairwise(stops)]
        for fold in self.registered:
            for member, _ in await self._store.ranking(fold.backlog, limit=1) if fold.backlog else ():
                steps.append(partial(_apply_backlog, fold, member))
        return steps

    async def _begin(self) -> tuple[_Cursors, Commit]:
        [found] = await self._store.get([_CURSORS])
        cursors = msgspec.msgpack.decode(found.value, type=_Cursors) if found else _Cursors()
        return cursors, Commit(versions={_CURSORS: found.version if found else None})

    async def _finish(self, batch: Batch, commit: Commit, cursors: _Cursors) -> bool:
        commit.writes += [*batch.writes, Put(_CURSORS, msgspec.msgpack.encode(cursors))]
        commit.wakes += batch.wakes
        return await self._runtime.writer.commit(commit)

    async def _end(self, start: int) -> Head:
        """Where the log ends. It is looked for from `start`, unless the store has lost that."""
        while len(entries := await self._store.read_log(LOG, max(1, start))) == PAGE:
            start = entries[-1].position
        if entries:
            return Head(entries[-1].position, entries[-1].token)
        return await self._end(start // 2) if start > 1 else EMPTY

    async def _end_through(self, head: Head) -> Head | None:
        """Where the log ends, within a page, or None if it has lost `head`. One read tells both."""
        entries = await self._store.read_log(LOG, max(1, head.position))
        heads = [Head(entry.position, entry.token) for entry in entries] or [EMPTY]
        return heads[-1] if head in (EMPTY, heads[0]) else None

    async def _page(self, folds: list[Fold], after: int, last: int) -> dict[int, LogEntry]:
        """By position."""
        page, keys = {}, 0
        for stored in await self._store.read_log(LOG, after + 1, min(_MOST_ENTRIES, last - after)):
            page[stored.position] = entry = decode_entry(stored.data)
            if isinstance(entry, Result):
                keys += sum(1 for fold in folds for _ in fold.keys_written(entry))
            if keys > _MOST_KEYS:
                break
        return page

    async def _advance(self, after: int, last: int, batch: Batch, cursors: _Cursors) -> None:
        folds = [fold for fold in self.registered if cursors.by_fold.get(fold.name, 0) == after]
        page = await self._page(folds, after, last)
        results = [entry for entry in page.values() if isinstance(entry, Result)]
        await batch.load(key for result in results for fold in folds for key in fold.keys_read(result))
        for position, entry in page.items():
            for fold in folds:
                await fold.apply(batch, position, entry)
        reached = max(page, default=after)
        cursors.by_fold |= {fold.name: reached for fold in folds}
        cursors.folded = max(cursors.folded, reached)

    async def _clear(self, batch: Batch, cursors: _Cursors) -> None:
        page = await self._page(self.registered, cursors.cleared or 0, cursors.folded)
        for entry in page.values():
            if isinstance(entry, Result):
                batch.delete(*(key for fold in self.registered for key in fold.keys_written(entry)))
        cursors.cleared = max(page, default=None)
        if not page:
            cursors.folded, cursors.by_fold = 0, {}


async def _apply_backlog(fold: Fold, member: str, batch: Batch, _: _Cursors) -> None:
    batch.rank(fold.backlog or "", member, None)
    await fold.apply_backlog(batch, member)
