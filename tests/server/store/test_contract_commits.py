"""Logs, records, guards and batches, on both stores."""

import asyncio
import math
import time

import pytest

from freecell_server.store import (
    EMPTY,
    PAGE,
    Append,
    Commit,
    Conflict,
    Delete,
    Entry,
    Expire,
    Head,
    Put,
    Rank,
    Record,
    Schedule,
    Squash,
    StoreError,
    Trim,
)
from tests.server.store.driving import Writer, contents, everything

EVERY_BYTE = bytes(range(256))


async def test_new_store_is_empty(store):
    assert await store.read_log("log") == []
    assert await store.get(["record"]) == [None]
    assert await store.get([]) == []
    assert await store.ranking("ranking") == []
    assert await store.count("ranking") == 0
    assert await everything(store) == {}


async def test_description_says_what_and_where(store, store_options):
    assert (store_options["redis_url"] or str(store_options["data_dir"])) in store.description
    assert ("Redis" if store_options["redis_url"] else "SQLite") in store.description


async def test_clock_is_in_milliseconds_since_1970(store):
    before = time.time_ns() // 10**6
    now = await store.time()
    assert before <= now <= time.time_ns() // 10**6
    assert type(now) is int


async def test_positions_count_from_one_and_entries_carry_their_commits_token(store, writer):
    await writer.write(Append("log", b"a"), Append("other", b"x"), Append("log", b"b"), token=b"1")
    await writer.write(Append("log", b"c"), token=b"2")
    assert await store.read_log("log") == [Entry(1, b"1", b"a"), Entry(2, b"1", b"b"), Entry(3, b"2", b"c")]
    assert await store.read_log("other") == [Entry(1, b"1", b"x")]


@pytest.mark.parametrize(
    ("start", "limit", "positions"),
    [(0, 2, [1, 2]), (9, 3, [9, 10, 11]), (12, 5, [12]), (13, 5, []), (1, 0, []), (2**40, 1, [])],
)
async def test_log_is_read_from_a_position_oldest_first(store, writer, start, limit, positions):
    await writer.write(*[Append("log", b"x")] * 12)
    assert [entry.position for entry in await store.read_log("log", start, limit)] == positions


async def test_keep_drops_the_oldest_entries_and_positions_go_on(store, writer):
    await writer.write(*[Append("chat", b"%d" % n, keep=3) for n in range(1, 301)])
    assert await writer.batch(Commit([Append("chat", b"301", keep=2)], {"chat": Head(300, b"t")})) == [None]
    assert await store.read_log("chat") == [Entry(300, b"t", b"300"), Entry(301, b"", b"301")]


async def test_squash_leaves_one_entry_with_the_same_head_and_the_log_goes_on(store, writer):
    await writer.write(Append("log", b"a"), Append("log", b"b"), token=b"1")
    await writer.write(Squash("log", b"ab"), Squash("nothing", b"x"), token=b"2")
    assert await writer.batch(Commit([Append("log", b"c")], {"log": Head(2, b"1")}, token=b"3")) == [None]
    assert await store.read_log("log") == [Entry(2, b"1", b"ab"), Entry(3, b"3", b"c")]
    assert await store.read_log("nothing") == []


async def test_squashed_log_can_be_given_an_expiry_and_be_deleted_and_begun_again(store, writer):
    await writer.write(Append("log", b"a"), Append("log", b"b"), Expire("log", 60_000))
    await writer.write(Squash("log", b"ab"))
    assert (await everything(store))["log"] == ("log", [Entry(2, b"t", b"ab")], None)
    assert await store.read_log("log", 3) == []
    await writer.write(Expire("log", 60_000))
    await writer.write(Append("log", b"c"))
    assert (await everything(store))["log"].expires_at is not None
    await writer.write(Squash("log", b"abc"), Delete("log"), Append("log", b"new"))
    assert await store.read_log("log") == [Entry(1, b"t", b"new")]


async def test_commit_of_another_era_is_in_conflict(store, writer):
    await writer.write(Put("record", b"first"))
    stale, fresh = (Commit([Append("log", b"%d" % ago)], era=store.era - ago) for ago in (1, 0))
    assert await writer.batch(stale, fresh) == [Conflict({}), None]
    assert await contents(store, "log") == [b"0"]


@pytest.mark.parametrize("data", [b"", b"\0", b"007", EVERY_BYTE, EVERY_BYTE * 4096], ids=len)
async def test_any_bytes_and_any_key_come_back_as_they_went_in(store, writer, data):
    key, token = "räce:*[♠] \0\r\n'", data[:300]
    await writer.write(Append(key, data), Put(f"{key}!", data), token=token)
    assert await store.read_log(key) == [Entry(1, token, data)]
    assert await store.get([f"{key}!"]) == [Record(token, data)]
    assert await writer.batch(Commit(heads={key: Head(1, token)}, versions={f"{key}!": token})) == [None]


