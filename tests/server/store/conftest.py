from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack

import pytest

from freecell_server.store import Store, open_store
from tests.server.store.driving import Writer
from tests.support.redis_server import RedisServer


@pytest.fixture
async def opened(tmp_path):
    """Opens stores, and closes them when the test ends."""
    async with AsyncExitStack() as stack:

        async def open_one(redis_url=None, data_dir=tmp_path / "data", **options) -> Store:
            store = await open_store(redis_url=redis_url, data_dir=data_dir, **options)
            stack.push_async_callback(store.close)
            return store

        yield open_one


@pytest.fixture
async def store(store_options) -> AsyncIterator[Store]:
    store = await open_store(**store_options)
    yield store
    await store.close()


@pytest.fixture
def writer(store: Store) -> Writer:
    return Writer(store)


@pytest.fixture
def own_redis() -> Iterator[RedisServer]:
    """A Redis that the test may break."""
    with RedisServer() as server:
        yield server
