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

_PACE = 0.5
"""Moves a second by one racer: the server's hard bot, and a quick person."""
_SIZES = (1000, 4000, 10_000, 30_000, 100_000)
_HEADROOM = 0.7
"""The share of a core that a node or Redis is planned to use."""
_LONGEST_WIN = 100


async def _whole_races(bench, contender, count):
    """Redis's memory for a finished race, and its CPU for all of a race but the moves."""
    port = contender.ports[0]

    for wave in (1, 2):  # The first also creates the players.
        memory, began = _redis_bytes(contender), contender.cpu()["redis"]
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
    return {
        "kib": (_redis_bytes(contender) - memory) / 1024 / count,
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


def _redis_bytes(contender):
    info = contender.redis.tell("INFO")
    return info["used_memory"] - info["mem_clients_normal"] - info["mem_aof_buffer"]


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
        f"  A finished race of 4, with {race['moves']:.0f} moves, keeps {number(race['kib'])} KiB in Redis.",
        f"  Opening, joining, ending and recording it take Redis {number(race['us'])} µs.",
    )
    bench.say("", *_sizing(runs, loads, race))
    return []


def _sizing(runs, loads, race):
    small, _, kept = runs
    measured = {loads[column].rooms * 4: column for column in (small, kept)}

    def redis_cores(racers, column):
        return racers * _PACE * (runs.median(column, "redis_us") + race["us"] / race["moves"]) / 1e6

    rows = [["racers", "moves/s", "nodes", "Redis, % of a core", "Redis MiB/hour", "basis"]]
    for racers in sorted({*measured, *_SIZES}):
        column, moves = measured.get(racers, kept), racers * _PACE
        figures = [
            racers,
            round(moves),
            math.ceil(moves * runs.median(column, "server_us") / 1e6 / _HEADROOM),
            100 * redis_cores(racers, column),
            moves * 3600 / race["moves"] * race["kib"] / 1024,
        ]
        rows.append([*map(number, figures), "measured" if racers in measured else "extrapolated"])
    ends = f"{round(_HEADROOM / redis_cores(1, kept), -3):,.0f}"
    return [
        table(rows),
        "  Measured: moves at that size, plus the cost of whole races from the lines above.",
        f"  Extrapolated: a straight line through {kept}. It leaves out that",
        "  batches grow with load, which helps, and that every node hears all wake-ups, which does not.",
        f"  At {_HEADROOM:.0%} of a core, which is also what a node is given, one Redis ends near {ends}",
        "  racers. Finished races are kept, so its memory can end it sooner.",
    ]
