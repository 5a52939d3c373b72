"""The machines of one run: a store, some nodes and the network, and a diary of what befell them."""

import asyncio
import itertools
import math
from random import Random

from freecell_server import Config, serve
from freecell_server.store import StoreError
from tests.simulation.loop import Process, current_process
from tests.simulation.memory_store import MemoryStore
from tests.simulation.network import Network
from tests.simulation.store_link import StoreLink

_EPOCH_MS = 1_800_000_000_000
_DAY_MS = 86_400_000
MOST_DRIFT = 0.002
_IDLE_ROOM_SECONDS = 60
"""A ghost's room stays empty if the answer that named it is lost, and the run waits for it to close."""
_PACES_MS = [0, 0, 0, 50]
"""Those who play to win take about 50 ms a move, so that pace catches some of their wins and not others."""


class World:
    def __init__(self, loop, seed):
        self.loop = loop
        self.seed = seed
        self.random = self.dice("world")
        self.network = loop.network = Network(loop, self.dice("network"))
        self.epoch_ms = _EPOCH_MS
        """What the store's clock says as the run begins."""
        self.passes_midnight = False
        self.store = MemoryStore(lambda: self.store_time(loop.now))
        self.store_latency = self.random.choice([0.0005, 0.005, 0.03])
        self.fastest_pace_ms = self.dice("pace").choice(_PACES_MS)
        self.clock_steps = []
        """When the store's clock jumped, and by how many milliseconds."""
        self.steps_while_frozen = []
        """When it did so with no node awake."""
        self.nodes = []
        self.lives = []
        """When each node began to serve, and when it was stopped or killed."""
        self.processes = []
        self.diary = []
        self.exceptions = []
        self.calm_at = 0.0
        """When the last fault ended."""
        self.stuck_jobs = []
        """Those that were still due when the scenario had waited its longest for them."""
        self.settled_at = math.inf
        """When nothing was left to do, and no fault was to come."""
        self.views = []
        self.followed = []
        self.pages = []
        """All that was read over HTTP."""
        self.errands = []
        """Tasks that the run waits for, since they may begin something when nothing is due."""
        self.gave_up = {}
        """When each person who was left alone in the quick-race queue stopped waiting."""
        self._durable = 0
        self._numbers = itertools.count(1)

    def dice(self, purpose):
        return Random(f"{self.seed}:{purpose}")

    def note(self, text):
        self.diary.append((self.loop.now, text))

    def store_time(self, true_time):
        stepped = sum(ms for at, ms in self.clock_steps if at <= true_time)
        return self.epoch_ms + int(true_time * 1000) + stepped

    def begin_before_midnight(self, seconds):
        self.epoch_ms = (_EPOCH_MS // _DAY_MS + 1) * _DAY_MS - seconds * 1000
        self.passes_midnight = True

    def process(self, name):
        """Each one's clock starts somewhere else, and runs fast or slow."""
        offset, drift = self.random.uniform(0, 1e5), self.random.uniform(-MOST_DRIFT, MOST_DRIFT)
        self.processes.append(Process(f"{name}/{next(self._numbers)}", offset=offset, rate=1 + drift))
        return self.processes[-1]

    def make_durable(self):
        """No tail reaches back beyond this: to a registration, or the creation of what is played."""
        self._durable = len(self.store.journal)

    def lose_tail(self, kept):
        self.store.lose_after(max(self._durable, kept))
        self.calm_at = max(self.calm_at, self.loop.now)
        for node in self.nodes:
            node.link.go_deaf(0)

    def start_node(self):
        self.nodes.append(SimulatedNode(self))

    async def open_store(self, **_):
        """In place of the server's own."""
        return next(node.link for node in self.nodes if node.process is current_process())


class SimulatedNode:
    def __init__(self, world):
        self.process = world.process("node")
        dice = world.dice(self.process.name)
        self.link = self.process.context.run(StoreLink, world.store, dice, world.store_latency)
        self.link.down_until = min((node.link.down_until for node in world.nodes), default=0.0)
        self._world = world
        self._stopping = asyncio.Event()
        self._life = [math.inf, math.inf]
        world.lives.append(self._life)
        self.process.spawn(self._serve())

    async def _serve(self):
        config = Config(idle_room_seconds=_IDLE_ROOM_SECONDS, fastest_pace_ms=self._world.fastest_pace_ms)
        while not self._stopping.is_set():
            try:
                async with serve(config):
                    self._life[0] = self._world.loop.now
                    await self._stopping.wait()
            except StoreError:
                await asyncio.sleep(0.5)

    def stop(self):
        self._world.nodes.remove(self)
        self._life[1] = self._world.loop.now
        self._stopping.set()

    def kill(self, *, reset):
        self._world.nodes.remove(self)
        self._life[1] = self._world.loop.now
        self.process.freeze()
        self._world.network.unplug(self.process, reset=reset)
