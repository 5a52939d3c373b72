"""Real nodes are killed, frozen and restarted while people race."""

import asyncio
import contextlib
import json
import socket

import pytest

from freecell_client import Settings, TournamentSettings
from tests.support.cluster import Cluster, Witness
from tests.support.commands import freecell_race
from tests.support.racing import Club, eventually, play, solution
from tests.support.raw import Raw, http
from tests.support.server_process import ServerProcess

LINE = solution()


@pytest.fixture
async def cluster(redis_server):
    async with Cluster(redis_server.url, 2) as nodes:
        yield nodes


async def start_race(cluster, homes=(0, 0, 1), roaming=True, **settings):
    players = [await cluster.player(f"Racer {n}", home, roaming=roaming) for n, home in enumerate(homes)]
    created = await players[0].create(Settings(deal=1, countdown=0, **settings))
    racers = [Witness(await player.join(created.code)) for player in players]
    await racers[0].room.start()
    await asyncio.gather(*(racer.room.started() for racer in racers))
    return racers


async def run(racers, moves):
    await asyncio.gather(*(racer.play(moves) for racer in racers))


async def assert_whole(cluster, racers):
    standings = [await racer.room.finished() for racer in racers]
    assert all(each == standings[0] for each in standings)
    assert [(racer.status, racer.moves) for racer in standings[0]] == [("finished", len(LINE))] * len(racers)
    reader = await cluster.player(None)
    assert [await racer.faults(reader) for racer in racers] == [[]] * len(racers)
    assert await cluster.results() == [racers[0].room.code]


async def test_a_node_killed_for_good_loses_no_acknowledged_move(cluster):
    racers = await start_race(cluster)
    racing = asyncio.create_task(run(racers, LINE))
    await racers[0].room.until(lambda: racers[0].acknowledged >= 10)
    cluster.nodes[0].kill()
    await racing
    await assert_whole(cluster, racers)


async def test_a_frozen_nodes_players_finish_elsewhere_and_its_thaw_changes_nothing(cluster):
    racers = await start_race(cluster)
    await run(racers, LINE[:10])
    cluster.nodes[0].freeze()
    await run(racers, LINE[10:])
    standings = await racers[0].room.finished()
    cluster.nodes[0].thaw()
    thawed = await cluster.player(None, 0, roaming=False)

    async def has_caught_up():
        """While it takes the store to be away, a node shows what it last knew."""
        return (await thawed.race(racers[0].room.code)).standings == standings

    await eventually(has_caught_up)
    await assert_whole(cluster, racers)


@pytest.mark.parametrize("fault", ["kill", "freeze"])
async def test_a_lost_nodes_deadlines_fire_elsewhere_and_its_dead_room_leaves_the_list(cluster, fault):
    reader = await cluster.player("Reader", 1, roaming=False)
    alive = await reader.join((await reader.create()).code)
    [racer] = await start_race(cluster, [0], roaming=False, time_limit=2)
    getattr(cluster.nodes[0], fault)()
    # Nobody opens the room on the other node, so only its due work can end the race.
    assert await eventually(cluster.results) == [racer.room.code]
    async with contextlib.aclosing(reader.rooms()) as lists:
        assert [room.code for room in await anext(lists)] == [alive.code]
    cluster.nodes[0].kill()


@pytest.mark.usefixtures("fresh_processes")
async def test_a_rolling_restart_interrupts_no_race_even_with_a_stalled_reader(cluster):
    racers = await start_race(cluster)
    small = socket.create_connection(("127.0.0.1", cluster.nodes[0].port))
    async with Raw(cluster.nodes[0].url, racers[0].room.code, sock=small) as stalled:
        await stalled.enter("watch")
        stalled.socket.transport.pause_reading()
        for node, moves in zip(cluster.nodes, (LINE[:20], LINE[20:-1]), strict=True):
            status, _ = await asyncio.gather(asyncio.to_thread(node.stop), run(racers, moves))
            assert status == 0
            await asyncio.to_thread(node.start)
        stalled.socket.transport.abort()
    await run(racers, LINE[-1:])
    await assert_whole(cluster, racers)
    assert not racers[0].room.info.interrupted


async def test_bots_spread_over_their_addresses_and_pass_over_a_dead_one(cluster):
    urls = [argument for node in cluster.nodes for argument in ("--url", node.url)]
    assert (await freecell_race("bots", *urls, "--pace", 0, "--deal", 1)).status == 0
    for node in cluster.nodes:
        assert f"freecell_actions_total {2.0 * len(LINE)}\n".encode() in (await http(node.url, "/metrics"))[2]
    cluster.nodes[0].kill()
    assert (await freecell_race("bots", *urls, "--pace", 0, "--json")).objects[-1]["phase"] == "finished"


async def test_a_long_outage_marks_the_races_that_it_overlapped_and_makes_nobody_a_no_show(store_options):
    with ServerProcess(**store_options) as server:
        async with Club(server.url) as club:
            [over], [going_on], [waiting] = (
                await club.race("Over"),
                await club.race("Wren"),
                await club.room("Rook"),
            )
            await over.forfeit()
            host = club.clients["Wren"]
            created = await host.create_tournament(TournamentSettings(no_show=5), ["Kite", "Lark"])
            cup = await host.follow(created.code)
            await cup.start()
            await cup.until(lambda: cup.match("W1-1").race)
            [timed_out] = await club.race("Late", time_limit=4)

            server.freeze()
            await going_on.until(lambda: going_on.connection == "reconnecting")
            await eventually(lambda: going_on.now() > timed_out.info.starts_at + 6000)
            server.thaw()

            await play(going_on, LINE)
            await waiting.start()
            marked = [
                (await host.race(room.code)).interrupted for room in (over, going_on, waiting, timed_out)
            ]
            assert marked == [False, True, False, True]
            game = await host.race(cup.match("W1-1").races[0])
            assert game.fixture.no_show_at > game.created_at + 10_000


async def test_logs_can_be_json_and_warn_of_a_redis_that_evicts(redis_server, tmp_path):
    with type(redis_server)("--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru") as redis:
        server = ServerProcess("--log-format", "json", data_dir=tmp_path, redis_url=redis.url)
        with server:
            [line] = (await eventually(lambda: server.log)).splitlines()
    assert json.loads(line)["level"] == "warning"
    assert "allkeys-lru" in json.loads(line)["event"]
