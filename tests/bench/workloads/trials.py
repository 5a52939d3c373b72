"""Whether a trial costs more with ten times the players, and what racers feel when a large one closes."""

import asyncio
import itertools
import statistics
import time
from contextlib import ExitStack

import msgpack

from ..audit import percentile
from ..contenders import running
from ..dialects.ours import act, ask, expect, get, greet
from ..laps import lap_of
from ..report import Headline, Runs
from ..wire import Shortfall, for_each
from .growth import compare, read_costs, spent
from .trial_field import CODE, close_soon, store_trial

_PATH = f"/api/trials/{CODE}"
_TRIES = 100
_RUNNING_AT_THE_CLOSE, _RACERS = 500, 20
_SETTING_UP_S = 10
_MOST_UNSEALED_A_SECOND = 300
_numbers = itertools.count()


async def _start_try(port, name):
    """All that a browser does from the press of Start to its pace bars."""
    asking = await greet(port, f"/ws/trials/{CODE}", name)
    code = (await ask(asking, "attempt", "created"))["code"]
    asking.transport.close()
    link = await greet(port, f"/ws/rooms/{code}", name)
    await ask(link, "join", "seat")
    link.send(msgpack.packb({"t": "ready"}))
    await expect(link, "snapshot", lambda snapshot: snapshot["room"]["phase"] == "running")
    if not (await ask(link, "pace", "pace"))["runs"]:
        raise Shortfall("a try was given no pace to chase")
    return link


async def _try_costs(contender, lap):
    """CPU microseconds to start one try, and for its winning move with the count that follows."""
    port, before = contender.ports[0], spent(contender)
    link = await _start_try(port, f"Newcomer-{next(_numbers)}")
    starting = spent(contender) - before
    for n in range(1, len(lap.turns)):
        link.send(act(n, lap.turn(n).action))
    await expect(link, "m", lambda moved: moved["n"] == len(lap.turns) - 1)
    before = spent(contender)
    link.send(act(len(lap.turns), lap.win))
    await expect(link, "snapshot")
    await asyncio.sleep(0.03)
    finishing = spent(contender) - before
    link.transport.close()
    return starting * 1e6, finishing * 1e6


async def _costs(bench, contenders, lap):
    """For each contender. They take turns, so that noise falls on all."""
    totals = {each: (await get(each.ports[0], _PATH))["total"] for each in contenders}
    tries, count = {each: [] for each in contenders}, bench.scaled(_TRIES)
    for _, contender in itertools.product(range(count), contenders):
        tries[contender].append(await _try_costs(contender, lap))
    for each in contenders:
        if (await get(each.ports[0], _PATH))["total"] != totals[each] + count:
            raise Shortfall("a try was won and not counted")
    starts, finishes = (
        [statistics.median(one[part] for one in own) for own in tries.values()] for part in (0, 1)
    )
    costs = {"starting a try": starts, "finishing a try": finishes}
    for page, share in ("first", 0), ("middle", 0.5), ("last", 1):
        paths = {each: f"{_PATH}?offset={int(share * max(0, total - 20))}" for each, total in totals.items()}
        costs[f"standings, {page} page"] = await read_costs(bench, paths, "standings")
    return [dict(zip(costs, column, strict=True)) for column in zip(*costs.values(), strict=True)]


async def _race(contender, index, trips, until):
    """A racer in another room, who makes 20 moves a second."""
    lap = lap_of(1)
    _, [link] = await contender.dialect.start(contender.ports, lap, 1, index)
    for n in itertools.count(1):
        if (began := time.time()) > until:
            return
        link.send(act(n, lap.turn(n).action))
        await expect(link, "m")
        trips.append((began, (time.time() - began) * 1000))
        await asyncio.sleep(0.05)


async def _closing(bench, contender, creation):
    closes_at = await close_soon(contender, creation, round(_SETTING_UP_S * bench.scale + bench.seconds) + 3)
    port, until, trips = contender.ports[0], closes_at + 3 * bench.seconds, []
    await for_each(range(bench.scaled(_RUNNING_AT_THE_CLOSE)), lambda n: _start_try(port, f"Latecomer-{n}"))
    if time.time() > closes_at - bench.seconds:
        raise Shortfall("setting up left no quiet time before the close")
    racing = asyncio.gather(*(_race(contender, n, trips, until) for n in range(bench.scaled(_RACERS))))
    await asyncio.sleep(closes_at - time.time())
    while (await get(port, f"{_PATH}?limit=1"))["phase"] != "closed":
        if time.time() > until:
            raise Shortfall("the trial did not close")
        await asyncio.sleep(0.1)
    closed_at = time.time()
    await racing
    unsealed = (await get(port, f"/api/deals/{creation.deals[0]}"))["total"]
    spans = {"before": (closes_at - bench.seconds, closes_at - 0.1), "closing": (closes_at - 0.1, closed_at)}
    figures = {
        "closed after, s": closed_at - closes_at,
        "tries unsealed a second": unsealed / (until - closed_at),
    }
    for name, (began, ended) in (spans | {"unsealing": (closed_at, until)}).items():
        waits = sorted(trip for at, trip in trips if began <= at < ended)
        figures |= {
            f"{name}: racers' p99, ms": percentile(waits, 0.99),
            f"{name}: their worst, ms": waits[-1],
        }
    return figures


def trials(bench):
    bench.say("A trial with ten times the players. CPU of the server plus its store.")
    few, headlines, closings = 10 * bench.scaled(500), [], Runs()
    rooms = round(3 * bench.seconds * _MOST_UNSEALED_A_SECOND)
    for store in "Redis", "embedded":
        with ExitStack() as stack:
            servers = {
                n: stack.enter_context(running("ours", bench, embedded=store != "Redis"))
                for n in (few, 10 * few)
            }
            for players, server in servers.items():
                creation = bench.run_on(server, store_trial, players, rooms * (players > few))
            lap = lap_of(creation.deals[0])
            rounds = [bench.run_on(list(servers.values()), _costs, lap) for _ in range(bench.rounds or 3)]
            columns = [f"{store}, {players:,} players" for players in servers]
            headlines += compare(
                bench, Runs(zip(columns, zip(*rounds, strict=True), strict=True)), f" ({store})"
            )
            closings[store] = [figures := bench.run_on(servers[10 * few], _closing, creation)]
        for name in "closing", "unsealing":
            ratio = figures[f"{name}: racers' p99, ms"] / figures["before: racers' p99, ms"]
            headlines.append(Headline(f"racers' p99 while {name}, over before ({store})", ratio))
    bench.say(f"The larger one closes with {bench.scaled(_RUNNING_AT_THE_CLOSE)} tries running.")
    bench.say(closings.table({name: name for name in figures}))
    return headlines
