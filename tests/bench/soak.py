"""The soak: real nodes on loopback, under faults, judged from the clients' own records. Run it alone.

Each part is bounded in count and time, and prints one JSON line. The exit status is 1 if anything was lost,
or if `noise` is over a bound.
"""

import asyncio
import json
import random
import time
from collections import Counter
from functools import cache, partial
from typing import Annotated

import typer

from freecell_client import Refusal, Settings, TournamentSettings, Unreachable, solve
from freecell_protocol.engine import deal
from tests.bench.noise import noise, shuffling
from tests.bench.troubles import TROUBLES
from tests.support.cluster import Cluster, Witness
from tests.support.racing import play, solution
from tests.support.raw import Raw
from tests.support.redis_server import RedisServer

UNLIMITED = [word for limit in ("players", "rooms", "reads") for word in (f"--address-{limit}", "1000000")]
PART_SECONDS = 900


@cache
def line_for(number):
    return solve(deal(number)).moves


async def again(request):
    """For a request that a kill may cut off. Asking twice leaves at worst an unused room."""
    while True:
        try:
            return await request()
        except (Unreachable, Refusal) as error:
            if isinstance(error, Refusal) and error.code != "unavailable":
                raise
            await asyncio.sleep(0.1)


async def race(client, code, pace, witnesses):
    room = await again(lambda: client.join(code))
    async with room:
        witnesses.append(witness := Witness(room))
        await room.ready()
        await room.started()
        await witness.play(await asyncio.to_thread(line_for, room.info.deal), pace * random.uniform(0.7, 1.3))
        await room.finished()


async def kills(redis, scale):
    """Rooms of four race over and over, and a double elimination is played, while nodes are killed."""
    bots, count = max(8, round(200 * scale)), max(2, round(100 * scale))
    entrants = max(4, bots // 25 * 4)
    async with Cluster(redis.url, 3, *UNLIMITED) as cluster:
        players = [await cluster.player(f"Bot {n}", n % 3, bot=True) for n in range(bots)]
        witnesses, killing = [], True

        async def table(four):
            while killing:
                settings = Settings(deal=random.randint(1, 20), countdown=0, size=4, min_racers=4)
                code = (await again(lambda settings=settings: four[0].create(settings))).code
                await asyncio.gather(*(race(each, code, 0.5 * scale, witnesses) for each in four))

        async def entrant(client, entry):
            async for code in entry.games():
                await race(client, code, 0.3 * scale, witnesses)

        created = await players[0].create_tournament(TournamentSettings(format="double", countdown=0))
        entries = [await client.follow(created.code) for client in players[:entrants]]
        for entry in entries:
            await entry.enter()
        await entries[0].start()
        async with asyncio.TaskGroup() as group:
            for client, entry in zip(players, entries, strict=False):
                group.create_task(entrant(client, entry))
            for first in range(entrants, bots - 3, 4):
                group.create_task(table(players[first : first + 4]))
            for _ in range(count):
                await asyncio.sleep(random.uniform(0.2, 1.2))
                node = random.choice(cluster.nodes)
                node.kill()
                await asyncio.to_thread(node.start)
            killing = False

        faults = Counter([fault for witness in witnesses for fault in await witness.faults(players[0])])
        stored = Counter(await cluster.results())
        cup = await players[0].tournament(created.code)
        played = sum(bool(match.races) for match in cup.matches)
        reset = any(match.stage == "reset" for match in cup.matches)
        figures = {
            "bots": bots,
            "kills": count,
            "races": len(stored),
            "acknowledged_moves": sum(witness.acknowledged for witness in witnesses),
            "racers_with_moves_lost": faults["lost"],
            "racers_with_moves_doubled": faults["doubled or changed"],
            "results_doubled": sum(times > 1 for times in stored.values()),
            "results_missing": len({witness.room.code for witness in witnesses} - stored.keys()),
            "tournament_matches": played,
        }
        whole = not faults and not figures["results_doubled"] and not figures["results_missing"]
        return figures | {"ok": whole and played == 2 * entrants - 2 + reset}


async def failover(redis, scale):
    """The longest that any of eight racers waits for an acknowledgement when their node fails."""
    rounds, waits, drains = max(1, round(5 * scale)), Counter(), []
    async with Cluster(redis.url, 2, *UNLIMITED) as cluster:
        node = cluster.nodes[0]
        for turn in range(rounds):
            for fault in ("kill", "freeze", "stop"):
                async with (
                    shuffling(cluster, f"{fault} {turn}") as (rooms, trips),
                    Raw(node.url, rooms[0].code) as raw,
                ):
                    await raw.enter("watch")
                    raw.socket.transport.pause_reading()
                    await asyncio.sleep(random.uniform(0.2, 2) * scale)
                    began = time.monotonic()
                    await asyncio.to_thread(getattr(node, fault))
                    drains += [time.monotonic() - began] * (fault == "stop")
                    await asyncio.sleep(0.2)
                    raw.socket.transport.abort()
                waits[fault] = max(waits[fault], *(seconds for _, seconds in trips))
                node.kill()
                await asyncio.to_thread(node.start)
    figures = {f"{fault}_wait_s": round(seconds, 2) for fault, seconds in waits.items()}
    return figures | {"drain_s": round(max(drains), 2), "rounds": rounds}


async def memory(redis, scale):
    """A node's resident memory after ten times as many finished races."""
    first, sizes = max(10, round(1000 * scale)), []
    async with Cluster(redis.url, 1, *UNLIMITED) as cluster:
        players = [await cluster.player(f"Racer {n}") for n in range(10)]

        async def races(client, count):
            for _ in range(count):
                async with await client.join(
                    (await client.create(Settings(deal=1, size=1, countdown=0))).code
                ) as room:
                    await room.ready()
                    await play(room, solution())
                    await room.finished()

        for count in (first, 9 * first):
            await asyncio.gather(*(races(client, count // len(players)) for client in players))
            sizes.append(cluster.nodes[0].memory_mib())
        finished = len(await cluster.results())
    figures = {"races": finished, "first_tenth_mib": round(sizes[0], 1), "all_mib": round(sizes[1], 1)}
    return figures | {"ratio": round(sizes[1] / sizes[0], 3), "ok": finished == 10 * first}


PARTS = {part.__name__: part for part in (kills, failover, noise, memory)}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"of {', '.join(PARTS)}; all by default")] = None,
    scale: Annotated[float, typer.Option(help="a fraction of the full size")] = 1,
    trouble: Annotated[list[str] | None, typer.Option(help="run only these cases of noise")] = None,
):
    """Break real nodes on loopback, and measure. Run it alone."""
    if unknown := (set(parts or ()) - PARTS.keys()) | (set(trouble or ()) - TROUBLES.keys()):
        raise typer.BadParameter(f"there is no {unknown.pop()}")
    held, runs = True, PARTS | {"noise": partial(noise, troubles=trouble)}
    for name in parts or PARTS:
        with RedisServer() as redis:
            figures = asyncio.run(asyncio.wait_for(runs[name](redis, scale), PART_SECONDS))
        print(json.dumps({"part": name} | figures), flush=True)
        held &= figures.get("ok", True)
    raise typer.Exit(0 if held else 1)


if __name__ == "__main__":
    typer.run(main)
