"""`GET /metrics`, for Prometheus. The hot paths keep plain counters, which are only read here."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.utils import floatToGoString

from ..node import Node
from .http import Response
from .tally import Tally

_BATCH_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10, math.inf)


class Metrics:
    def __init__(self, node: Node, tally: Tally, connections: Callable[[], int]) -> None:
        self._node = node
        self._tally = tally
        self._connections = connections
        self._batches = [0] * len(_BATCH_SECONDS)
        self._batch_seconds = 0.0
        node.host.writer.on_batch = self._count_batch
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._registry.register(self)

    def response(self) -> Response:
        return Response(generate_latest(self._registry), CONTENT_TYPE_LATEST)

    def _count_batch(self, seconds: float) -> None:
        self._batches[bisect_left(_BATCH_SECONDS, seconds)] += 1
        self._batch_seconds += seconds

    def collect(self) -> Iterator[Metric]:
        node, writer = self._node, self._node.host.writer
        yield HistogramMetricFamily(
            "freecell_store_batch_seconds",
            "How long the store took over each batch of commits, retries included.",
            list(zip(map(floatToGoString, _BATCH_SECONDS), accumulate(self._batches), strict=True)),
            self._batch_seconds,
        )
        for name, about, level in (
            ("connections", "Open connections.", self._connections()),
            ("rooms", "Rooms in memory.", len(node.rooms.logs)),
            ("tournaments", "Tournaments in memory.", len(node.tournaments.logs)),
            ("store_up", "1 while this node is ready.", int(node.health.is_ready)),
            ("solver_waiting", "Requests in the solver pool.", node.solver.waiting),
        ):
            yield GaugeMetricFamily(f"freecell_{name}", about, level)
        for name, about, count in (
            ("actions", "Racers' actions that were stored and acknowledged.", self._tally.actions),
            ("analysis_searches", "Positions that the analysis has searched.", node.analyst.searches),
            ("commits", "Commits that were applied.", writer.applied),
            (
                "commit_conflicts",
                "Commits that lost to another node's, and were decided again.",
                writer.conflicts,
            ),
        ):
            yield CounterMetricFamily(f"freecell_{name}", about, count)
        for name, about, label, counts in (
            ("refusals", "Requests and actions that were refused.", "code", self._tally.refusals),
            ("disconnects", "Connections that this node ended.", "reason", self._tally.disconnects),
        ):
            family = CounterMetricFamily(f"freecell_{name}", about, labels=[label])
            for value, count in sorted(counts.items()):
                family.add_metric([value], count)
            yield family
