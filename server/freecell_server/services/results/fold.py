"""The job that follows the results log. It is safe on several nodes at once.

Every commit here rewrites the cursor and is guarded by its version, so of two that overlap one is refused.
"""

from collections.abc import Awaitable, Callable
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from ...runtime.hosted import Host
from ...store import EMPTY, PAGE, Commit, Head, Put, Schedule
from ..players import Players
from . import ratings, records
from .batch import Batch
from .entries import JOB, LOG, Outcome, Overruled, Result, decode_entry, outcome_key, topic

_CURSOR = "results:cursor"
_MOST_ENTRIES, _MOST_KEYS = 50, 1000
"""For one commit, which holds up the others in its batch."""

_Entry: TypeAlias = tuple[int, Result | Overruled]


class _Cursor(msgspec.Struct):
    folded: int = 0
    cleared: int | None = None
    """During a rebuild, how far along the log what was folded from it has been deleted."""


class Fold:
    def __init__(self, host: Host, players: Players) -> None:
        self._host = host
        self._store = host.store
        self._players = players

    async def run(self, _: str = "") -> None:
        """Bring everything up to the end of the log."""
        head, rated_again = EMPTY, False
        while True:
            cursor, commit = await self._begin()
            head = await self._end(max(head.position, cursor.folded))
            batch, is_behind = Batch(self._store), head.position > cursor.folded
            again = await self._store.ranking(ratings.TO_RATE_AGAIN, limit=1)
            # New results and a ruling's consequences take turns, so that neither waits for all of the other.
            rated_again = bool(again) and not (rated_again and is_behind)
            if cursor.cleared is not None:
                await self._clear(batch, cursor)
            elif rated_again:
                await self._rate_again(batch, commit, again[0].member)
            elif is_behind:
                await self._fold(batch, commit, cursor, head)
            else:
                commit.writes.append(Schedule(JOB, None))
                commit.heads[LOG] = head
                if await self._host.writer.commit(commit):
                    return
                continue
            # The log is a guard too, or a result that the store has just lost could be folded. It is guarded
            # where it ends now, since `head` would refuse the work whenever a race had ended during it.
            if (end := await self._end_through(head)) is not None:
                commit.heads[LOG] = end
                await self._finish(batch, commit, cursor)

    async def rebuild(self) -> int:
        """Delete all that was folded, and fold it again. Gives the log's length."""

        async def start(_: Batch, cursor: _Cursor) -> None:
            cursor.cleared = 0

        await self._change(start, Schedule(JOB, self._host.clock.now()))
        await self.run()
        return (await self._begin())[0].folded

    async def relist(self, player: str, *, listed: bool) -> None:
        """Put a rated player on the leaderboard; or take one off it, and stop offering their ghost."""

        async def change(batch: Batch, _: _Cursor) -> None:
            await ratings.relist(batch, player, listed=listed)
            if not listed:
                batch.rank(records.GHOSTS, player, None)

        await self._change(change)

    async def forget(self, player: str) -> None:
        """Take a player out of every list. Their rating stays, nameless, since their rivals' rest on it."""
        while await self._change(lambda batch, _: records.forget_some(batch, player, _MOST_ENTRIES)):
            pass
        await self.relist(player, listed=False)

    async def _change(self, work: Callable[[Batch, _Cursor], Awaitable[object]], *also: Schedule) -> object:
        while True:
            (cursor, commit), batch = await self._begin(), Batch(self._store)
            said = await work(batch, cursor)
            commit.writes += also
            if await self._finish(batch, commit, cursor):
                return said

    async def _begin(self) -> tuple[_Cursor, Commit]:
        [found] = await self._store.get([_CURSOR])
        cursor = msgspec.msgpack.decode(found.value, type=_Cursor) if found else _Cursor()
        return cursor, Commit(versions={_CURSOR: found.version if found else None})

    async def _finish(self, batch: Batch, commit: Commit, cursor: _Cursor) -> bool:
        commit.writes += [*batch.writes, Put(_CURSOR, msgspec.msgpack.encode(cursor))]
        return await self._host.writer.commit(commit)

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

    async def _page(self, after: int, last: int) -> list[_Entry]:
        page: list[_Entry] = []
        keys = 0
        for entry in await self._store.read_log(LOG, after + 1, min(_MOST_ENTRIES, last - after)):
            page.append((entry.position, said := decode_entry(entry.data)))
            if isinstance(said, Result):
                keys += sum(1 for _ in (*records.keys_written(said), *ratings.keys_written(said)))
            if keys > _MOST_KEYS:
                break
        return page

    async def _fold(self, batch: Batch, commit: Commit, cursor: _Cursor, head: Head) -> None:
        page = await self._page(cursor.folded, head.position)
        results = [said for _, said in page if isinstance(said, Result)]
        await batch.load(
            key
            for result in results
            for key in (outcome_key(result.race), *records.keys_read(result), *ratings.keys_read(result))
        )
        outcomes = await batch.get_all([outcome_key(said.race) for _, said in page], Outcome)
        results += [outcome.result for outcome in outcomes if outcome and outcome.result]
        erased, banned = await self._players.unwelcome(
            {each for result in results for each in result.players}
        )
        for cursor.folded, said in page:
            old = await batch.get(outcome_key(said.race), Outcome) or Outcome()
            if isinstance(said, Overruled):
                new = replace(old, overruled=said)
            else:
                new = replace(old, result=said, position=cursor.folded)
            batch.put(outcome_key(said.race), new)
            await records.count(batch, old, erased, -1)
            await records.count(batch, new, erased, 1)
            if new.result is not None and new.result.unrated is None:
                if old.result is None:
                    await ratings.rate(batch, new, erased | banned)
                    commit.wakes.append(topic(said.race))
                else:
                    batch.rank(ratings.TO_RATE_AGAIN, said.race, new.position)
            if isinstance(said, Result):
                await records.offer_ghosts(batch, new, erased | banned)

    async def _rate_again(self, batch: Batch, commit: Commit, race: str) -> None:
        batch.rank(ratings.TO_RATE_AGAIN, race, None)
        if (outcome := await batch.get(outcome_key(race), Outcome)) and outcome.result:
            erased, banned = await self._players.unwelcome(outcome.result.players)
            await ratings.rate(batch, outcome, erased | banned)
            commit.wakes.append(topic(race))

    async def _clear(self, batch: Batch, cursor: _Cursor) -> None:
        page = await self._page(cursor.cleared or 0, cursor.folded)
        for _, said in page:
            batch.delete(outcome_key(said.race))
            if isinstance(said, Result):
                batch.delete(*records.keys_written(said), *ratings.keys_written(said))
        cursor.folded, cursor.cleared = (cursor.folded, page[-1][0]) if page else (0, None)
