"""Rankings, due work, expiry, wake-ups and scans, on both stores."""

import asyncio
import itertools
import math

import pytest

from freecell_server.store import (
    EMPTY,
    PAGE,
    Append,
    Commit,
    Delete,
    Due,
    Entry,
    Expire,
    Item,
    Job,
    Put,
    Rank,
    Ranked,
    Record,
    Schedule,
    Trim,
    Unrank,
)
from tests.server.store.driving import contents, everything, until_clock_passes

HOUR = 3_600_000
KEYS = ("log", "record", "top")
ONE_OF_EACH = (Append("log", b"a"), Put("record", b"a"), Rank("top", "a", 1))


async def members(store, **options) -> str:
    return "".join(ranked.member for ranked in await store.ranking("top", **options))


async def test_ranking_orders_by_score_and_then_by_utf8_bytes(store, writer):
    tied = ["", "10", "9", "Z", "a", "a\0b", "ab", "é", "\uff5e", "🂡"]
    await writer.write(Rank("top", "last", 10), *[Rank("top", name, 2) for name in reversed(tied)])
    await writer.write(Rank("top", "first", -1))
    expected = [Ranked("first", -1), *[Ranked(name, 2) for name in tied], Ranked("last", 10)]
    assert await store.ranking("top") == expected
    assert await store.ranking("top", descending=True) == expected[::-1]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"low": 1, "high": 3}, "bcd"),
        ({"low": 0.5}, "bcde"),
        ({"high": 0}, "a"),
        ({"low": 3, "high": 1}, ""),
        ({"offset": 1, "limit": 2}, "bc"),
        ({"offset": 5}, ""),
        ({"limit": 0}, ""),
        ({"low": 1, "high": 3, "descending": True, "offset": 1, "limit": 5}, "cb"),
    ],
    ids=str,
)
async def test_ranking_is_read_by_inclusive_bounds_and_pages(store, writer, options, expected):
    await writer.write(*[Rank("top", name, score) for score, name in enumerate("abcde")])
    assert await members(store, **options) == expected


