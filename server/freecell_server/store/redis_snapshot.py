"""Reading all of a Redis store as it stood at one instant, while servers write. snapshot.lua says how."""

import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import suppress
from typing import Any

from .interface import PAGE, Item, Job, Record, StoreError
from .redis_fitness import pattern
from .redis_pool import Argument, Pool, Script, entries, members

_SNAPSHOT = Script("reading.lua", "snapshot.lua")
_LEASE_S = 30
"""How long a snapshot outlives a reader that has died."""
_KEYS_PER_CALL = 16
_KINDS = (b"log:", b"record:", b"ranking:")


async def names_from(pool: Pool, start: str) -> AsyncIterator[list[bytes]]:
    """The keys that begin so, some at a time."""
    cursor = None
    while cursor != b"0":
        cursor, names = await pool.call("SCAN", cursor or 0, "MATCH", pattern(start), "COUNT", PAGE)
        yield names


class Snapshot:
    def __init__(self, pool: Pool, prefix: str) -> None:
        self._pool = pool
        self._prefix = prefix
        self._id = secrets.token_hex(8)
        self._seen: set[bytes] = set()

    async def scan(self) -> AsyncGenerator[Item | Job, None]:
        due = await self._run("begin")
        if due is None:
            raise StoreError(
                f"{self._pool.description} is being read by another backup. "
                f"Wait for it to end or, if it was killed, for {_LEASE_S} seconds."
            )
        try:
            skip = len(self._prefix.encode())
            async for names in names_from(self._pool, self._prefix):
                async for item in self._items(name[skip:] for name in names):
                    yield item
            # Among these are the keys that were deleted before SCAN came to them.
            async for item in self._items(await self._step("changed")):
                yield item
        finally:
            with suppress(StoreError):  # The lease ends it otherwise.
                await self._run("end")
        for job, at in members(due):
            yield Job(job, int(at))

    async def _items(self, names: Iterable[bytes]) -> AsyncIterator[Item]:
        # SCAN may name a key twice.
        new = list({name for name in names if name.startswith(_KINDS)} - self._seen)
        self._seen.update(new)
        # With nothing new there is still one call, which renews the lease.
        for start in range(0, max(len(new), 1), _KEYS_PER_CALL):
            some = new[start : start + _KEYS_PER_CALL]
            for name, (expiry, rows) in zip(some, await self._step("read", PAGE, 1, *some), strict=True):
                if rows and (item := await self._item(name, rows, None if expiry == -1 else expiry)):
                    yield item

    async def _item(self, name: bytes, rows: list[Any], expires_at: int | None) -> Item | None:
        kind, _, key = name.decode(errors="replace").partition(":")
        if kind == "record":
            return Item(key, Record(*rows), expires_at)
        if kind == "ranking":
            return Item(key, members(rows), expires_at)
        log = entries(rows)
        while len(rows) == PAGE:
            [(expiry, rows)] = await self._step("read", PAGE, log[-1].position + 1, name)
            if expiry == -2:  # It expired between two pages.
                return None
            log += entries(rows)
        return Item(key, log, expires_at)

    async def _step(self, *arguments: Argument) -> Any:
        if (reply := await self._run(*arguments)) is None:
            raise StoreError(f"{self._pool.description} dropped the snapshot that was being read. Try again.")
        return reply

    async def _run(self, *arguments: Argument) -> Any:
        return await self._pool.run(_SNAPSHOT, [], self._prefix, self._id, _LEASE_S * 1000, *arguments)
