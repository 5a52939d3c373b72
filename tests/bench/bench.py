"""One invocation of the benchmark: its settings, and the rounds that interleave what it compares."""

import gc
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from time import monotonic
from typing import TextIO

import uvloop

from .contenders import running
from .machine import Cores
from .report import Runs
from .trial import side_by_side
from .wire import hanging_up


@dataclass(kw_only=True)
class Bench:
    cores: Cores
    contenders: list[str]
    rounds: int | None
    warm_up: float
    seconds: float
    window: int
    scale: float
    profile: str | None
    server_args: str
    out: TextIO

    def scaled(self, count):
        return max(1, round(count * self.scale))

    def say(self, *lines):
        print(*lines, sep="\n", file=self.out, flush=True)

    def run(self, name, job, *arguments, **options):
        """As `run_on`, with a fresh process."""
        with running(name, self, **options) as contender:
            return self.run_on(contender, job, *arguments)

    def run_on(self, contender, job, *arguments):
        """The figures of `await job(self, contender, *arguments)`."""
        gc.collect()
        gc.disable()  # A collection in the generator would count as the server's latency.
        try:
            return uvloop.run(hanging_up(job(self, contender, *arguments)))
        finally:
            gc.enable()

    def repeat(self, columns, measure, *, slow=False):
        """In each round, `measure(columns)` gives each column's figures. Each begins with the next.

        What is `slow` to set up has one round, unless more were asked for.
        """
        columns = list(columns)
        runs = Runs({column: [] for column in columns})
        for turn in range(self.rounds or (1 if slow else 3)):
            began, first = monotonic(), turn % len(columns)
            order = columns[first:] + columns[:first]
            for column, figures in zip(order, measure(order), strict=True):
                runs[column].append(figures)
            print(f"  · round {turn + 1}: {monotonic() - began:.0f} s", file=sys.stderr)
        return runs

    def interleave(self, columns, measure, *, slow=False):
        """As `repeat`, with `measure(column)` for one after another."""
        return self.repeat(columns, lambda order: [*map(measure, order)], slow=slow)

    def side_by_side(self, entries, also=None, **options):
        """The figures for each pair of a name and a load, from fresh processes."""
        with ExitStack() as stack:
            loads = {stack.enter_context(running(name, self, **options)): load for name, load in entries}
            return self.run_on(loads, side_by_side, also)

    def compare(self, load, contenders=None):
        names = contenders or self.contenders
        runs = self.repeat(names, lambda order: self.side_by_side([(name, load) for name in order]))
        self.say(runs.table())
        return runs
