"""One run of one contender under one load: set up, warm up, measure, and then check everything."""

import asyncio
import contextlib
import math
import os
import random
from dataclasses import dataclass
from time import monotonic

from .audit import audit, percentile
from .gallery import open_gallery
from .generator import Racer, answered, flood, pace
from .laps import lap_for_room
from .machine import cpu_seconds
from .profiling import print_profile, profiled
from .wire import for_each, hang_up

_FASTEST = 250_000
"""Moves a second that a flood is prepared for."""
_LONGEST_HEAD_START = 50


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


async def trial(bench, contender, load, also=None):
    """`await also(bench, contender)` gives more figures, after the window and with the racers still there."""
    seconds = bench.seconds * load.windows
    each = (load.rate or _FASTEST) * (bench.warm_up + seconds) / (load.rooms * load.size)
    rooms = await open_rooms(contender, load, math.ceil(each) + _LONGEST_HEAD_START)
    racers = [racer for room in rooms for racer in room.racers]
    async with contextlib.AsyncExitStack() as stack:
        helpers = {"generator": os.getpid()}
        if load.spectators:
            gallery = await stack.enter_async_context(open_gallery())
            await gallery.seat(
                contender, rooms[0].code, racers[0].lap, load.spectators, pinned=bench.cores.pinned
            )
            helpers["spectators"] = gallery.process.pid
        if load.head_start:
            chance = random.Random(1)
            for racer in racers:
                racer.flood(1, chance.randint(1, _LONGEST_HEAD_START))
            await answered(racers)

        began = monotonic()
        timed = began + bench.warm_up, began + bench.warm_up + seconds
        until = timed[1]
        (window, cpu), lateness = await asyncio.gather(
            _measure(bench, contender, helpers, *timed),
            pace(racers, load.rate, began, until - began)
            if load.rate
            else flood(racers, bench.window, until),
        )
        await answered(racers)
        figures = await gallery.lag(rooms[0].racers, timed) if load.spectators else {}
        stories = await audit(contender.dialect, racers, [room.played for room in rooms for _ in room.racers])
        if bench.profile and contender.name == "ours":
            print_profile(bench.profile, contender.pids[0])
        figures |= await also(bench, contender) if also else {}
    hang_up()
    await contender.check_stored(rooms)
    acks = [racer.arrivals(story.acks) for racer, story in zip(racers, stories, strict=True)]
    return (
        figures | _costs(acks, window, cpu) | (_latencies(racers, acks, lateness, timed) if load.rate else {})
    )


async def _measure(bench, contender, helpers, began, until):
    """The window as it really fell, and the CPU seconds of each part in it."""

    def sample():
        return monotonic(), contender.cpu() | {part: cpu_seconds(pid) for part, pid in helpers.items()}

    await asyncio.sleep(began - monotonic())
    async with profiled(bench.profile if contender.name == "ours" else None, contender.pids[0]):
        began, before = sample()
        await asyncio.sleep(until - monotonic())
        ended, after = sample()
    return (began, ended), {part: after[part] - before[part] for part in after}


def _costs(acks, window, cpu):
    began, ended = window
    moves = sum(began <= at < ended for times in acks for at in times)
    figures = {"moves_per_s": moves / (ended - began)}
    for part, used in cpu.items():
        figures[f"{part}_us"] = used * 1e6 / moves if moves else math.inf
        figures[f"{part}_percent"] = used * 100 / (ended - began)
    return figures


def _latencies(racers, acks, lateness, window):
    began, ended = window
    waits = sorted(
        (acked - due) * 1000
        for racer, times in zip(racers, acks, strict=True)
        for due, acked in zip(racer.due, times[len(times) - len(racer.due) :], strict=True)
        if began <= due < ended
    )
    late = sorted(late * 1000 for due, late in lateness if began <= due < ended)
    return {
        "ack_p50_ms": percentile(waits, 0.5),
        "ack_p99_ms": percentile(waits, 0.99),
        "late_p99_ms": percentile(late, 0.99),
    }