async def test_records_are_read_in_the_order_asked_with_their_latest_version(store, writer):
    await writer.write(Put("a", b"old"), Put("b", b"bee"), token=b"1")
    await writer.write(Put("a", b"new"), token=b"2")
    a, b = Record(b"2", b"new"), Record(b"1", b"bee")
    assert await store.get(["b", "none", "a", "b"]) == [b, None, a, b]


async def test_writes_of_a_commit_happen_in_order(store, writer):
    await writer.write(Append("log", b"old"), Put("gone", b"x"))
    await writer.write(
        *(Append("log", b"a"), Delete("log"), Append("log", b"b")),
        *(Put("kept", b"1"), Delete("kept"), Put("kept", b"2"), Put("gone", b"y"), Delete("gone")),
    )
    assert await store.read_log("log") == [Entry(1, b"t", b"b")]
    assert await store.get(["kept", "gone"]) == [Record(b"t", b"2"), None]


@pytest.mark.parametrize(
    ("expected", "missed_from"),
    [(EMPTY, 1), (Head(1, b"1"), 1), (Head(2, b"2"), 2), (Head(3, b"other"), 3), (Head(4, b"3"), 4)],
)
async def test_wrong_head_is_a_conflict_that_carries_the_log_from_there(store, writer, expected, missed_from):
    for token in (b"1", b"2", b"3"):
        await writer.write(Append("log", b"x"), token=token)
    log = await store.read_log("log")
    outcomes = await writer.batch(Commit([Append("log", b"y")], {"log": expected}))
    assert outcomes == [Conflict({"log": log[missed_from - 1 :]})]
    assert await store.read_log("log") == log


async def test_conflict_carries_one_page_and_only_the_logs_that_end_elsewhere(store, writer):
    await writer.write(*[Append("long", b"x")] * (PAGE + 20), Append("right", b"x"))
    heads = {"long": Head(5, b"t"), "right": Head(1, b"t"), "absent": Head(1, b"t"), "new": EMPTY}
    [conflict] = await writer.batch(Commit(heads=heads))
    assert conflict == Conflict({"long": await store.read_log("long", 5), "absent": []})
    assert len(conflict.missed["long"]) == PAGE


@pytest.mark.parametrize(
    ("versions", "holds"),
    [
        ({"there": b"1"}, True),
        ({"absent": None}, True),
        ({"there": b"1", "absent": None}, True),
        ({"there": b"0"}, False),
        ({"there": None}, False),
        ({"absent": b"1"}, False),
        ({"absent": b""}, False),
        ({"there": b"1", "absent": b"1"}, False),
    ],
)
async def test_version_guards(store, writer, versions, holds):
    await writer.write(Put("there", b"x"), token=b"1")
    outcomes = await writer.batch(Commit([Append("log", b"y")], versions=versions))
    assert outcomes == [None if holds else Conflict({})]
    assert await contents(store, "log") == [b"y"] * holds


async def test_commit_in_conflict_writes_nothing_and_the_rest_of_its_batch_is_applied(store, writer):
    await writer.write(Put("old", b"x"))
    writes = [Append("log", b"no"), Put("new", b"x"), Rank("top", "a", 1), Schedule("job", 1), Delete("old")]
    outcomes = await writer.batch(
        Commit([Append("log", b"before")]),
        Commit(writes, heads={"other": EMPTY}, versions={"old": None}),
        Commit([Append("log", b"after")]),
    )
    assert outcomes == [None, Conflict({}), None]
    assert set(await everything(store)) == {"old", "log"}
    assert await contents(store, "log") == [b"before", b"after"]


async def test_each_commit_sees_those_before_it_in_the_batch(writer):
    outcomes = await writer.batch(
        Commit([Append("log", b"a"), Put("record", b"a")], {"log": EMPTY}, {"record": None}, token=b"1"),
        Commit(versions={"record": None}),
        Commit([Delete("record")], {"log": Head(1, b"1")}, {"record": b"1"}),
        Commit([Append("log", b"b")], {"log": EMPTY}, token=b"2"),
        Commit(heads={"log": Head(1, b"1")}, versions={"record": None}),
    )
    assert outcomes == [None, Conflict({}), None, Conflict({"log": [Entry(1, b"1", b"a")]}), None]


async def test_batch_may_be_empty_or_large(store, writer):
    assert await writer.batch() == []
    commits = [Commit([Append(f"log{n % 10}", b"x")], wakes=[f"topic{n}"]) for n in range(10_000)]
    assert await writer.batch(*commits) == [None] * 10_000
    assert len(await store.read_log("log7", limit=2000)) == 1000
    assert await store.get([f"record{n}" for n in range(10_000)]) == [None] * 10_000


