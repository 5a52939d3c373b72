"""python -m tests.simulation FIRST [LAST] [--trace]"""

import argparse
import gc
import math
import sys
import time
from collections import Counter

from freecell_server.features.results.entries import Overruled, Result
from freecell_server.features.rooms.rules import events as ev
from tests.simulation.checkers.moves import acknowledgements
from tests.simulation.history import results_log
from tests.simulation.run import simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description="Run simulated seeds.")
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, nargs="?", help="the last seed, if there is more than one")
    parser.add_argument("--trace", action="store_true", help="print every fault, stored event and message")
    arguments = parser.parse_args()
    gc.freeze()
    totals = Counter({"seeds": 0, "seeds that failed": 0})
    for seed in range(arguments.first, max(arguments.first, arguments.last or 0) + 1):
        run = simulate(seed)
        if arguments.trace:
            print(*run.trace(), sep="\n")
        for checker, text in dict(reversed(run.violations)).items():
            print(f"seed {seed}: {checker}: {text}", flush=True)
        totals.update(_figures(run))
    print(*(f"{round(count):>9,} {what}" for what, count in totals.items()), sep="\n")
    print(f"{time.process_time():9,.0f} seconds of CPU")
    return 1 if totals["seeds that failed"] else 0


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


sys.exit(main())
