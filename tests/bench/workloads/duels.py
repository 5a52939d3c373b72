"""How much of Redis's memory a finished duel keeps: its replay, its result, and its rows in every list."""

import asyncio
from collections import Counter
from itertools import chain, cycle, islice
from random import Random

import redis

from freecell_protocol.engine import CELLS, COLUMNS, Move, Rules, solve
from freecell_server.features.rooms import packing
from tests.support.racing import Club, eventually

from ..dialects.ours import get
from ..report import Headline, number, table
from ..wire import Shortfall

_DUELS = 400
_PAIRS = {"100 races each": 4, "200 races each": 2}
"""How many pairs of players share the duels. Redis has a small form for a list of up to 128."""
_PAUSE_SECONDS = 0.05, 0.6
"""Between moves. Times that vary take more room."""


def _redis_bytes(contender):
    info = contender.redis.tell("INFO")
    return info["used_memory"] - info["mem_clients_normal"] - info["mem_aof_buffer"]


async def packed(contender):
    """Wait until no finished race is left to pack. Looking costs Redis time, so it begins late."""
    await asyncio.sleep(packing.AFTER_MS / 1000 + 1)
    with redis.Redis.from_url(contender.redis.url) as store:
        await eventually(lambda: not any(store.zscan_iter("freecell:due", "pack:*")))


def _bytes_by_kind(contender):
    sizes = Counter()
    with redis.Redis.from_url(contender.redis.url) as store:
        for key in store.scan_iter(count=1000):
            sizes[" ".join(key.decode().split(":")[1:3])] += store.memory_usage(key, samples=0) or 0
    return sizes


async def _duel(club, names, chance):
    """It is rated, and each racer wins by a line of their own. Gives its code and its number of moves."""
    rooms = await club.race(*names, deal=None, spectator_delay=None)

    async def race(room, first):
        room.play(first)
        solution = await asyncio.to_thread(solve, room.game.board, Rules())
        for move in solution.moves:
            await asyncio.sleep(chance.uniform(*_PAUSE_SECONDS))
            room.play(move)
        if solution.outcome != "solved":
            await room.forfeit()
        await room.rated()
        await room.close()
        return 1 + len(solution.moves)

    firsts = [Move(column, CELLS[0]) for column in chance.sample(COLUMNS, 2)]
    return rooms[0].code, sum(await asyncio.gather(*map(race, rooms, firsts)))


async def _measure(bench, contender, pairs):
    async def play(count):
        async with Club(f"ws://127.0.0.1:{contender.ports[0]}") as club:
            club.clients = known
            for name in chain(*pairs):
                await club.player(name)
            duels = []
            for names in islice(cycle(pairs), count):
                duels.append(asyncio.create_task(_duel(club, names, chance)))
                await asyncio.sleep(0.03)
            played = dict(await asyncio.gather(*duels))
        await packed(contender)
        return played, _redis_bytes(contender), _bytes_by_kind(contender)

    known, chance = {}, Random(1)
    _, before, kinds_before = await play(len(pairs))
    played, after, kinds = await play(count := bench.scaled(_DUELS))
    contender.restart()
    for code, moves in played.items():
        standings = (await get(contender.ports[0], f"/api/races/{code}"))["standings"]
        if sum(racer["moves"] for racer in standings) != moves:
            raise Shortfall(f"the stored race {code} lacks some of its {moves} moves")
    by_kind = [[kind, number(size / count)] for kind, size in (kinds - kinds_before).most_common()]
    bench.say(
        f"  {count} duels of {sum(played.values()) / count:.0f} moves.", table([["key", "bytes"], *by_kind])
    )
    return (after - before) / count / 1024


def duels(bench):
    headlines = []
    for what, count in _PAIRS.items():
        kib = bench.run("ours", _measure, [(f"Ann{n}", f"Bob{n}") for n in range(count)])
        headlines.append(Headline(f"KiB in Redis for a finished duel, among players with {what}", kib))
    return headlines
