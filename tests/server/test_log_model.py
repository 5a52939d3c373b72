"""Nodes own nothing: two of them on one Redis, and a Redis that fails or loses a tail."""

import asyncio
from dataclasses import replace

import pytest
import redis.asyncio as redis

from freecell_client import Refusal
from freecell_server import serve
from freecell_server.features.results import entries as results
from tests.support.racing import Club, eventually, play, solution
from tests.support.redis_server import RedisServer


@pytest.fixture
def store_options(redis_server, tmp_path):
    return {"redis_url": redis_server.url, "data_dir": tmp_path, "prefix": f"{tmp_path.name}:"}


@pytest.fixture
async def other(config, server):
    async with serve(config) as second:
        yield second


async def test_racers_on_two_nodes_share_one_race_and_one_result(other, club):
    [wren] = await club.room("Wren", rivals="boards")
    rook = await (await club.player("Rook", url=other.url)).join(wren.code)
    await wren.until(lambda: len(wren.online) == 2)
    assert wren.racers[rook.seat].name == "Rook"
    await rook.say("hello")
    await wren.until(lambda: wren.chat)
    await asyncio.gather(wren.ready(), rook.ready(), wren.started(), rook.started())
    for move in solution():
        await asyncio.gather(play(wren, [move]), play(rook, [move]))
    assert await wren.finished() == await rook.finished()
    assert [racer.moves for racer in wren.standings] == [len(solution())] * 2
    assert len(await other._node.runtime.store.read_log(results.LOG)) == 1


async def test_a_seat_is_taken_over_across_nodes(other, club):
    [first] = await club.race("Wren")
    await play(first, solution()[:5])
    second = await (await club.player("Wren", url=other.url)).join(first.code)
    with pytest.raises(Refusal, match="somewhere else"):
        await first.finished()
    assert second.game == first.game


async def test_clients_mend_a_tail_that_the_store_lost(club, config):
    wren, rook = await club.race("Wren", "Rook", rivals="boards")
    await play(wren, solution()[:5])
    async with redis.from_url(config.redis_url) as store:
        [key] = await store.keys(f"{config.redis_prefix}*race:{wren.code}")
        earlier = await store.dump(key)
        await play(wren, solution()[5:15])
        await store.restore(key, 0, earlier, replace=True)
    await play(rook, solution()[:2])
    await eventually(lambda: rook.boards[wren.seat] == wren.game.board)
    standings = (await club.clients["Wren"].race(wren.code)).standings
    assert {racer.name: racer.moves for racer in standings} == {"Wren": 15, "Rook": 2}


async def test_nothing_is_acknowledged_while_redis_is_away_and_play_goes_on_after(config):
    with RedisServer() as store:
        async with serve(replace(config, redis_url=store.url)) as server, Club(server.url) as club:
            [wren] = await club.race("Wren")
            store.stop()
            for move in solution():
                wren.play(move)
            await wren.until(lambda: wren.stalled)
            assert (wren.me.moves, wren.pending) == (0, len(solution()))
            with pytest.raises(Refusal, match="cannot reach its store"):
                await wren.say("anyone?")
            store.start()
            assert (await wren.finished())[0].moves == len(solution())
