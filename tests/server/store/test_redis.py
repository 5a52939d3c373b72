"""The Redis store against a real Redis that misbehaves."""

import asyncio
import shutil
import socket
import traceback
from contextlib import aclosing

import pytest

from freecell_server.store import (
    EMPTY,
    FORMAT,
    Append,
    Commit,
    Conflict,
    Delete,
    Due,
    Entry,
    Head,
    Put,
    Rank,
    Schedule,
    StoreError,
)
from tests.server.store.driving import Writer, contents, everything
from tests.server.store.proxy import Proxy
from tests.support.redis_server import RedisServer


async def refusal(opening) -> str:
    """The whole traceback of an open that fails, as a log would show it."""
    with pytest.raises(StoreError) as raised:
        await opening
    return "".join(traceback.format_exception(raised.value))


@pytest.fixture
def dead_port():
    """A port of our own at which nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


async def test_unreachable_redis_is_an_error_and_never_the_embedded_store(opened, dead_port, tmp_path):
    url = f"redis://:hunter2@127.0.0.1:{dead_port}/3"
    message = await refusal(opened(url))
    assert f"redis://127.0.0.1:{dead_port}/3 cannot be reached" in message
    assert "hunter2" not in message
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    "url",
    [
        "",
        "127.0.0.1:{port}",
        "http://:hunter2@127.0.0.1:{port}",
        "redis://:hunter2@:{port}",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter2@127.0.0.1:{port}/first",
        "redis://:hunter2@127.0.0.1:{port}?db=first",
        "redis://:hunter2/x@127.0.0.1:{port}",
        "redis://:hunter2#x@127.0.0.1:{port}",
        "redis://:[hunter2@127.0.0.1:{port}",
        "redis://127.0.0.1:{port}?hunter2@127.0.0.1",
        "unix://",
        "redis+sentinel://:hunter2@127.0.0.1:{port}",
        "redis+sentinel://:hunter2@127.0.0.1:{port},/main",
        "redis+sentinel://:hunter2@127.0.0.1:port/main",
        "redis+sentinel://:hunter2/x@127.0.0.1:{port}/main",
        "redis+sentinel://127.0.0.1:{port}/main/first?sentinel_password=hunter2",
    ],
)
async def test_bad_url_is_explained_without_being_quoted(opened, dead_port, url):
    message = await refusal(opened(url.format(port=dead_port)))
    assert "The Redis URL is not valid" in message
    assert "hunter2" not in message


async def test_password_is_used_and_never_shown(opened):
    with RedisServer("--requirepass", "hunter2/@") as server:
        for login in ("", ":hunter2@", "nobody:hunter2@"):
            message = await refusal(opened(server.url.replace("//", f"//{login}")))
            assert "refused the login" in message
            assert "hunter2" not in message
        for url in (server.url.replace("//", "//:hunter2%2F%40@"), f"{server.url}?password=hunter2%2F%40"):
            assert (await opened(url)).description == f"Redis at {server.url}"


async def test_password_that_redis_echoes_is_not_shown(opened):
    with RedisServer("--rename-command", "AUTH", "") as server:
        message = await refusal(opened(server.url.replace("//", "//:hunter2@")))
    assert "unknown command" in message
    assert "hunter2" not in message


async def test_port_of_another_service_is_explained(opened):
    async def answer(reader, writer):
        await reader.read(1000)
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        url = f"redis://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        assert "Check the port" in await refusal(opened(url))


async def test_unix_socket(opened, own_redis):
    path = own_redis.directory / "socket"
    with RedisServer("--unixsocket", str(path)) as server:
        await Writer(await opened(f"unix://{path}")).write(Append("log", b"a"))
        assert await contents(await opened(server.url), "log") == [b"a"]


@pytest.mark.parametrize(
    ("query", "said"),
    [("ssl=true", "rediss://"), ("ssl_password=hunter2", "rediss://"), ("databse=1", "'databse'")],
)
async def test_url_option_that_would_do_nothing_is_refused(opened, redis_server, query, said):
    message = await refusal(opened(f"{redis_server.url}?{query}"))
    assert said in message
    assert query.partition("=")[0] in message
    assert "hunter2" not in message


async def test_url_options_do_not_change_the_shape_of_replies(opened, own_redis):
    store = await opened(f"{own_redis.url}?protocol=3&decode_responses=True&retry_on_timeout=True")
    await Writer(store).write(Append("log", b"\xff"), Rank("top", "a", 1))
    assert (await contents(store, "log"), await store.ranking("top")) == ([b"\xff"], [("a", 1)])


@pytest.mark.parametrize(
    ("found", "advice"),
    [(FORMAT + 1, "Upgrade"), (0, "no FreeCell Race server"), ("poem", "another program's data")],
)
async def test_unknown_format_is_refused_and_left_alone(opened, own_redis, found, advice):
    own_redis.tell("SET", "freecell:format", found)
    assert advice in await refusal(opened(own_redis.url))
    assert own_redis.tell("GET", "freecell:format") == str(found).encode()


async def test_layout_is_as_documented_and_only_the_receipt_expires(opened, own_redis):
    store = await opened(own_redis.url, prefix="p:")
    own_redis.tell("FLUSHALL")
    await Writer(store, "w").write(Append("a", b""), Put("b", b""), Rank("c", "m", 1), Schedule("job", 1))
    keys = {key.decode(): own_redis.tell("TYPE", key).decode() for key in own_redis.tell("KEYS", "*")}
    assert keys == {
        "p:log:a": "stream",
        "p:record:b": "string",
        "p:ranking:c": "zset",
        "p:due": "zset",
        "p:format": "string",
        "p:writer:w": "string",
    }
    assert [key for key in keys if own_redis.tell("PTTL", key) > 0] == ["p:writer:w"]


async def test_each_released_form_of_a_record_and_a_log_is_read_and_can_be_written_over(opened, own_redis):
    store = await opened(own_redis.url, prefix="p:")
    own_redis.tell("HSET", "p:record:first", "version", "v", "value", "1")
    own_redis.tell("PEXPIRE", "p:record:first", 60_000)
    own_redis.tell("SET", "p:record:second", b"\xa1v\xa12")
    own_redis.tell("SET", "p:log:squashed", b"\xa37-0\xa1t\xa4data")
    assert await store.get(["first", "second"]) == [(b"v", b"1"), (b"v", b"2")]
    assert await store.read_log("squashed") == [Entry(7, b"t", b"data")]
    assert (await everything(store))["first"].content == (b"v", b"1")
    guards = {"squashed": Head(7, b"t")}, {"first": b"v", "second": b"v"}
    assert await Writer(store).batch(Commit([Put("first", b"new")], *guards, token=b"w")) == [None]
    assert await store.get(["first"]) == [(b"w", b"new")]
    assert own_redis.tell("PTTL", "p:record:first") > 0


async def test_prefixes_and_databases_share_neither_data_nor_wakeups(opened, own_redis):
    ours, peer = [await opened(own_redis.url, prefix="[a]*:") for _ in range(2)]
    strangers = [
        await opened(own_redis.url, prefix="ab:"),
        await opened(own_redis.url.removesuffix("0") + "1", prefix="[a]*:"),
    ]
    async with aclosing(ours.wakeups("listener")) as wakeups:
        assert await anext(wakeups) is None
        for stranger in strangers:
            await Writer(stranger).batch(Commit([Put("theirs", b"")], wakes=["theirs"]))
        await Writer(peer).batch(Commit([Put("ours", b"")], wakes=["ours"]))
        assert await anext(wakeups) == ["ours"]
    assert set(await everything(ours)) == {"ours"}


async def test_batch_is_one_script_call_and_at_most_one_publish(opened, own_redis):
    writer = Writer(store := await opened(own_redis.url))
    await writer.write(Append("log", b"loads the script"))
    own, other = store.wakeups("alone"), (await opened(own_redis.url)).wakeups("other")
    own_redis.tell("CONFIG", "RESETSTAT")
    await anext(own)
    await store.commit("alone", 1, [Commit(wakes=["heard by nobody"])])
    await anext(other)
    await writer.batch(*[Commit([Append("log", b"x")], wakes=[f"topic{n}"]) for n in range(50)])
    await writer.write(Append("log", b"no topic"))
    calls = {name: stat["calls"] for name, stat in own_redis.tell("INFO", "commandstats").items()}
    assert (calls["cmdstat_evalsha"], calls["cmdstat_publish"]) == (3, 1)
    await store.commit("alone", 2, [Commit(wakes=["heard"])])
    assert (len(await anext(other)), await anext(other)) == (50, ["heard"])
    await own.aclose(), await other.aclose()


async def test_lost_reply_is_an_error_and_the_repeat_is_applied_once(opened, own_redis):
    async with Proxy(own_redis.port) as proxy:
        store = await opened(proxy.url)
        await store.commit("writer", 1, [])
        batch = [
            Commit([Append("log", b"the move")], {"log": EMPTY}, token=b"1"),
            Commit([Append("log", b"too late")], {"log": EMPTY}, token=b"2"),
            Commit([Append("chat", b"unguarded")]),
        ]
        proxy.lose_next_reply = True
        with pytest.raises(StoreError):
            await store.commit("writer", 2, batch)
        assert proxy.sent.count(b"the move") == 1
        log = [Entry(1, b"1", b"the move")]
        assert await store.read_log("log") == log
        assert await store.commit("writer", 2, batch) == [None, Conflict({"log": log}), None]
        assert (await store.read_log("log"), await contents(store, "chat")) == (log, [b"unguarded"])


async def test_forgotten_scripts_are_loaded_again(opened, own_redis):
    store = await opened(own_redis.url)
    writer = Writer(store)
    for value in (b"a", b"b"):
        await writer.write(Append("log", value), Put("record", value), Schedule("job", 1))
        assert await store.get(["record"]) == [(b"t", value)]
        assert await store.claim_due(1, 1, 1) == Due(["job"], 2)
        own_redis.tell("SCRIPT", "FLUSH")
    assert await contents(store, "log") == [b"a", b"b"]


async def test_killed_redis_is_an_error_until_it_is_back_with_data_and_receipts(opened, own_redis):
    store = await opened(own_redis.url)
    batch = [Commit([Append("log", b"a")])]
    async with aclosing(store.wakeups("listener")) as wakeups:
        assert await anext(wakeups) is None
        await store.commit("writer", 1, batch)
        own_redis.kill()
        waiting = asyncio.ensure_future(anext(wakeups))
        for call in (store.commit("writer", 1, batch), store.read_log("log"), store.time()):
            with pytest.raises(StoreError, match="cannot be reached"):
                await call
        assert not waiting.done()
        own_redis.start()
        assert await waiting is None
        assert await store.commit("writer", 1, batch) == [None]
        assert await contents(store, "log") == [b"a"]
        await Writer(store, "other").wake("topic")
        assert await anext(wakeups) == ["topic"]


async def test_restart_between_calls_costs_no_error(opened, own_redis):
    store = await opened(own_redis.url)
    writer = Writer(store)
    await writer.write(Append("log", b"a"))
    await asyncio.to_thread(own_redis.restart)
    await writer.write(Append("log", b"b"))
    assert await contents(store, "log") == [b"a", b"b"]


async def test_restart_ends_the_era_even_if_no_call_failed(opened, own_redis):
    store = await opened(own_redis.url)
    writer = Writer(store)
    await writer.write(Append("log", b"a"))
    era = store.era
    await asyncio.gather(store.claim_due(0, 1, 1), writer.write(), *(store.time() for _ in range(9)))
    assert await writer.batch(Commit(era=era)) == [None]
    await asyncio.to_thread(own_redis.restart)
    assert await writer.batch(Commit([Append("log", b"b")], era=era)) == [Conflict({})]
    assert await writer.batch(Commit(era=store.era)) == [None]


async def test_reads_follow_the_writes_when_an_address_leads_to_another_redis(opened, own_redis):
    with RedisServer() as other:
        async with Proxy(own_redis.port) as proxy:
            store = await opened(proxy.url)
            writer = Writer(store)
            await writer.write(Append("log", b"old"))
            assert await contents(store, "log") == [b"old"]
            proxy._port, proxy.lose_next_reply = other.port, True
            with pytest.raises(StoreError):
                await writer.write()
            await writer.write(Append("log", b"new"))
            assert await contents(store, "log") == [b"new"]


async def test_hung_redis_fails_every_call_and_late_answers_reach_nobody(opened, own_redis):
    store = await opened(own_redis.url)
    await store.commit("writer", 1, [])
    batch = [Commit([Append("log", b"a")])]
    own_redis.freeze()
    calls = [store.commit("writer", 2, batch), store.claim_due(1, 1, 1), store.get(["record"])]
    calls += [store.ranking("top"), store.count("top"), everything(store), opened(own_redis.url)]
    calls += [store.time() for _ in range(100)]
    for outcome in await asyncio.gather(*calls, return_exceptions=True):
        assert isinstance(outcome, StoreError)
        assert "did not answer" in str(outcome)
    own_redis.thaw()
    assert await store.commit("writer", 2, batch) == [None]
    assert await contents(store, "log") == [b"a"]


async def test_subscription_that_dies_in_silence_is_noticed_and_a_quiet_one_is_kept(opened, own_redis):
    writer = Writer(await opened(own_redis.url))
    async with Proxy(own_redis.port) as proxy:
        store = await opened(proxy.url)
        async with aclosing(store.wakeups("far")) as far, aclosing(writer.store.wakeups("near")) as near:
            assert [await anext(far), await anext(near)] == [None, None]
            quiet = asyncio.ensure_future(anext(near))
            proxy.silence()
            assert await anext(far) is None
            await writer.wake("topic")
            assert [await anext(far), await quiet] == [["topic"], ["topic"]]


async def test_unreadable_wakeup_counts_as_a_missed_one(opened, own_redis):
    store = await opened(own_redis.url)
    async with aclosing(store.wakeups("listener")) as wakeups:
        assert await anext(wakeups) is None
        own_redis.tell("PUBLISH", "freecell:wake:0", "hello")
        await Writer(store).wake("topic")
        assert [await anext(wakeups), await anext(wakeups)] == [None, ["topic"]]


async def test_full_redis_refuses_a_batch_whole_and_still_answers_a_repeat(opened, own_redis):
    store = await opened(own_redis.url)
    first = [Commit([Put("record", b"x")])]
    await store.commit("writer", 1, first)
    before = await everything(store)
    own_redis.tell("CONFIG", "SET", "maxmemory", "1")
    assert await store.commit("writer", 1, first) == [None]
    # Redis lets a script delete when it is full, and lets a script that has written go on writing.
    batch = [Commit([Delete("record")]), Commit([Append("log", b"a")])]
    with pytest.raises(StoreError, match="is full"):
        await store.commit("writer", 2, batch)
    assert await everything(await opened(own_redis.url)) == before
    own_redis.tell("CONFIG", "SET", "maxmemory", "0")
    assert await store.commit("writer", 2, batch) == [None, None]
    assert set(await everything(store)) == {"log"}


async def test_batch_that_fills_redis_is_applied_whole(opened, own_redis):
    writer = Writer(await opened(own_redis.url))
    own_redis.tell("CONFIG", "SET", "maxmemory", own_redis.tell("INFO", "memory")["used_memory"] + 3_000_000)
    applied = 0
    with pytest.raises(StoreError, match="is full"):  # noqa: PT012
        for _ in range(100):
            await writer.batch(*[Commit([Append("log", bytes(10_000))])] * 50)
            applied += 50
    assert own_redis.tell("XLEN", "freecell:log:log") == applied > 0


@pytest.mark.parametrize(
    ("name", "write"),
    [("log:x", Append("x", b"")), ("record:x", Put("x", b"")), ("ranking:x", Rank("x", "a", 1))],
)
async def test_foreign_key_of_the_wrong_type_stops_a_batch_before_it_writes(opened, own_redis, name, write):
    store = await opened(own_redis.url)
    own_redis.tell("SET", f"freecell:{name}", "foreign")
    with pytest.raises(StoreError, match="WRONGTYPE"):
        await Writer(store).batch(Commit([Append("log", b"a")]), Commit([write]))
    assert await store.read_log("log") == []


async def test_log_that_shrank_and_regrew_is_told_apart_by_its_token(opened, own_redis, tmp_path):
    store = await opened(own_redis.url)
    ours, theirs = Writer(store, "ours"), Writer(store, "theirs")
    await ours.write(Append("log", b"a"), token=b"1")
    shutil.copytree(own_redis.directory, tmp_path / "earlier")
    await ours.write(Append("log", b"lost"), token=b"2")
    own_redis.kill()
    shutil.copytree(tmp_path / "earlier", own_redis.directory, dirs_exist_ok=True)
    await asyncio.to_thread(own_redis.start)

    stale = Commit([Append("log", b"on top of the lost one")], {"log": Head(2, b"2")})
    assert await ours.batch(stale) == [Conflict({"log": []})]
    await theirs.write(Append("log", b"regrown"), token=b"3")
    assert await ours.batch(stale) == [Conflict({"log": [Entry(2, b"3", b"regrown")]})]
    assert await contents(store, "log") == [b"a", b"regrown"]
