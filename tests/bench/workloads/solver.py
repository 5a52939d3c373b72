"""Our solver on the classic deals, beside fc-solve."""

import itertools
import multiprocessing
import re
import signal
import subprocess
import time

from freecell_protocol.engine import deal, solve
from tests.support.programs import require

from ..audit import percentile
from ..report import Headline, Runs

_UNSOLVABLE = {11982}
_PRESET = ("--load-config", "looking-glass")
"""fc-solve's default search takes minutes over a few of these deals."""
_FC_SOLVE_PATIENCE_S = 300


def _solve(number):
    began = time.process_time()
    outcome = solve(deal(number)).outcome
    return outcome, time.process_time() - began


def _ours(bench, last):
    """On every core at once, with each deal timed by its own process's CPU clock."""
    calm = (signal.SIGINT, signal.SIG_IGN)
    with bench.cores.every(), multiprocessing.get_context("spawn").Pool(None, signal.signal, calm) as pool:
        return dict(enumerate(pool.map(_solve, range(1, last + 1), chunksize=50), 1))


def _fc_solve(last):
    """One process does the whole range and stamps each deal's end, so its start-up is not counted."""
    command = [require("freecell-solver-range-parallel-solve"), "1", str(last), "1", *_PRESET]
    log = subprocess.run(
        command, capture_output=True, text=True, check=True, timeout=_FC_SOLVE_PATIENCE_S
    ).stdout
    stamps = map(float, re.findall(r"^(?:Started|Reached Board No\. \d+) at ([\d.]+)", log, re.MULTILINE))
    failed = {
        int(number): word for word, number in re.findall(r"(Unsolved|Intractable) Board No\. (\d+)", log)
    }
    outcomes = {"Unsolved": "unsolvable", "Intractable": "unknown", None: "solved"}
    return {
        number: (outcomes[failed.get(number)], ended - began)
        for number, (began, ended) in enumerate(itertools.pairwise(stamps), 1)
    }


def _with(outcome, results):
    return {number for number, (found, _) in results.items() if found == outcome}


def _figures(results):
    times = sorted(seconds * 1000 for _, seconds in results.values())
    counts = {outcome: len(_with(outcome, results)) for outcome in ("solved", "unsolvable", "unknown")}
    return counts | {
        "median, ms": percentile(times, 0.5),
        "p99, ms": percentile(times, 0.99),
        "longest, ms": times[-1],
    }


def solver(bench):
    last = bench.scaled(32_000)
    bench.say(f"Deals 1 to {last:,}. fc-solve runs with {' '.join(_PRESET)}.")
    results = {"fc-solve": _fc_solve(last), "ours": _ours(bench, last)}
    runs = Runs({name: [_figures(results[name])] for name in ("ours", "fc-solve")})
    bench.say(runs.table({label: label for label in runs["ours"][0]}))
    bench.say(*(f"  unsolvable for {name}: {sorted(_with('unsolvable', results[name]))}" for name in runs))
    wrong = _with("unsolvable", results["ours"]) ^ {number for number in _UNSOLVABLE if number <= last}
    undecided = runs.median("ours", "unknown")
    doubt = "some deals were undecided or wrongly judged" if undecided or wrong else None
    return [
        Headline("deals undecided", undecided),
        Headline("verdicts other than 11982 alone unsolvable", len(wrong)),
        Headline("median, ms", runs.median("ours", "median, ms"), doubt=doubt),
    ]
