"""One invocation of the benchmark: its settings, and the rounds that interleave what it compares."""

import gc
import sys
from dataclasses import dataclass
from time import monotonic
from typing import TextIO

import uvloop

from .contenders import running
from .machine import Cores
from .report import Runs
from .trial import trial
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

    def interleave(self, columns, measure, *, slow=False):
        """Call `measure(column)` for each in each round. Each round begins with the next.

        What is `slow` to set up has one round, unless more were asked for.
        """
        columns = list(columns)
        runs = Runs({column: [] for column in columns})
        for turn in range(self.rounds or (1 if slow else 3)):
            first = turn % len(columns)
            for column in columns[first:] + columns[:first]:
                began = monotonic()
                runs[column].append(measure(column))
                print(f"  · round {turn + 1}, {column}: {monotonic() - began:.0f} s", file=sys.stderr)
        return runs

    def compare(self, load, contenders=None):
        runs = self.interleave(contenders or self.contenders, lambda name: self.run(name, trial, load))
        self.say(runs.table())
        return runs
