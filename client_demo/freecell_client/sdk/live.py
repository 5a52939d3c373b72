"""What rooms and tournaments have in common: a copy that follows the server, and ways to wait on it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

from freecell_protocol import to_client, to_server

from .connection import Connection, ConnectionState
from .errors import Unreachable
from .nodes import Nodes
from .wire import Wire


@dataclass(frozen=True)
class ConnectionChanged:
    state: ConnectionState


Update: TypeAlias = to_client.Message | ConnectionChanged


class Live:
    """It reconnects and catches up by itself.

    Methods that ask the server raise Refusal when it says no, and Unreachable when it cannot be asked.
    """

    def __init__(self, nodes: Nodes, path: str, hello: to_server.Hello, patience: float | None) -> None:
        self._listeners: list[Callable[[Update], None]] = []
        self._connection = Connection(
            nodes,
            path,
            hello,
            patience,
            enter=self._enter,
            receive=self._receive,
            changed=self._connection_changed,
        )

    async def close(self) -> None:
        """Disconnect. That gives up no seat or entry, but moves that are not yet `settled` may be lost."""
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def connection(self) -> ConnectionState:
        return self._connection.state

    @property
    def stalled(self) -> bool:
        """The server is there but cannot reach its store, so it confirms nothing."""
        return self._connection.wire.stalled

    @property
    def round_trip(self) -> float:
        """The seconds that the latest heartbeat took to be answered."""
        return self._connection.wire.round_trip

    @property
    def failure(self) -> Exception | None:
        """Why the connection is `closed`."""
        return self._connection.failure

    def now(self) -> int:
        """The server's clock in milliseconds, to compare with the times in `info`."""
        return self._connection.wire.now()

    def listen(self, listener: Callable[[Update], None]) -> Callable[[], None]:
        """Call `listener` after each update has been applied. Returns a function that stops this."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something to be true. Raises `failure` if the connection closes first."""
        await until_among([self], condition)

    async def _request_until_answered(self, request: to_server.Request) -> None:
        """For a request that does no harm twice: ask again if the connection is lost meanwhile."""
        while True:
            try:
                await self._connection.request(request)
                return
            except Unreachable:
                await self.until(lambda: self._connection.wire.is_open and self.connection == "online")

    async def _enter(self, wire: Wire) -> None:
        raise NotImplementedError

    def _receive(self, message: to_client.Message) -> None:
        self._notify(message)

    def _connection_changed(self) -> None:
        self._notify(ConnectionChanged(self.connection))

    def _notify(self, update: Update) -> None:
        for listener in tuple(self._listeners):
            listener(update)


async def until_among(copies: Sequence[Live], condition: Callable[[], object]) -> None:
    """`Live.until`, for a condition that an update to any of these can make true."""
    woken = asyncio.Event()
    stops = [each.listen(lambda _: woken.set()) for each in copies]
    try:
        while not condition():
            for each in copies:
                if each.failure is not None:
                    raise each.failure
            woken.clear()
            await woken.wait()
    finally:
        for stop in stops:
            stop()
