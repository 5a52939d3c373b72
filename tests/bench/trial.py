"""One run of contenders under load: set up, warm up, measure, and then check everything."""

import asyncio
import contextlib
import itertools
import math
import os
import random
import signal
from collections import Counter
from dataclasses import dataclass
from time import monotonic

from .audit import audit, percentile, within
from .gallery import open_gallery
from .generator import Racer, answered, flood, pace
from .laps import lap_for_room
from .machine import cpu_seconds, stolen_seconds
from .profiling import print_profile, profiled
from .wire import Shortfall, for_each, hang_up

_FASTEST = 250_000
"""Moves a second that a flood is prepared for."""
_LONGEST_HEAD_START = 50
_TURN_S = 1.0
_WAKING_S, _LEAD_IN_S, _LAST_TICK_S = 0.03, 0.35, 0.08
"""Around a turn's window: for overdue timers, for the load to settle, and for the last moves to be shown."""


@dataclass(frozen=True, kw_only=True)
class Load:
    rooms: int
    size: int = 4
    rate: float | None = None
    """Moves a second in all. None saturates."""
    spectators: int = 0
    """Of the first room."""
    head_start: bool = False
    """Each racer first floods some way into its deal, which warms a JIT and mixes openings with endings."""
    split: bool = False
    """With several nodes, a room's racers use them all."""
    windows: int = 1
    """How many times the usual time to measure for."""


@dataclass
class Room:
    code: str
    racers: list[Racer]

    @property
    def played(self):
        return [racer.sent for racer in self.racers]


async def open_rooms(contender, load, most_moves):
    ports, dialect = contender.ports, contender.dialect

    async def start(index):
        nodes = ports if load.split else [ports[index % len(ports)]]
        return await dialect.start(nodes, lap_for_room(index), load.size, index)

    started = await for_each(range(load.rooms), start)
    return [
        Room(
            code,
            [Racer(link, lap_for_room(index), seat, dialect, most_moves) for seat, link in enumerate(links)],
        )
        for index, (code, links) in enumerate(started)
    ]


