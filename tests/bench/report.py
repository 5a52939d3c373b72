"""Figures over several rounds, headlines, and how both are printed."""

import math
import statistics
from dataclasses import dataclass

LABELS = {
    "moves_per_s": "moves/s",
    "server_us": "server CPU, µs/move",
    "redis_us": "Redis CPU, µs/move",
    "ack_p50_ms": "acknowledgement p50, ms",
    "ack_p99_ms": "acknowledgement p99, ms",
    "rival_p50_ms": "a rival sees a move p50, ms",
    "rival_p99_ms": "a rival sees a move p99, ms",
    "lag_p50_ms": "spectators' lag p50, ms",
    "lag_p99_ms": "spectators' lag p99, ms",
    "lag_max_ms": "spectators' lag max, ms",
    "server_percent": "server, % of a core",
    "redis_percent": "Redis, % of a core",
    "generator_percent": "generator, % of a core",
    "spectators_percent": "spectators' reader, % of a core",
    "stolen_percent": "stolen by the hypervisor, %",
    "late_p99_ms": "generator's lateness p99, ms",
}


class Runs(dict):
    """For each column of a table, such as a contender, the figures of each round."""

    def median(self, column, figure):
        return statistics.median(run[figure] for run in self[column]) if column in self else None

    def ratio(self, figure, over="ours", under="colyseus"):
        if over in self and under in self:
            rounds = zip(self[over], self[under], strict=True)
            return statistics.median(one[figure] / other[figure] for one, other in rounds)
        return None

    def table(self, labels=LABELS):
        """Medians, with the lowest and highest round."""
        rows = [[label, *(_cell(runs, key) for runs in self.values())] for key, label in labels.items()]
        return table([["", *self], *(row for row in rows if any(row[1:]))])


@dataclass
class Headline:
    """A figure that is repeated at the end of a run."""

    what: str
    value: float | None
    """None where the run left out a contender that it needs."""
    doubt: str | None = None
    """Why the figure cannot be trusted."""
    key: str | None = None
    """Its name in the quick run's JSON."""

    @property
    def row(self):
        value = "not measured" if self.value is None else number(self.value)
        return [self.what, value, f"IN DOUBT: {self.doubt}" if self.doubt else ""]


def number(value):
    """Three figures, or all the whole ones."""
    if isinstance(value, int) or not math.isfinite(value) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.2f}"


def _cell(runs, key):
    values = [run[key] for run in runs if key in run]
    if len(values) < 2:
        return "".join(map(number, values))
    return f"{number(statistics.median(values))} ({number(min(values))} to {number(max(values))})"


def table(rows):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("   ".join(map(str.ljust, row, widths)) for row in rows)
    return "\n".join(f"  {line}".rstrip() for line in lines)
