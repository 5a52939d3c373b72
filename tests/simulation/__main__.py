"""python -m tests.simulation FIRST [LAST] [--trace] [--kind KIND]"""

import gc
import math
import time
from collections import Counter
from functools import partial
from typing import Annotated

import typer

from freecell_server.features.results.entries import Overruled, Result
from freecell_server.features.rooms.rules import events as ev
from tests.simulation.checkers.moderation import voids
from tests.simulation.checkers.moves import acknowledgements
from tests.simulation.history import culprits, results_log, trial_histories
from tests.simulation.run import simulate
from tests.simulation.scenarios import KINDS, play


def main(
    first: int,
    last: Annotated[int, typer.Argument()] = 0,
    trace: bool = False,
    kind: Annotated[str | None, typer.Option(help=f"Play only one of: {', '.join(KINDS)}.")] = None,
):
    """Run the seeds from FIRST to LAST. A trace has every fault, stored event and message."""
    if kind not in (None, *KINDS):
        raise typer.BadParameter(f"choose one of {', '.join(KINDS)}", param_hint="--kind")
    gc.freeze()
    totals = Counter({"seeds": 0, "seeds that failed": 0})
    for seed in range(first, max(first, last) + 1):
        run = simulate(seed, partial(play, kind=kind))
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
    voided = {race for race, players in culprits(world.store).items() if players}
    order = [each.race for each in log if isinstance(each, Result) and each.race in rated]
    trials = [trial for trial in trial_histories(world.store, races).values() if trial.tries]
    return {
        "seeds": 1,
        "seeds that failed": bool(run.violations),
        "tournaments": sum(key.startswith("tournament:") for key in world.store.logs),
        "races": len(races),
        "quick races": sum(race.is_quick for race in races.values()),
        "races against a ghost": sum(race.first(ev.GhostSeated) < math.inf for race in races.values()),
        "trials that were played": len(trials),
        "of them closed": sum(trial.first_closed_at < math.inf for trial in trials),
        "of them daily deals": sum(trial.created.day is not None for trial in trials),
        "tries": sum(len(trial.tries) for trial in trials),
        "seeds with a rated race": bool(rated),
        "seeds with one overruled": any(isinstance(each, Overruled) and each.race in rated for each in log),
        "seeds with one voided": bool(voided & rated),
        "of them with two rated after it": bool(voided.intersection(order[:-2])),
        "tries that were voided": sum(code in voided for trial in trials for code in trial.tries),
        "voids that were undone": sum(act.undone for act in voids(world.store)),
        "wins that were too fast": sum(len(race.too_fast(world.fastest_pace_ms)) for race in races.values()),
        "faults": sum(text.startswith("fault:") for _, text in world.diary),
        "acknowledged moves": len(acks),
        "of them lost by the store": len(lost),
        "of those mended": sum(bool(ack.copies(races[ack.room].kept)) for ack in lost),
        "simulated seconds": world.loop.now,
    }


typer.run(main)
