"""A scan shows one instant, whatever is written while it runs."""

from contextlib import aclosing

import pytest

from freecell_server.store import PAGE, Append, Delete, Expire, Put, Rank, Schedule, StoreError, Unrank
from tests.server.store.driving import Writer, everything

KEYS = range(PAGE)


async def fill(store):
    for n in KEYS:
        writes = [Append(f"log{n}", b"a"), Put(f"record{n}", b"a"), Rank(f"top{n}", "a", 1)]
        await Writer(store, f"writer{n}").write(*writes, Schedule(f"job{n}", n))
    await Writer(store, "long").write(*[Append("long", b"a")] * (2 * PAGE + 1))
    return store


@pytest.fixture
async def on_redis(opened, own_redis):
    return await fill(await opened(own_redis.url))


@pytest.mark.parametrize("read_first", [1, PAGE + 100])
async def test_nothing_written_during_a_scan_shows_in_it(store, writer, read_first):
    before = await everything(await fill(store))
    async with aclosing(store.scan()) as scan:
        seen = [await anext(scan) for _ in range(read_first)]
        for _ in range(2):
            writes = [Append("long", b"b", keep=3)]
            for n in KEYS:
                writes += [Append(f"log{n}", b"b"), Put(f"new{n}", b""), Schedule(f"job{n}", None)]
                writes += (
                    [Delete(f"record{n}"), Unrank(f"top{n}", "a")] if n % 2 else [Put(f"record{n}", b"b")]
                )
                writes += [Expire(f"log{n}", 600_000)]
            await writer.write(*writes)
        seen += [thing async for thing in scan]
    assert sorted(seen, key=lambda thing: thing[0]) == [before[name] for name in sorted(before)]
    assert len((await everything(store))["log0"].content) == 3


async def test_a_second_scan_waits_its_turn_and_an_abandoned_one_leaves_only_what_expires(
    on_redis, own_redis
):
    async with aclosing(on_redis.scan()) as scan:
        await anext(scan)
        with pytest.raises(StoreError, match="another backup"):
            await everything(on_redis)
        await Writer(on_redis).write(Append("long", b"b"))
        assert all(own_redis.tell("PTTL", f"freecell:{name}") > 0 for name in ("snapshot", "was:log:long"))
    assert own_redis.tell("KEYS", "freecell:was:*") == own_redis.tell("KEYS", "freecell:snapshot") == []
    assert "long" in await everything(on_redis)


@pytest.mark.parametrize("mishap", [("DEL", "freecell:snapshot"), ("ACL", "SETUSER", "default", "-copy")])
async def test_a_scan_that_loses_its_snapshot_fails_and_commits_go_on(on_redis, own_redis, mishap):
    async with aclosing(on_redis.scan()) as scan:
        await anext(scan)
        own_redis.tell(*mishap)
        await Writer(on_redis).write(*[Append(f"log{n}", b"b") for n in KEYS])
        with pytest.raises(StoreError, match="dropped the snapshot"):
            _ = [thing async for thing in scan]
