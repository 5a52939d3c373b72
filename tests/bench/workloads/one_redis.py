"""What moves alone cost one Redis, at rates that need more nodes than one machine can run.

Each pretend node is the server's own writer and store. It appends a move to one of its rooms' logs as a real
one does, under the guard of that log's head, and hears every other node's wake-ups.
"""

import asyncio
import math
from contextlib import ExitStack
from time import monotonic

from freecell_server.features.rooms.rules.events import Acted
from freecell_server.runtime.machine import encode
from freecell_server.runtime.wakes import Wakes
from freecell_server.runtime.writer import Writer
from freecell_server.store import EMPTY, Append, Commit, Head, open_store
from tests.support.redis_server import RedisServer

from ..machine import cpu_seconds
from ..wire import PATIENCE_S, Shortfall

_MOVES_A_NODE = 5000
_MOVES_A_ROOM = 2
"""Each second."""
_MOVE = Acted(1_800_000_000_000, 0, "3a", b"\x02\x08")


class _Room:
    """A source of commits for the writer."""

    def __init__(self, key, node):
        self.key, self.node, self.head, self.waiting = key, node, EMPTY, 0

    def prepare(self):
        self.flying, self.waiting = self.waiting, 0
        write = Append(self.key, encode([_MOVE] * self.flying))
        self.commit = Commit([write], {self.key: self.head}, {}, [self.key])
        return self.commit

    def settle(self, conflict):
        if conflict is None:
            self.head = Head(self.head.position + 1, self.commit.token)
            self.node.stored += self.flying


class _Node:
    def __init__(self, number, store, rate):
        self.store, self.rate, self.wakes = store, rate, Wakes()
        self.writer = Writer(store, self.wakes)
        self.rooms = [_Room(f"race:{number}-{n}", self) for n in range(math.ceil(rate / _MOVES_A_ROOM))]
        self.sent = self.stored = 0

    def send_until(self, seconds):
        while self.sent < seconds * self.rate:
            room = self.rooms[self.sent % len(self.rooms)]
            room.waiting += 1
            self.writer.enlist(room)
            self.sent += 1


async def _load(bench, redis, rate):
    count = math.ceil(rate / _MOVES_A_NODE)
    stores = [await open_store(redis_url=redis.url, data_dir=None) for _ in range(count)]
    nodes = [_Node(number, store, rate / count) for number, store in enumerate(stores)]
    work = [
        job for node in nodes for job in (node.writer.run(), node.wakes.follow(node.store, node.writer.id))
    ]
    tasks, began = [*map(asyncio.create_task, work)], monotonic()

    async def sample_at(seconds):
        while (passed := monotonic() - began) < seconds:
            for node in nodes:
                node.send_until(passed)
            await asyncio.sleep(0.002)
        return passed, cpu_seconds(redis.pid), sum(node.stored for node in nodes)

    try:
        samples = await sample_at(bench.warm_up), await sample_at(bench.warm_up + bench.seconds)
        await asyncio.wait_for(asyncio.gather(*(node.writer.drain() for node in nodes)), PATIENCE_S)
        if any(node.stored != node.sent for node in nodes):
            raise Shortfall("a pretend node's move was not stored")
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for store in stores:
            await store.close()
    seconds, cpu, moves = (after - before for before, after in zip(*samples, strict=True))
    return {
        "moves_per_s": moves / seconds,
        "redis_us": cpu * 1e6 / moves,
        "redis_percent": cpu * 100 / seconds,
    }


def measure(bench, rates):
    """The figures for each rate, with a fresh Redis on a core of its own."""

    def one(rate):
        with ExitStack() as stack:
            with bench.cores.server():
                redis = stack.enter_context(RedisServer("--appendfsync", "everysec"))
            return bench.run_on(redis, _load, rate)

    columns = {f"{rate:,.0f} moves/s": rate for rate in rates}
    runs = bench.interleave(columns, lambda column: one(columns[column]), slow=True)
    bench.say(runs.table())
    return {rate: runs.median(column, "redis_us") for column, rate in columns.items()}
