"""What a store says at the start about settings that lose data."""

import pytest

from freecell_server.store import StoreError
from tests.support.redis_server import RedisServer

NO_CONFIG = ("--rename-command", "CONFIG", "")
EVICTS = ("--maxmemory-policy", "allkeys-lru")


async def test_store_that_keeps_everything_has_no_warning(store):
    assert await store.warnings() == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (("--appendonly", "no"), ["keeps nothing"]),
        (("--appendonly", "no", "--save", "60 1"), ["keeps only snapshots"]),
        (("--maxmemory-policy", "volatile-ttl"), ["evicts keys when it is full (volatile-ttl)"]),
        (("--appendonly", "no", *EVICTS, *NO_CONFIG), ["has no append-only file", "evicts keys"]),
        (NO_CONFIG, []),
        (("--rename-command", "INFO", ""), ["does not show its settings"]),
    ],
)
async def test_redis_that_can_lose_data_is_named_with_its_setting(opened, settings, expected):
    with RedisServer(*settings) as server:
        warnings = await (await opened(server.url)).warnings()
    for warning, problem in zip(warnings, expected, strict=True):
        assert warning.startswith(f"Redis at {server.url} {problem}")


async def test_redis_that_is_away_is_an_error_and_not_a_warning(opened, own_redis):
    store = await opened(own_redis.url)
    own_redis.kill()
    with pytest.raises(StoreError, match="cannot be reached"):
        await store.warnings()
