"""The soak's `noise` part: what racers feel while someone else makes trouble on their node."""

import asyncio
import contextlib
import json
import statistics
import sys
import time

from freecell_client import Settings
from tests.bench.troubles import SEEDED, TROUBLES
from tests.support.cluster import Cluster
from tests.support.large_logs import store_log
from tests.support.racing import play

MOST_P99_RATIO, MOST_LATE_S, MOST_MIB = 3, 0.25, 400


async def shuffle(room, trips, until):
    """Move a card to and fro, and note when each move was made and how long its acknowledgement took."""
    while not until.is_set():
        began = time.monotonic()
        await play(room, ["undo" if room.game.can_undo else "1a"])
        trips.append((began, time.monotonic() - began))
        await asyncio.sleep(0.05)


@contextlib.asynccontextmanager
async def shuffling(cluster, name, count=8):
    """Racers on node 0, one to a room."""
    trips, until, rooms = [], asyncio.Event(), []
    for n in range(count):
        client = await cluster.player(f"{name} {n}")
        rooms.append(
            room := await client.join((await client.create(Settings(deal=1, size=1, countdown=0))).code)
        )
        await room.ready()
    async with asyncio.TaskGroup() as group:
        for room in rooms:
            group.create_task(shuffle(room, trips, until))
        yield rooms, trips
        until.set()


async def count_down(rooms):
    """How late each of these rooms started, one after the other."""
    late = []
    for room in rooms:
        await room.ready()
        began = time.monotonic()
        await room.started()
        late.append(time.monotonic() - began - room.info.settings.countdown)
    return late


@contextlib.asynccontextmanager
async def making(trouble, url):
    """From when it is under way until the block ends, in a process of its own."""
    command = sys.executable, "-m", "tests.bench.troubles", trouble, url
    process = await asyncio.create_subprocess_exec(*command, stdin=-1, stdout=-1)
    done = {}
    try:
        assert await process.stdout.readline() == b"ready\n", f"{trouble} did not begin"
        yield done
        output, _ = await process.communicate(b"stop\n")
        assert process.returncode == 0, f"{trouble} failed"
        done |= json.loads(output)
    finally:
        if process.returncode is None:
            process.kill()


async def case(redis, trouble, seconds):
    """On a new node with the default limits. Everyone has the same address."""
    async with Cluster(redis.url, 1) as cluster:
        for code, events in SEEDED.get(trouble, {}).items():
            await store_log(cluster.store, code, events())
        node, starter = cluster.nodes[0], await cluster.player("Starter")
        settings = Settings(deal=1, size=1, countdown=1)
        rooms = [await starter.join((await starter.create(settings)).code) for _ in range(seconds)]
        async with shuffling(cluster, "Racer") as (_, trips), making(trouble, node.url) as done:
            trips.clear()
            late = await count_down(rooms)
            cuts = statistics.quantiles([trip * 1000 for _, trip in trips], n=100, method="inclusive")
        return {
            "p99_ms": round(cuts[98], 1),
            "late_s": round(max(late), 3),
            "peak_mib": round(node.memory_mib(peak=True)),
            "did": done,
        }


async def noise(redis, scale, troubles=()):
    """Eight racers' acknowledgement times under each trouble, over those with none."""
    figures, seconds = {}, max(1, round(15 * scale))
    for trouble in ("quiet", *(troubles or list(TROUBLES)[1:])):
        figures[trouble] = found = await case(redis, trouble, seconds)
        found["p99_ratio"] = round(found["p99_ms"] / figures["quiet"]["p99_ms"], 2)
        print(trouble, found, file=sys.stderr)
    held = all(
        each["p99_ratio"] <= MOST_P99_RATIO and each["late_s"] < MOST_LATE_S and each["peak_mib"] < MOST_MIB
        for each in figures.values()
    )
    return figures | {"ok": held}
