"""A node that cannot do its work says so, and one that cannot go on ends."""

import asyncio
import math
import os
import shutil
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
import structlog

from freecell_protocol.errors import Refusal
from freecell_server import Config, serve
from freecell_server.cli.commands import run_command
from freecell_server.runtime import core, outages
from freecell_server.store import Commit, Expire, Put, Rank, StoreError
from freecell_server.transport import listening
from tests.support.commands import freecell_server, start
from tests.support.racing import PATIENCE_S, Club, eventually, play, solution
from tests.support.raw import http
from tests.support.redis_server import RedisServer

on_one_store = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)


@pytest.fixture
def redis():
    with RedisServer() as server:
        yield server


@pytest.fixture
def logged(monkeypatch):
    monkeypatch.setattr(core, "_CHECK_SECONDS_WHEN_WELL", 0.05)
    with structlog.testing.capture_logs() as entries:
        yield entries


async def until_readyz_is(status, server):
    async def is_so():
        return (await http(server.url, "/readyz"))[0] == status

    await eventually(is_so)


@pytest.mark.parametrize(
    "option",
    [
        {"idle_room_seconds": 1.5},
        {"idle_room_seconds": 10**18},
        {"host_grace_seconds": math.inf},
        {"message_rate": math.nan},
        {"message_rate": 0},
        {"max_racers": None},
        {"port": "8765"},
        {"port": -1},
        {"host": None},
        {"data_dir": None},
        {"log_level": "loud"},
        {"public_url": "race.example"},
        {"trusted_proxies": ("proxy",)},
        {"allow_origins": (1,)},
    ],
    ids=str,
)
def test_a_wrong_value_in_a_config_is_named(option):
    with pytest.raises((TypeError, ValueError), match=f"^{next(iter(option))} must be"):
        Config(**option)


def test_a_value_that_means_the_same_is_taken():
    loose = Config(idle_room_seconds=60.0, data_dir="data", allow_origins=["https://a.example"])
    assert repr(loose) == repr(
        Config(idle_room_seconds=60, data_dir=Path("data"), allow_origins=("https://a.example",))
    )
    assert Config(address_reads=sys.maxsize).address_reads == sys.maxsize


@pytest.mark.parametrize("write", [Expire("key", 1.5), Put("\udce9", b""), Rank("key", "member", 10**400)])
async def test_a_commit_that_cannot_be_stored_fails_alone(config, logged, write):
    async with serve(config) as server:
        host = server._node.runtime
        writes = [Put("before", b"1")], [Put("beside", b"2"), write], [Put("after", b"3")]
        before, bad, after = await asyncio.gather(
            *(host.writer.commit(Commit(each)) for each in writes), return_exceptions=True
        )
        assert (before, bad.code, after) == (True, "internal", True)
        records = await host.store.get(["before", "beside", "after"])
        assert [record and record.value for record in records] == [b"1", None, b"3"]
    assert [entry["event"] for entry in logged if entry.get("exc_info")] == ["a commit cannot be stored"]


@on_one_store
async def test_a_room_goes_on_after_a_commit_that_cannot_be_stored(config, logged, monkeypatch):
    async with serve(config) as server, Club(server.url) as club:
        [room] = await club.room("Wren")
        with monkeypatch.context() as patched:
            patched.setattr("freecell_server.runtime.cached_log.encode", lambda *_: "not bytes")
            with pytest.raises(Refusal, match="could not store"):
                await room.start()
        await room.start()
        await room.started()


@on_one_store
async def test_a_bug_in_the_writer_ends_the_block_that_serves(config, logged):
    async def commit(*_):
        raise ValueError("a bug")

    async def run():
        async with serve(config) as server:
            server._node.runtime.store.commit = commit
            await asyncio.sleep(PATIENCE_S)

    with pytest.raises(RuntimeError, match="its writer failed: ValueError: a bug"):
        await run()


@on_one_store
async def test_a_server_whose_block_is_out_of_reach_is_not_ready_once_a_core_task_has_ended(config, logged):
    stack = AsyncExitStack()
    server = await asyncio.create_task(stack.enter_async_context(serve(config)))
    server._node.runtime.tasks.spawn_core("chore", asyncio.sleep(0))
    await until_readyz_is(503, server)
    with pytest.raises(RuntimeError, match="its chore ended"):
        await stack.aclose()


@on_one_store
async def test_a_timeout_of_the_programs_own_passes_through_serve(config):
    with pytest.raises(TimeoutError):
        async with serve(config):
            raise TimeoutError


