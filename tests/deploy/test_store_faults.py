"""A real server with players racing, while its store fails."""

import asyncio
import resource
import sys
from contextlib import asynccontextmanager

import pytest

from freecell_server.features.results import entries as results
from freecell_server.store import open_store
from tests.server.store.proxy import Proxy
from tests.support.commands import freecell_server
from tests.support.outcomes import finish_once, race_under_way
from tests.support.racing import Club, eventually, play, solution
from tests.support.raw import http
from tests.support.redis_server import RedisServer
from tests.support.sentinels import Watched
from tests.support.server_process import ServerProcess


@asynccontextmanager
async def racing(data_dir, redis_url=None):
    """A server and a race on it. Afterwards the store itself must hold one result."""
    server = ServerProcess(data_dir=data_dir, redis_url=redis_url)
    await asyncio.to_thread(server.start)  # Its Redis may be behind a proxy that runs on this loop.
    try:
        async with Club(server.url) as club:
            yield server, club, await race_under_way(club)
    finally:
        server.__exit__()
    store = await open_store(redis_url=redis_url, data_dir=data_dir)
    try:
        assert len(await store.read_log(results.LOG)) == 1
    finally:
        await store.close()


async def until_readyz(server, status):
    async def answers():
        return (await http(server.url, "/readyz"))[0] == status

    await eventually(answers)


async def play_unacknowledged(server, rooms, start=10):
    """Ten more moves each, of which none is acknowledged or shown, while everyone is told why."""
    for room in rooms:
        for move in solution()[start : start + 10]:
            room.play(move)
    await until_readyz(server, 503)
    await eventually(lambda: all(room.stalled for room in rooms))
    for room in rooms:
        assert (room.pending, [racer.moves for racer in room.standings]) == (10, [start, start])
    assert (await http(server.url, "/healthz"))[0] == 200


async def all_seen(rooms, moves):
    await eventually(lambda: all(racer.moves == moves for room in rooms for racer in room.standings))


async def recover(server, club, rooms, played=20):
    await until_readyz(server, 200)
    await all_seen(rooms, played)
    await finish_once(club, rooms, played=played)


def limit_memory(size):
    return lambda redis: redis.tell("CONFIG", "SET", "maxmemory", size)


@pytest.mark.parametrize(
    ("fail", "mend", "logged"),
    [
        pytest.param(RedisServer.kill, RedisServer.start, "cannot be reached", id="restarts"),
        pytest.param(RedisServer.freeze, RedisServer.thaw, "did not answer", id="hangs"),
        pytest.param(limit_memory(1), limit_memory(0), "is full", id="fills up"),
    ],
)
async def test_nothing_is_acknowledged_while_redis_fails_and_nothing_is_lost(tmp_path, fail, mend, logged):
    with RedisServer() as redis:
        async with racing(tmp_path, redis.url) as (server, club, rooms):
            await all_seen(rooms, 10)
            fail(redis)
            await play_unacknowledged(server, rooms)
            await eventually(lambda: logged in server.log)
            mend(redis)
            await recover(server, club, rooms)


async def test_moves_and_a_finish_whose_replies_are_lost_count_once(tmp_path):
    with RedisServer() as redis:
        async with Proxy(redis.port) as proxy, racing(tmp_path, proxy.url) as (_, club, rooms):
            for moves in (solution()[10:20], solution()[20:]):
                for room in rooms:
                    proxy.lose_reply_to = f"race:{room.code}".encode(), b"append"
                    await play(room, moves)
                    assert proxy.lose_reply_to is None
            await finish_once(club, rooms, played=len(solution()))


async def test_play_goes_on_when_redis_forgets_its_scripts(tmp_path):
    with RedisServer() as redis:
        async with racing(tmp_path, redis.url) as (_, club, rooms):
            for move in solution()[10:20]:
                redis.tell("SCRIPT", "FLUSH")
                await asyncio.gather(*(play(room, [move]) for room in rooms))
            await finish_once(club, rooms, played=20)


async def test_clients_mend_the_tail_that_a_failover_loses(tmp_path):
    async with Watched() as watched, racing(tmp_path, watched.url) as (server, club, rooms):
        await watched.replicated()
        watched.cut_replication()
        for room in rooms:
            await play(room, solution()[10:20])
        await all_seen(rooms, 20)
        watched.primary.kill()
        await play_unacknowledged(server, rooms, start=20)
        await watched.fail_over()
        await recover(server, club, rooms, played=30)
        assert "lost its tail" in server.log


async def test_a_finish_that_a_failover_loses_is_played_again_by_the_clients_still_there(tmp_path):
    async with Watched() as watched, racing(tmp_path, watched.url) as (server, club, rooms):
        await watched.replicated()
        watched.cut_replication()
        await finish_once(club, rooms)
        watched.primary.kill()
        await watched.fail_over()
        await eventually(lambda: "lost its tail" in server.log)
        await until_readyz(server, 200)

        async def finished_again():
            report = await club.clients["Wren"].race(rooms[0].code)
            return report.phase == "finished" and all(room.standings == report.standings for room in rooms)

        await eventually(finished_again)
        await finish_once(club, rooms, played=len(solution()))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a process that is running")
async def test_nothing_is_acknowledged_while_the_disk_is_full_and_nothing_is_lost(tmp_path):
    async with racing(tmp_path) as (server, club, rooms):
        await all_seen(rooms, 10)
        # No file may pass this size, which leaves room for the server's log and none for the store's journal.
        pid, (_, hard) = server.process.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
        usual = resource.prlimit(pid, resource.RLIMIT_FSIZE, (1500, hard))
        await play_unacknowledged(server, rooms)
        assert "disk that is full or failing" in server.log
        resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)
        await recover(server, club, rooms)


async def test_a_damaged_file_stops_the_server_with_one_line_and_is_left_as_it_is(tmp_path):
    async with racing(tmp_path) as (_, club, rooms):
        await finish_once(club, rooms)
    file = tmp_path / "freecell.sqlite3"
    whole = file.read_bytes()
    file.write_bytes(damaged := whole[:2048] + bytes(8192) + whole[10240:])
    ran = await freecell_server("--port", 0, "--data-dir", tmp_path)
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (1, "", 1)
    assert f"{file} is damaged" in ran.err
    assert file.read_bytes() == damaged
