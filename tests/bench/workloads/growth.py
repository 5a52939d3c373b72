"""Whether a move, a join or a list costs more with ten times the rooms, or ten times the stored races."""

from contextlib import ExitStack
from dataclasses import replace
from time import monotonic

from ..contenders import running
from ..dialects.ours import get
from ..laps import lap_of
from ..report import Runs, Target
from ..trial import trial
from ..wire import Shortfall, for_each
from .archive import FAVOURITE, REGULAR, folded, store_races
from .racing import steady

_WITHIN = 1.3
_PAGE = 20
_PAGES = {
    "leaderboard": ("/api/leaderboard", "players"),
    "player": (f"/api/players/{REGULAR}", "races"),
    "deal": (f"/api/deals/{FAVOURITE}", "best"),
}


def _spent(contender):
    return sum(contender.cpu().values())


async def _read_costs(bench, paths, rows):
    """CPU microseconds for one GET of each contender's path. They take turns, so that noise falls on all."""
    for contender, path in paths.items():
        if not (await get(contender.ports[0], path))[rows]:
            raise Shortfall(f"GET {path} gave no {rows}")
    reads, until, before = 0, monotonic() + bench.seconds / 10, [*map(_spent, paths)]
    while not reads or monotonic() < until:
        for contender, path in paths.items():
            await get(contender.ports[0], path)
        reads += 1
    return [(_spent(contender) - was) * 1e6 / reads for contender, was in zip(paths, before, strict=True)]


async def _page_costs(bench, contenders):
    """For each contender, the cost of each page."""
    costs = {}
    for name, (path, rows) in _PAGES.items():
        totals = {each: (await get(each.ports[0], path))["total"] for each in contenders}
        last = {each: f"{path}?offset={max(0, total - _PAGE)}" for each, total in totals.items()}
        costs[f"{name}, first page"] = await _read_costs(bench, dict.fromkeys(contenders, path), rows)
        costs[f"{name}, last page"] = await _read_costs(bench, last, rows)
    return [dict(zip(costs, column, strict=True)) for column in zip(*costs.values(), strict=True)]


async def _room_costs(bench, contender):
    """A join here is a connection, a hello and a seat."""
    [listing] = await _read_costs(bench, {contender: "/api/rooms"}, "rooms")
    port, ours, indexes = contender.ports[0], contender.dialect, range(bench.scaled(250))
    codes = await for_each(indexes, lambda index: ours.create(port, lap_of(1), 4, index))

    async def fill(index):
        for seat in range(4):
            await ours.join(port, codes[index], index, seat)

    before = _spent(contender)
    await for_each(indexes, fill)
    return {"room list": listing, "join": (_spent(contender) - before) * 1e6 / (4 * len(codes))}


async def _live_costs(bench, contender, load):
    figures = await trial(bench, contender, load, also=_room_costs)
    return {"move": figures["server_us"] + figures["redis_us"]} | {
        cost: figures[cost] for cost in ("join", "room list")
    }


def _load(bench):
    return replace(steady(bench), head_start=False)


def _compare(bench, runs, where):
    small, large = runs
    costs = list(runs[small][0])
    bench.say(runs.table({cost: f"{cost}, µs" for cost in costs}))
    return [Target(f"{cost}{where}", runs.ratio(cost, large, small), at_most=_WITHIN) for cost in costs]


def rooms(bench):
    load = _load(bench)
    bench.say(f"Ten times the rooms of 4 at the same {load.rate:,.0f} moves/s. CPU of the server plus Redis.")
    loads = {f"{count:,} rooms": replace(load, rooms=count) for count in (load.rooms, 10 * load.rooms)}
    runs = bench.interleave(loads, lambda column: bench.run("ours", _live_costs, loads[column]), slow=True)
    return _compare(bench, runs, "")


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
        targets = _pages(bench, "Redis", redis) + _pages(bench, "embedded", embedded)
        servers = {f"Redis, {races:,} races": server for races, server in redis.items()}
        runs = bench.interleave(
            servers, lambda column: bench.run_on(servers[column], _live_costs, _load(bench)), slow=True
        )
    return targets + _compare(bench, runs, " (Redis)")


def _pages(bench, store, servers):
    rounds = [bench.run_on(list(servers.values()), _page_costs) for _ in range(bench.rounds or 3)]
    columns = [f"{store}, {races:,} races" for races in servers]
    return _compare(bench, Runs(zip(columns, zip(*rounds, strict=True), strict=True)), f" ({store})")