async def test_every_page_of_a_ranking_is_a_slice_of_the_whole(store, writer):
    await writer.write(*[Rank("top", name, score // 2) for score, name in enumerate("xabcdefg")])
    await writer.write(Unrank("top", "x"), Rank("top", "a", -1))
    assert await store.count("top") == 7
    for descending, offset, limit in itertools.product((False, True), range(9), (1, 3, 9)):
        page = await members(store, descending=descending, offset=offset, limit=limit)
        assert page == "abcdefg"[:: -1 if descending else 1][offset : offset + limit]


async def test_members_are_counted_below_a_score(store, writer):
    await writer.write(*[Rank("top", name, 2**50 + score // 2) for score, name in enumerate("abcde")])
    assert [await store.count("top", below=2**50 + more) for more in range(4)] == [0, 2, 4, 5]
    assert await store.count("none", below=1) == 0


async def test_scores_come_back_exactly(store, writer):
    scores = [-math.inf, -(2**53), 1e-300, 0.1 + 0.2, 2**33, 1_798_761_600_123, 2**53 - 1, 1e300, math.inf]
    await writer.write(*[Rank("top", str(score), score) for score in scores])
    assert [ranked.score for ranked in await store.ranking("top")] == scores
    for score in scores:
        assert await store.ranking("top", low=score, high=score) == [Ranked(str(score), score)]


async def test_members_are_rescored_removed_trimmed_and_counted(store, writer):
    await writer.write(*[Rank("top", name, 2**50 + score) for score, name in enumerate("abcde")])
    await writer.write(Rank("top", "a", 2**51), Unrank("top", "d"), Unrank("top", "z"), Unrank("none", "a"))
    assert (await members(store), await store.count("top")) == ("bcea", 4)
    await writer.write(Trim("top", 2**50 + 2), Trim("none", 1))
    assert (await members(store), await store.count("top")) == ("cea", 3)


async def test_due_jobs_are_claimed_earliest_first_and_come_back_after_the_hold(store, writer):
    assert await store.claim_due(0, 1, 1) == Due([], None)
    now = 1_798_761_600_123
    times = {"late": now + 1, "c": now, "a": now - 1, "b": now - 2}
    await writer.write(*[Schedule(job, at) for job, at in times.items()])
    assert await store.claim_due(now, 100, 0) == Due([], now - 2)
    assert await store.claim_due(now, 100, 2) == Due(["b", "a"], now)
    assert await store.claim_due(now, 200, 9) == Due(["c"], now + 1)
    assert await store.claim_due(now + 99, 500, 9) == Due(["late"], now + 100)
    assert await store.claim_due(now + 100, 500, 9) == Due(["a", "b"], now + 200)


async def test_schedule_replaces_a_time_or_a_claim_and_none_removes_the_job(store, writer):
    await writer.write(Schedule("job", 10), Schedule("job", 50), Schedule("never there", None))
    assert await store.claim_due(49, 1000, 9) == Due([], 50)
    assert await store.claim_due(50, 1000, 9) == Due(["job"], 1050)
    await writer.write(Schedule("job", 0))
    assert await store.claim_due(60, 1000, 9) == Due(["job"], 1060)
    await writer.write(Schedule("job", None))
    assert await store.claim_due(10**6, 1000, 9) == Due([], None)


async def test_no_job_is_claimed_twice_at_once(store, writer):
    jobs = [f"job{n:02}" for n in range(50)]
    await writer.write(*[Schedule(job, 1) for job in jobs])
    claims = await asyncio.gather(*[store.claim_due(1, 1000, 3) for _ in range(20)])
    assert sorted(job for claim in claims for job in claim.jobs) == jobs


@pytest.mark.parametrize("removal", [Delete, lambda key: Expire(key, 0), lambda key: Expire(key, -5)])
async def test_removal_takes_any_kind_of_key_and_its_expiry(store, writer, removal):
    await writer.write(*ONE_OF_EACH, *[Expire(key, HOUR) for key in KEYS])
    await writer.write(*map(removal, KEYS), removal("never there"))
    assert await everything(store) == {}
    await writer.write(*ONE_OF_EACH)
    assert [item.expires_at for item in (await everything(store)).values()] == [None] * 3
    assert await store.read_log("log") == [Entry(1, b"t", b"a")]


async def test_expired_keys_are_gone_for_readers_guards_and_writers(store, writer):
    await writer.write(*ONE_OF_EACH, Rank("top", "b", 2), *[Expire(key, 20) for key in KEYS])
    await until_clock_passes(store, await store.time() + 20)
    await writer.write(*[Expire(key, HOUR) for key in KEYS])
    assert await store.read_log("log") == await store.ranking("top") == []
    assert (await store.get(["record"]), await store.count("top"), await everything(store)) == ([None], 0, {})
    assert await writer.batch(Commit(list(ONE_OF_EACH), {"log": EMPTY}, {"record": None}, token=b"2")) == [
        None
    ]
    assert await everything(store) == {
        "log": Item("log", [Entry(1, b"2", b"a")], None),
        "record": Item("record", Record(b"2", b"a"), None),
        "top": Item("top", [Ranked("a", 1)], None),
    }


async def test_later_writes_leave_the_expiry_as_it_is(store, writer):
    before = await store.time()
    await writer.write(*ONE_OF_EACH, *[Expire(key, HOUR) for key in KEYS])
    await writer.write(
        Append("log", b"b", keep=1), Put("record", b"b"), Rank("top", "b", 2), Unrank("top", "a")
    )
    items = await everything(store)
    after = await store.time()
    for key in KEYS:
        assert before - 1 <= items[key].expires_at - HOUR <= 2 * after - before + 1


async def test_another_expire_replaces_the_first(store, writer):
    await writer.write(*ONE_OF_EACH, *[Expire(key, ms) for key in KEYS for ms in (20, HOUR)])
    await until_clock_passes(store, await store.time() + 20)
    assert set(await everything(store)) == set(KEYS)
    assert await contents(store, "log") == [b"a"]


async def test_expire_does_not_wait_for_a_key_to_appear(store, writer):
    await writer.write(*[Expire(key, HOUR) for key in KEYS], *ONE_OF_EACH)
    assert [item.expires_at for item in (await everything(store)).values()] == [None] * 3


@pytest.mark.parametrize("emptying", [Unrank("top", "a"), Trim("top", 2)], ids=repr)
async def test_emptied_ranking_ceases_to_exist_and_loses_its_expiry(store, writer, emptying):
    await writer.write(Rank("top", "a", 1), Expire("top", HOUR), emptying)
    assert await everything(store) == {}
    await writer.write(Rank("top", "b", 1))
    assert await everything(store) == {"top": Item("top", [Ranked("b", 1)], None)}


async def test_closing_the_store_ends_its_wakeups(store):
    wakeups = store.wakeups("listener")
    assert await anext(wakeups) is None
    waiting = asyncio.ensure_future(anext(wakeups, "ended"))
    await store.count("top")
    await store.close()
    assert await waiting == "ended"


async def test_scan_gives_everything_whole_however_much_there_is(store, writer):
    many = range(1, 2 * PAGE + 2)
    await writer.write(
        *[write for n in many for write in (Append("log:x", b"%d" % n, keep=2 * PAGE), Rank("", str(n), n))],
        *[write for n in many for write in (Put(f"record{n}", b"x"), Schedule(f"job{n}", n))],
        *[Put(key, b"x") for key in ("due", "format", "writer:writer")],
    )
    assert await everything(store) == {
        "log:x": Item("log:x", [Entry(n, b"t", b"%d" % n) for n in many[1:]], None),
        "": Item("", [Ranked(str(n), n) for n in many], None),
        **{f"record{n}": Item(f"record{n}", Record(b"t", b"x"), None) for n in many},
        **{f"job{n}": Job(f"job{n}", n) for n in many},
        **{key: Item(key, Record(b"t", b"x"), None) for key in ("due", "format", "writer:writer")},
    }
    assert len(await store.ranking("")) == len(await store.read_log("log:x")) == PAGE


async def test_record_keys_names_every_record_with_a_prefix_and_nothing_else(store, writer):
    wanted = {f"p*:{number}" for number in range(PAGE + 20)}
    others = [Put("p*", b""), Put("px:1", b""), Append("p*:log", b""), Rank("p*:ranking", "a", 1)]
    await writer.write(*(Put(key, b"") for key in wanted), *others)
    found, cursor = await store.record_keys("p*:", "")
    while cursor:
        more, cursor = await store.record_keys("p*:", cursor)
        found += more
    assert set(found) == wanted
