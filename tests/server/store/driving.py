"""Short ways for a test to write to a store and to wait on it."""

import asyncio
from collections.abc import Awaitable, Callable

from freecell_server.store import Commit, Conflict, Store, Write


class Writer:
    """Numbers its batches, as a node's writer does."""

    def __init__(self, store: Store, name: str = "writer") -> None:
        self.store = store
        self.name = name
        self.number = 0

    async def batch(self, *commits: Commit) -> list[Conflict | None]:
        self.number += 1
        return await self.store.commit(self.name, self.number, commits)

    async def write(self, *writes: Write, token: bytes = b"t") -> None:
        assert await self.batch(Commit(list(writes), token=token)) == [None]

    async def wake(self, *topics: str) -> None:
        assert await self.batch(Commit(wakes=list(topics))) == [None]


async def until(condition: Callable[[], Awaitable[object]]) -> None:
    async with asyncio.timeout(30):
        while not await condition():  # noqa: ASYNC110 - A store has no event to wait on.
            await asyncio.sleep(0.01)


async def until_clock_passes(store: Store, moment: int) -> None:
    async def passed() -> bool:
        return await store.time() > moment

    await until(passed)


async def contents(store: Store, key: str) -> list[bytes]:
    return [entry.data for entry in await store.read_log(key)]


async def everything(store: Store) -> dict:
    """All that a scan gives, by key or job."""
    found = [thing async for thing in store.scan()]
    by_name = {thing[0]: thing for thing in found}
    assert len(by_name) == len(found)
    return by_name