async def test_a_torn_batch_is_not_acknowledged_and_ends_the_process(redis):
    process = await start(sys.executable, "-m", "freecell_server", "--port", 0, "--redis-url", redis.url)
    try:
        async with Club((await process.stdout.readline()).split()[-1].decode()) as club:
            [room] = await club.race("Wren")
            [log] = redis.tell("KEYS", f"freecell:log:r*:{room.code}")
            redis.tell("XSETID", log, "1000-0")  # Now Redis refuses the log's next position.
            moving = asyncio.create_task(play(room, solution()[:1]))
            _, said = await asyncio.wait_for(process.communicate(), PATIENCE_S)
            assert not moving.done()
            moving.cancel()
    finally:
        if process.returncode is None:
            process.kill()
    assert (process.returncode, b"stored only a part of a batch" in said.splitlines()[-1]) == (1, True)


@pytest.mark.parametrize(("taken", "given"), [("resetchannels", "allchannels"), ("-zrange", "+zrange")])
async def test_a_right_that_is_taken_away_is_logged_and_fails_readyz(redis, logged, taken, given):
    async with serve(Config(port=0, redis_url=redis.url)) as server:
        redis.tell("ACL", "SETUSER", "default", taken)
        await until_readyz_is(503, server)
        assert b"freecell_store_up 0" in (await http(server.url, "/metrics"))[2]
        redis.tell("ACL", "SETUSER", "default", given)
        await until_readyz_is(200, server)
    problem, *_ = [entry["error"] for entry in logged if entry["event"] == "this node is not ready"]
    assert "does not let this user run" in problem


@on_one_store
async def test_a_deleted_store_fails_readyz(config, logged):
    async with serve(config) as server:
        shutil.rmtree(config.data_dir)
        await until_readyz_is(503, server)


@on_one_store
async def test_a_store_too_slow_for_any_race_to_go_on_fails_readyz(config, logged, monkeypatch):
    monkeypatch.setattr(outages, "OUTAGE_MS", 200)
    monkeypatch.setattr(outages, "_BEAT_MS", 40)
    async with serve(config) as server:
        store = server._node.runtime.store
        commit = store.commit

        async def slowly(*batch):
            await asyncio.sleep(0.3)
            return await commit(*batch)

        await until_readyz_is(200, server)
        store.commit = slowly
        await until_readyz_is(503, server)


async def test_commands_on_a_full_redis_fail_and_say_why(redis):
    config = Config(port=0, redis_url=redis.url)
    async with serve(config) as server, Club(server.url) as club:
        await club.player("Wren")
    redis.tell("CONFIG", "SET", "maxmemory", 1)
    commands = [
        ["erase", "Wren"],
        ["unban", "Wren"],
        ["rename", "Wren", "Rook"],
        ["link", "Wren"],
        ["rebuild"],
    ]
    ran, *failures = await asyncio.gather(
        freecell_server("ban", "Wren", "--redis-url", redis.url),
        *(run_command(config, word, *arguments) for word, *arguments in commands),
        return_exceptions=True,
    )
    assert (ran.status, "is full" in ran.err.splitlines()[-1]) == (1, True)
    assert [(type(each), "is full" in str(each)) for each in failures] == [(StoreError, True)] * len(commands)


@on_one_store
async def test_a_socket_that_asyncio_closed_listens_again(config, logged, monkeypatch):
    monkeypatch.setattr(listening, "_LOOK_SECONDS", 0.01)
    async with serve(config) as server:
        servers = server._node.gateway._listening._servers.values()
        for _ in range(2):
            [old] = servers
            # What the event loop of Windows does after one aborted accept.
            asyncio.get_running_loop().remove_reader(old.sockets[0])
            old.sockets[0]._sock.close()
            await eventually(lambda old=old: all(new is not old and new.is_serving() for new in servers))
            assert (await http(server.url, "/healthz"))[0] == 200


async def test_an_embedded_server_logs_no_local_variables(tmp_path):
    script = f"""
import asyncio, os
from freecell_server import Config, serve

async def chore(token):
    raise ValueError("a bug")

async def main():
    async with serve(Config(port=0, data_dir={os.fspath(tmp_path)!r})) as server:
        await asyncio.wait([server._node.runtime.tasks.spawn(chore("hunter" + str(2)))])

asyncio.run(main())
"""
    said = b"".join(await (await start(sys.executable, "-c", script)).communicate())
    assert (b"ValueError: a bug" in said, b"hunter2" in said) == (True, False)
