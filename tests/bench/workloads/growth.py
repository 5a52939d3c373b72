"""Whether a move, a join or a list costs more with ten times the rooms, or ten times the stored races."""

import itertools
import statistics
from contextlib import ExitStack
from dataclasses import replace
from time import monotonic

from ..contenders import running
from ..dialects.ours import get
from ..laps import lap_of
from ..report import Headline, Runs
from ..trial import side_by_side
from ..wire import Shortfall, for_each
from .archive import FAVOURITE, REGULAR, folded, store_races
from .racing import steady

_PAGE = 20
_JOINED_ROOMS, _JOIN_TURNS = 250, 10
_PAGES = {
    "leaderboard": ("/api/leaderboard", "players"),
    "player": (f"/api/players/{REGULAR}", "races"),
    "deal": (f"/api/deals/{FAVOURITE}", "best"),
}


def spent(contender):
    return sum(contender.cpu().values())


async def read_costs(bench, paths, rows):
    """CPU microseconds for one GET of each contender's path. They take turns, so that noise falls on all.

    It is the median, since some reads fall together with the pings to thousands of idle racers.
    """
    costs, until = {contender: [] for contender in paths}, monotonic() + bench.seconds / 2
    while True:
        for contender, path in paths.items():
            before = spent(contender)
            if not (await get(contender.ports[0], path))[rows]:
                raise Shortfall(f"GET {path} gave no {rows}")
            costs[contender].append((spent(contender) - before) * 1e6)
        if monotonic() > until:
            return [*map(statistics.median, costs.values())]


async def _page_costs(bench, contenders):
    """For each contender, the cost of each page."""
    costs = {}
    for name, (path, rows) in _PAGES.items():
        totals = {each: (await get(each.ports[0], path))["total"] for each in contenders}
        last = {each: f"{path}?offset={max(0, total - _PAGE)}" for each, total in totals.items()}
        costs[f"{name}, first page"] = await read_costs(bench, dict.fromkeys(contenders, path), rows)
        costs[f"{name}, last page"] = await read_costs(bench, last, rows)
    return [dict(zip(costs, column, strict=True)) for column in zip(*costs.values(), strict=True)]


async def _room_costs(bench, contenders):
    """A join here is a connection, a hello and a seat."""
    listings = await read_costs(bench, dict.fromkeys(contenders, "/api/rooms"), "rooms")
    count, used = bench.scaled(_JOINED_ROOMS / _JOIN_TURNS), dict.fromkeys(contenders, 0)
    for turn, contender in itertools.product(range(_JOIN_TURNS), contenders):
        used[contender] += await _cost_of_joins(contender, range(turn * count, (turn + 1) * count))
    joins = [seconds * 1e6 / (4 * count * _JOIN_TURNS) for seconds in used.values()]
    return [{"room list": listing, "join": join} for listing, join in zip(listings, joins, strict=True)]


async def _cost_of_joins(contender, indexes):
    port, ours = contender.ports[0], contender.dialect
    codes = await for_each(indexes, lambda index: ours.create(port, lap_of(1), 4, index))

    async def fill(index):
        for seat in range(4):
            await ours.join(port, codes[index - indexes[0]], index, seat)

    before = spent(contender)
    await for_each(indexes, fill)
    return spent(contender) - before


def _live_costs(runs):
    return [
        {"move": run["server_us"] + run["redis_us"], "join": run["join"], "room list": run["room list"]}
        for run in runs
    ]


def _load(bench):
    return replace(steady(bench), head_start=False)


def compare(bench, runs, where):
    small, large = runs
    costs = list(runs[small][0])
    bench.say(runs.table({cost: f"{cost}, µs" for cost in costs}))
    return [Headline(f"{cost}{where}", runs.ratio(cost, large, small)) for cost in costs]


def rooms(bench):
    load = _load(bench)
    bench.say(f"Ten times the rooms of 4 at the same {load.rate:,.0f} moves/s. CPU of the server plus Redis.")
    loads = {f"{count:,} rooms": replace(load, rooms=count) for count in (load.rooms, 10 * load.rooms)}

    def measure(order):
        return _live_costs(bench.side_by_side([("ours", loads[column]) for column in order], _room_costs))

    return compare(bench, bench.repeat(loads, measure, slow=True), "")


def history(bench):
    bench.say("Ten times the stored races and players. CPU of the server plus its store.")
    few = 10 * bench.scaled(1000)
    with ExitStack() as stack:
        redis, embedded = (
            {races: stack.enter_context(running("ours", bench, embedded=embed)) for races in (few, 10 * few)}
            for embed in (False, True)
        )
        began = monotonic()
        for step in store_races, folded:  # All four servers fold at once.
            for races, server in (*redis.items(), *embedded.items()):
                bench.run_on(server, step, races)
        bench.say(f"  Storing and folding them took {monotonic() - began:.0f} s.")
        headlines = _pages(bench, "Redis", redis) + _pages(bench, "embedded", embedded)
        servers = {f"Redis, {races:,} races": server for races, server in redis.items()}

        def measure(order):
            loads = {servers[column]: _load(bench) for column in order}
            return _live_costs(bench.run_on(loads, side_by_side, _room_costs))

        runs = bench.repeat(servers, measure, slow=True)
    return headlines + compare(bench, runs, " (Redis)")


def _pages(bench, store, servers):
    rounds = [bench.run_on(list(servers.values()), _page_costs) for _ in range(bench.rounds or 3)]
    columns = [f"{store}, {races:,} races" for races in servers]
    return compare(bench, Runs(zip(columns, zip(*rounds, strict=True), strict=True)), f" ({store})")
