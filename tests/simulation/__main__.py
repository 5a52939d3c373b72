"""python -m tests.simulation FIRST [LAST] [--trace]"""

import gc
import math
import time
from collections import Counter
from typing import Annotated

import typer

from freecell_server.features.results.entries import Overruled, Result
from freecell_server.features.rooms.rules import events as ev
from tests.simulation.checkers.moves import acknowledgements
from tests.simulation.history import results_log
from tests.simulation.run import simulate


def main(first: int, last: Annotated[int, typer.Argument()] = 0, trace: bool = False):
    """Run the seeds from FIRST to LAST. A trace has every fault, stored event and message."""
    gc.freeze()
    totals = Counter({"seeds": 0, "seeds that failed": 0})
    for seed in range(first, max(first, last) + 1):
        run = simulate(seed)
        if trace:
            print(*run.trace(), sep="\n")
        for checker, text in dict(reversed(run.violations)).items():
            print(f"seed {seed}: {checker}: {text}", flush=True)
        totals.update(_figures(run))
    print(*(f"{round(count):>9,} {what}" for what, count in totals.items()), sep="\n")
    print(f"{time.process_time():9,.0f} seconds of CPU")
    raise typer.Exit(1 if totals["seeds that failed"] else 0)


def _figures(run):
    world, races = run.world, run.races
    acks = list(acknowledgements(world))
    lost = [ack for ack in acks if any(copy.lost_at < math.inf for copy in ack.copies(races[ack.room].ever))]
    log = results_log(world.store)
    rated = {each.race for each in log if isinstance(each, Result) and each.unrated is None}
    return {
        "seeds": 1,
        "seeds that failed": bool(run.violations),
        "tournaments": sum(key.startswith("tournament:") for key in world.store.logs),
        "races": len(races),
        "quick races": sum(race.opened.roll_call_at is not None for race in races.values()),
        "races against a ghost": sum(race.first(ev.GhostSeated) < math.inf for race in races.values()),
        "seeds with a rated race": bool(rated),
        "seeds with one overruled": any(isinstance(each, Overruled) and each.race in rated for each in log),
        "faults": sum(text.startswith("fault:") for _, text in world.diary),
        "acknowledged moves": len(acks),
        "of them lost by the store": len(lost),
        "of those mended": sum(bool(ack.copies(races[ack.room].kept)) for ack in lost),
        "simulated seconds": world.loop.now,
    }


typer.run(main)
