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


@dataclass(kw_only=True)
class Bench:
    cores: Cores
    contenders: list[str]
    rounds: int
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
        """The figures of `await job(self, contender, *arguments)` on a fresh process."""
        gc.collect()
        gc.disable()  # A collection in the generator would count as the server's latency.
        try:
            with running(name, self, **options) as contender:
                return uvloop.run(job(self, contender, *arguments))
        finally:
            gc.enable()

    def interleave(self, columns, measure, rounds=None):
        """Call `measure(column)` for each in each round. Each round begins with the next."""
        columns = list(columns)
        runs = Runs({column: [] for column in columns})
        for turn in range(rounds or self.rounds):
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
