"""What `/metrics` tells Prometheus. The hot paths keep plain numbers, which are only read here."""

from collections import Counter
from collections.abc import Callable, Iterator

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder

from freecell_server.runtime.core import Runtime

_BATCH_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10)


class Metrics:
    def __init__(self, runtime: Runtime) -> None:
        self.refusals, self.disconnects = Counter[str](), Counter[str]()
        self._readers: list[Callable[[], Metric]] = []
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._registry.register(self)
        writer, lost = runtime.writer, "Commits that lost to another node's, and were decided again."
        about = "How long the store took over each batch of commits, retries included."
        batches = Histogram(
            "freecell_store_batch_seconds", about, buckets=_BATCH_SECONDS, registry=self._registry
        )
        writer.on_batch = batches.observe
        self.gauge("store_up", "1 while this node is ready.", lambda: runtime.is_ready)
        self.counter("commits", "Commits that were applied.", lambda: writer.applied)
        self.counter("commit_conflicts", lost, lambda: writer.conflicts)

    def gauge(self, name: str, about: str, read: Callable[[], int]) -> None:
        self._readers.append(lambda: GaugeMetricFamily(f"freecell_{name}", about, read()))

    def counter(self, name: str, about: str, read: Callable[[], int]) -> None:
        self._readers.append(lambda: CounterMetricFamily(f"freecell_{name}", about, read()))

    def written(self, accept: str) -> tuple[bytes, str]:
        """In the format that an Accept header asks for, with its media type."""
        encode, media_type = choose_encoder(accept)
        return encode(self._registry), media_type

    def collect(self) -> Iterator[Metric]:
        yield from (read() for read in self._readers)
        for name, about, label, counts in (
            ("refusals", "Requests and actions that were refused.", "code", self.refusals),
            ("disconnects", "Connections that this node ended.", "reason", self.disconnects),
        ):
            family = CounterMetricFamily(f"freecell_{name}", about, labels=[label])
            for value, count in sorted(counts.items()):
                family.add_metric([value], count)
            yield family
