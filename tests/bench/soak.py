"""The soak: real nodes on loopback, under faults, judged from the clients' own records. Run it alone.

Each part is bounded in count and time, and prints one JSON line. The exit status is 1 if anything was lost,
or if `noise` is over a bound.
"""

import asyncio
import json
import random
import time
from collections import Counter
from functools import partial
from typing import Annotated

import typer

from freecell_client import Settings
from tests.bench.kills import kills
from tests.bench.noise import noise, shuffling
from tests.bench.troubles import TROUBLES
from tests.support.cluster import UNLIMITED, Cluster
from tests.support.racing import play, solution
from tests.support.raw import Raw
from tests.support.redis_server import RedisServer

PART_SECONDS, SECONDS_A_KILL = 900, 5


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
    count: Annotated[int, typer.Option("--kills", min=1, max=10_000, help="how many in that part")] = 1000,
    trouble: Annotated[list[str] | None, typer.Option(help="run only these cases of noise")] = None,
):
    """Break real nodes on loopback, and measure. Run it alone."""
    if unknown := (set(parts or ()) - PARTS.keys()) | (set(trouble or ()) - TROUBLES.keys()):
        raise typer.BadParameter(f"there is no {unknown.pop()}")
    held, runs = (
        True,
        PARTS | {"noise": partial(noise, troubles=trouble), "kills": partial(kills, count=count)},
    )
    for name in parts or PARTS:
        with RedisServer("--appendfsync", "everysec") as redis:
            seconds = PART_SECONDS + SECONDS_A_KILL * count * (name == "kills")
            figures = asyncio.run(asyncio.wait_for(runs[name](redis, scale), seconds))
        print(json.dumps({"part": name} | figures), flush=True)
        held &= figures.get("ok", True)
    raise typer.Exit(0 if held else 1)


if __name__ == "__main__":
    typer.run(main)
