"""All of a node's open connections: how many an address has, and sweeping out those that have gone quiet."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Iterator

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.config import Config
from freecell_server.runtime.tasks import Tasks

from .flushers import WRITES_AT_ONCE, Flushers, TickFlusher, TurnFlusher
from .metrics import Metrics
from .outbox import Outbox, Outboxes

SWEEP_SECONDS = 5.0
_GOODBYE_SECONDS = 1.0


class Connection(asyncio.Protocol):
    """What an HTTP connection and a WebSocket have in common."""

    __slots__ = ("_all", "address", "outbox", "transport")

    def __init__(self, connections: "Connections", address: str = "") -> None:
        self.address = address
        """The one that limits count against."""
        self.outbox: Outbox | None = None
        self.transport: asyncio.Transport
        self._all = connections

    def sweep(self) -> None:
        """Called every few seconds while it has no outbox."""

    def shutdown(self) -> None:
        """Begin to close, since the node is stopping."""

    def abort(self, why: str) -> None:
        self._all.metrics.disconnects[why] += 1
        self._drop_outbox()
        self.transport.abort()

    def _drop_outbox(self) -> None:
        outbox, self.outbox = self.outbox, None
        if outbox is not None:
            outbox.close()

    def _hang_up(self, patience: float) -> asyncio.TimerHandle:
        """Half-close, since a full close could reset the connection before our last words are read."""
        if self.outbox is None:
            with contextlib.suppress(OSError):
                self.transport.write_eof()
        return asyncio.get_running_loop().call_later(patience, self.transport.abort)


class Connections:
    def __init__(self, tasks: Tasks, config: Config, metrics: Metrics) -> None:
        self.metrics = metrics
        self.outboxes = Outboxes(config.max_unsent_bytes)
        self.flushers = Flushers(TurnFlusher(), TickFlusher(tasks, config.spectator_tick_ms))
        self._most = config.address_connections
        self._open: dict[Connection, str | None] = {}
        """Each with the address that it is counted against."""
        self._counts: Counter[str] = Counter()
        self._all_gone = asyncio.Event()

    def __len__(self) -> int:
        return len(self._open)

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._open))

    def add(self, connection: Connection, address: str | None) -> None:
        """Or count it anew. If the address has too many, it is added uncounted and a Refusal is raised."""
        self.remove(connection)
        self._all_gone.clear()
        self._open[connection] = None
        if address is not None:
            if self._counts[address] >= self._most:
                raise Refusal(ErrorCode.LIMIT, f"one address can have {self._most} connections open")
            self._open[connection] = address
            self._counts[address] += 1

    def remove(self, connection: Connection) -> None:
        if (address := self._open.pop(connection, None)) is not None:
            self._counts[address] -= 1
            if not self._counts[address]:
                del self._counts[address]
        if not self._open:
            self._all_gone.set()

    async def sweep_forever(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            await self.sweep()

    async def sweep(self) -> None:
        for count, connection in enumerate(self, 1):
            if count % WRITES_AT_ONCE == 0:
                await asyncio.sleep(0)
            (connection.outbox or connection).sweep()

    async def close(self) -> None:
        """Tell every client to come back, and wait only briefly for those that do not answer."""
        for connection in self:
            connection.shutdown()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS if self else 0):
                await self._all_gone.wait()
        for connection in self:
            connection.abort("stopping")
        await asyncio.sleep(0)
