"""What two nodes ask of one Redis, and from that how many racers it can carry."""

import asyncio
import math
from dataclasses import replace
from time import monotonic

from ..dialects.ours import act, get
from ..generator import answered
from ..report import LABELS, number, table
from ..trial import Load, open_rooms
from ..wire import PATIENCE_S, Shortfall, frame, hang_up
from . import one_redis
from .duels import packed

_PACE = 0.5
"""Moves a second by one racer: the server's hard bot, and a quick person."""
_SIZES = (1000, 4000, 10_000, 30_000, 100_000)
_HEADROOM = 0.7
"""The share of a core that a node is planned to use."""
_LONGEST_WIN = 100


async def _whole_races(bench, contender, count):
    """Redis's CPU for all of a race but the moves."""
    port = contender.ports[0]

    for wave in (1, 2):  # The first also creates the players.
        began = contender.cpu()["redis"]
        rooms = await open_rooms(contender, Load(rooms=count), _LONGEST_WIN)
        racers, started = [racer for room in rooms for racer in room.racers], contender.cpu()["redis"]
        for racer in racers:
            racer.flood(1, len(racer.lap.turns) - 1)
        await answered(racers)
        played = contender.cpu()["redis"]
        for racer in racers:
            racer.transport.write(frame(act(racer.sent + 1, racer.lap.win)))
        await _recorded(port, [count - 1], wave)
        ended = contender.cpu()["redis"]
        await _recorded(port, range(count), wave)
        hang_up()
        waiting = contender.cpu()["redis"]
        await packed(contender)
        ended += contender.cpu()["redis"] - waiting
    return {
        "us": (started - began + ended - played) * 1e6 / count,
        "moves": sum(racer.sent + 1 for racer in racers) / count,
    }


async def _recorded(port, indexes, races):
    """Wait until the first racer of each of these rooms has that many races in their history."""
    deadline = monotonic() + PATIENCE_S
    for index in indexes:
        while (await get(port, f"/api/players/Racer-{index}-0?limit=1"))["total"] < races:
            if monotonic() > deadline:
                raise Shortfall("a race that all had won was not recorded")
            await asyncio.sleep(0.05)


def nodes(bench):
    bench.say(f"Two nodes, which share a core, on one Redis. Rooms of 4, each racer making {_PACE} moves/s.")
    few, many = (bench.scaled(racers / 4) for racers in _SIZES[:2])
    small = Load(rooms=few, rate=4 * few * _PACE)
    loads = {
        f"{4 * few:,} racers": small,
        f"{4 * few:,}, rooms split": replace(small, split=True),
        f"{4 * many:,} racers": Load(rooms=many, rate=4 * many * _PACE),
    }
    runs = bench.interleave(
        loads, lambda column: bench.side_by_side([("ours", loads[column])], nodes=2)[0], slow=True
    )
    bench.say(
        runs.table(LABELS | {"server_us": "nodes' CPU, µs/move", "server_percent": "nodes, % of a core"})
    )
    race = bench.run("ours", _whole_races, few, nodes=2)
    bench.say(
        f"  A race of 4 has {race['moves']:.0f} moves. Opening, joining, ending, recording and packing it "
        f"take Redis {number(race['us'])} µs."
    )
    bench.say("", "Pretend nodes, which only store moves, on one Redis.")
    redis_us = one_redis.measure(bench, [racers * _PACE * bench.scale for racers in _SIZES])
    bench.say("", _sizing(runs.median([*loads][-1], "server_us"), redis_us, race))
    return []


def _sizing(server_us, redis_us, race):
    """`redis_us` is what a move costs Redis at each rate. Its share of a whole race's cost is added."""
    rows = [["racers", "moves/s", "nodes", "Redis, % of a core: moves", "with whole races"]]
    for moves, each in redis_us.items():
        figures = [
            round(moves / _PACE),
            round(moves),
            math.ceil(moves * server_us / 1e6 / _HEADROOM),
            moves * each / 1e4,
            moves * (each + race["us"] / race["moves"]) / 1e4,
        ]
        rows.append([*map(number, figures)])
    return table(rows)