async def test_repeated_batch_writes_nothing_and_is_answered_as_before(store):
    batch = [
        Commit([Append("log", b"a")], {"log": EMPTY}, token=b"1"),
        Commit([Append("log", b"b")], {"log": EMPTY}, token=b"2"),
        Commit([Append("chat", b"unguarded")]),
        Commit([Append("chat", b"refused")], versions={"record": b"later"}),
    ]
    first = await store.commit("one", 2**40, batch)
    assert first == [None, Conflict({"log": [Entry(1, b"1", b"a")]}), None, Conflict({})]
    await Writer(store, "two").write(Put("record", b"x"), token=b"later")
    before = await everything(store)
    assert await store.commit("one", 2**40, batch) == first
    assert await everything(store) == before


async def test_lower_number_is_refused_and_numbers_belong_to_their_writer(store):
    await store.commit("one", 5, [Commit([Append("log", b"five")])])
    with pytest.raises(StoreError, match="Batch 4"):
        await store.commit("one", 4, [Commit([Append("log", b"stale")])])
    await store.commit("two", 0, [Commit([Append("log", b"zero")])])
    await store.commit("one", 9, [Commit([Append("log", b"nine")])])
    assert await contents(store, "log") == [b"five", b"zero", b"nine"]


async def test_cancelled_batch_sent_again_is_applied_once(store):
    for number in range(1, 21):
        batch = [Commit([Append("log", b"%d" % number)])]
        attempt = asyncio.create_task(store.commit("one", number, batch))
        for _ in range(number):
            await asyncio.sleep(0)
        attempt.cancel()
        await asyncio.gather(attempt, return_exceptions=True)
        assert await store.commit("one", number, batch) == [None]
    assert await contents(store, "log") == [b"%d" % number for number in range(1, 21)]


async def test_racing_writers_never_both_win_a_position(store):
    async def race(name: str) -> None:
        writer, head, won = Writer(store, name), EMPTY, 0
        while won < 20:
            token = f"{name}{writer.number}".encode()
            commit = Commit([Append("log", b"%d" % (head.position + 1))], {"log": head}, token=token)
            [conflict] = await writer.batch(commit)
            head = Head(*conflict.missed["log"][-1][:2]) if conflict else Head(head.position + 1, token)
            won += conflict is None

    await asyncio.gather(*map(race, "abcd"))
    assert await contents(store, "log") == [b"%d" % position for position in range(1, 81)]


async def test_many_calls_at_once_each_get_their_own_answer(store, writer):
    await writer.write(*[Append(f"log{n}", b"%d" % n) for n in range(300)])
    answers = await asyncio.gather(*[contents(store, f"log{n}") for n in range(300)])
    assert answers == [[b"%d" % n] for n in range(300)]


@pytest.mark.parametrize(
    "bad",
    [
        Append("log", b"x", keep=0),
        Append("log", None),
        Rank("top", "a", math.nan),
        Trim("top", math.nan),
        Expire("log", 2**63),
        Expire("log", 1.5),
        Schedule("job", 2**60),
    ],
    ids=repr,
)
async def test_write_that_cannot_be_stored_stops_the_whole_batch(store, writer, bad):
    with pytest.raises(ValueError, match="cannot be stored"):
        await writer.batch(Commit([Append("log", b"good")]), Commit([bad]))
    assert await everything(store) == {}


async def test_batch_whose_last_write_is_not_text_leaves_no_trace(store, writer):
    await writer.write(Append("log", b"a"))
    with pytest.raises(ValueError, match="surrogates not allowed"):
        await writer.write(Append("log", b"b"), Put("record", b"x"), Rank("top", "\ud800", 1))
    assert await writer.batch(Commit(heads={"log": Head(1, b"t")}, versions={"record": None})) == [None]


async def test_data_and_receipts_outlive_the_store_object(opened, store_options):
    batch = [Commit([Append("log", b"a"), Put("record", b"b"), Rank("top", "c", 1), Schedule("job", 2)])]
    first = await opened(**store_options)
    await first.commit("one", 1, batch)
    before = await everything(first)
    await first.close()
    second = await opened(**store_options)
    assert await second.commit("one", 1, batch) == [None]
    assert await everything(second) == before
    assert len(before) == 4


async def test_every_method_of_a_closed_store_raises_store_error(store):
    await store.close()
    calls = [store.time(), store.commit("one", 1, []), store.read_log("log"), store.get(["record"])]
    calls += [store.ranking("top"), store.count("top"), store.claim_due(1, 1, 1), everything(store)]
    for call in calls:
        with pytest.raises(StoreError, match="closed"):
            await call
