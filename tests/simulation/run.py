"""Running one seed: the real server and SDK, with all that is not repeatable taken from the seed."""

import asyncio
import gc
import random
import sys
import traceback
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from unittest.mock import patch

import structlog

from tests.simulation.checkers import CHECKERS
from tests.simulation.history import race_histories
from tests.simulation.loop import Stuck, VirtualLoop, current_process
from tests.simulation.people import solve_once
from tests.simulation.scenarios import play
from tests.simulation.world import World

_DEALS = 4
"""Deals are drawn from so few that each is solved once for all seeds."""


@dataclass
class Run:
    world: World
    races: dict
    violations: list
    """Each is a checker's name and what it found."""

    def trace(self):
        """Every fault, log line, stored event and message, in the order of true time."""
        lines = list(self.world.diary)
        for code, race in self.races.items():
            for each in race.ever:
                fate = "" if each in race.kept else f", lost at {each.lost_at:.3f}"
                lines.append((each.at, f"store: {code} {each.event}{fate}"))
        for transcript in (link.transcript for link in self.world.network.links):
            for at, message in transcript.messages:
                arrow = "->" if type(message).__module__.endswith("to_server") else "<-"
                lines.append((at, f"{transcript.device} {arrow} {transcript.node}: {message}"))
        return [f"{at:10.6f} {text}" for at, text in sorted(lines, key=lambda line: line[0])]


def simulate(seed, scenario=play):
    loop = VirtualLoop()
    world = World(loop, seed)
    with _surroundings(world):
        try:
            loop.run_until_complete(scenario(world))
        except Exception as error:
            world.exceptions.append(f"the scenario failed: {_describe(error)}")
        for task in loop.tasks:
            if task._log_traceback:
                world.exceptions.append(f"a task failed unseen: {_describe(task.exception())}")
        races = race_histories(world.store)
        found = [(checker.__name__, text) for checker in CHECKERS for text in checker(world, races)]
        for link in world.network.links:
            link.go_silent()
        diary = list(world.diary)
        loop.run_until_complete(_end_everything(world))
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
        world.diary = diary
    return Run(world, races, found)


async def _end_everything(world):
    this = asyncio.current_task()
    for process in world.processes:
        process.thaw()
    for _ in range(100):
        if not (tasks := [task for task in world.loop.tasks if not task.done() and task is not this]):
            break
        for task in tasks:
            task.cancel()
        await asyncio.sleep(0.001)
    else:
        raise Stuck(f"these tasks will not end: {tasks}")


@contextmanager
def _surroundings(world):
    def log(_, level, entry):
        error = entry.pop("exc_info", None)
        world.note(f"{current_process().name} logs {level}: {entry['event']}")
        if error:
            world.exceptions.append(f"{entry}: {_describe(sys.exception() if error is True else error)}")
        raise structlog.DropEvent

    def unhandled(_, context):
        world.exceptions.append(f"{context['message']}: {_describe(context.get('exception'))}")

    world.loop.set_exception_handler(unhandled)
    with ExitStack() as stack:
        stack.callback(structlog.configure, **structlog.get_config())
        structlog.configure(processors=[log], cache_logger_on_first_use=False)
        stack.callback(random.setstate, random.getstate())
        random.seed(world.seed)
        # A collection would run finalisers at a moment that depends on earlier seeds.
        stack.callback(gc.enable)
        gc.disable()
        for target, stand_in in {
            "random._urandom": world.dice("secrets").randbytes,
            "freecell_server.server.open_store": world.open_store,
            "freecell_server.runtime.workers.Worker.run": _work_here,
            # Each step of long work takes a twentieth of a slice, on any machine.
            "freecell_server.runtime.slicer.perf_counter": count(step=0.00005).__next__,
            "freecell_server.features.rooms.solver.solve": solve_once,
            # So soon that it meets the faults at a race's end, and nodes that are behind.
            "freecell_server.features.rooms.packing.AFTER_MS": 500,
            "freecell_client.sdk.route.get_proxy": lambda _: None,
            "freecell_protocol.engine.deals.DRAWN_DEALS": _DEALS,
        }.items():
            stack.enter_context(patch(target, stand_in))
        yield


async def _work_here(_, work, argument):
    return await asyncio.get_running_loop().run_in_executor(None, work, argument)


def _describe(error):
    return "".join(traceback.format_exception(error)) if error else ""