class Trial:
    """One contender's part in a run."""

    def __init__(self, bench, contender, load):
        self.bench, self.contender, self.load = bench, contender, load
        self._helpers = {"generator": os.getpid()}
        self._windows, self._cpu, self._lateness = [], Counter(), []

    async def set_up(self, stack):
        bench, load = self.bench, self.load
        loaded = bench.warm_up + 2 * bench.seconds * load.windows
        each = math.ceil((load.rate or _FASTEST) * loaded / (load.rooms * load.size))
        self._rooms = await open_rooms(self.contender, load, each + _LONGEST_HEAD_START)
        self._racers = racers = [racer for room in self._rooms for racer in room.racers]
        if load.spectators:
            self._gallery = gallery = await stack.enter_async_context(open_gallery())
            code = self._rooms[0].code
            await gallery.seat(
                self.contender, code, racers[0].lap, load.spectators, pinned=bench.cores.pinned
            )
            self._helpers["spectators"] = gallery.process.pid
        if load.head_start:
            chance = random.Random(1)
            for racer in racers:
                racer.flood(1, chance.randint(1, _LONGEST_HEAD_START))
            await answered(racers)

    async def apply_load(self, seconds):
        began = monotonic()
        try:
            if rate := self.load.rate:
                self._lateness += await pace(self._racers, rate, began, seconds, len(self._lateness))
            else:
                await flood(self._racers, self.bench.window, began + seconds)
            await answered(self._racers)
        except Shortfall as shortfall:
            raise Shortfall(f"{self.contender.name}: {shortfall}") from None

    async def take_turn(self, lead_in, seconds):
        await asyncio.gather(self._measure(lead_in, seconds), self.apply_load(lead_in + seconds))
        await asyncio.sleep(_LAST_TICK_S)

    async def _measure(self, lead_in, seconds):
        """Note the window as it really fell, and the CPU seconds of each part in it."""
        contender, until = self.contender, monotonic() + lead_in + seconds

        def sample():
            helpers = {part: cpu_seconds(pid) for part, pid in self._helpers.items()}
            return monotonic(), contender.cpu() | helpers | {"stolen": stolen_seconds()}

        await asyncio.sleep(lead_in)
        async with profiled(self.bench.profile if contender.name == "ours" else None, contender.pids[0]):
            began, before = sample()
            await asyncio.sleep(until - monotonic())
            ended, after = sample()
        self._windows.append((began, ended))
        self._cpu.update({part: after[part] - before[part] for part in after})

    async def audit(self):
        """Check that every move reached everyone, and give the figures."""
        contender, racers, rooms = self.contender, self._racers, self._rooms
        figures = await self._gallery.lag(rooms[0].racers, self._windows) if self.load.spectators else {}
        stories = await audit(contender.dialect, racers, [room.played for room in rooms for _ in room.racers])
        if self.bench.profile and contender.name == "ours":
            print_profile(self.bench.profile, contender.pids[0])
        acks = [racer.arrivals(story.acks) for racer, story in zip(racers, stories, strict=True)]
        if self.load.rate:
            figures |= self._latencies(acks) | self._rivals_lag(dict(zip(racers, stories, strict=True)))
        return figures | self._costs(acks)

    async def check_stored(self):
        await self.contender.check_stored(self._rooms)

    def _costs(self, acks):
        moves = sum(within(self._windows, at) for times in acks for at in times)
        seconds = sum(ended - began for began, ended in self._windows)
        figures = {"moves_per_s": moves / seconds}
        for part, used in self._cpu.items():
            figures[f"{part}_us"] = used * 1e6 / moves if moves else math.inf
            figures[f"{part}_percent"] = used * 100 / seconds
        figures["with_redis_us"] = figures["server_us"] + figures.get("redis_us", 0)
        return figures

    def _waits(self, mover, times):
        """From when each of a racer's paced moves was due, until its time in `times`."""
        paced = zip(mover.due, times[len(times) - len(mover.due) :], strict=True)
        return [(at - due) * 1000 for due, at in paced if within(self._windows, due)]

    def _rivals_lag(self, stories):
        lags = sorted(
            wait
            for room in self._rooms
            for mover, rival in itertools.permutations(room.racers, 2)
            for wait in self._waits(mover, rival.arrivals(stories[rival].shown[mover.seat]))
        )
        return {"rival_p50_ms": percentile(lags, 0.5), "rival_p99_ms": percentile(lags, 0.99)} if lags else {}

    def _latencies(self, acks):
        waits = sorted(wait for each in zip(self._racers, acks, strict=True) for wait in self._waits(*each))
        late = sorted(late * 1000 for due, late in self._lateness if within(self._windows, due))
        return {
            "ack_p50_ms": percentile(waits, 0.5),
            "ack_p99_ms": percentile(waits, 0.99),
            "late_p99_ms": percentile(late, 0.99),
        }


async def side_by_side(bench, loads, also=None):
    """The figures of each contender under its load.

    A shared machine's speed drifts from one second to the next, so they take short turns, and those that wait
    are stopped. `await also(bench, contenders)` gives more figures for each, with the racers still there.
    """
    trials = [Trial(bench, contender, load) for contender, load in loads.items()]
    seconds = bench.seconds * trials[0].load.windows
    async with contextlib.AsyncExitStack() as stack:
        for trial in trials:
            await trial.set_up(stack)
        if len(trials) == 1:
            await trials[0].take_turn(bench.warm_up, seconds)
        else:
            for trial in trials:
                await trial.apply_load(bench.warm_up)
            await asyncio.sleep(_LAST_TICK_S)
            await _take_turns(trials, seconds)
        figures = [await trial.audit() for trial in trials]
        if also:
            figures = [
                each | more for each, more in zip(figures, await also(bench, list(loads)), strict=True)
            ]
    hang_up()
    for trial in trials:
        await trial.check_stored()
    return figures


async def _take_turns(trials, seconds):
    turns = math.ceil(seconds / _TURN_S)
    try:
        for trial in trials:
            trial.contender.signal(signal.SIGSTOP)
        for trial in trials * turns:
            trial.contender.signal(signal.SIGCONT)
            await asyncio.sleep(_WAKING_S)
            await trial.take_turn(min(_LEAD_IN_S, seconds / turns / 2), seconds / turns)
            trial.contender.signal(signal.SIGSTOP)
    finally:
        for trial in trials:
            trial.contender.signal(signal.SIGCONT)
