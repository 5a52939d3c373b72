"""A connection that comes back by itself."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import Literal, TypeAlias

from freecell_protocol import to_client, to_server
from freecell_protocol.errors import CloseCode, ErrorCode, Refusal

from .address import Address
from .errors import Unreachable
from .nodes import Nodes
from .wire import Wire

ConnectionState: TypeAlias = Literal["online", "reconnecting", "closed"]

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0
_STEADY_SECONDS = 2.0
_PASSING = (ErrorCode.UNAVAILABLE, ErrorCode.LIMIT, ErrorCode.INTERNAL)
_FINAL: dict[int | None, tuple[str, str]] = {
    CloseCode.REPLACED: (ErrorCode.REPLACED, "you are playing this race somewhere else"),
    CloseCode.TOO_BIG: (ErrorCode.LIMIT, "a message was too large for the server"),
}


class Connection:
    """Says hello and runs `enter` on each new connection, and calls `changed` when `state` does."""

    def __init__(
        self,
        nodes: Nodes,
        path: str,
        hello: to_server.Hello,
        patience: float | None,
        *,
        enter: Callable[[Wire], Awaitable[None]],
        receive: Callable[[to_client.Message], None],
        changed: Callable[[], None],
    ) -> None:
        self.state: ConnectionState = "reconnecting"
        self.failure: Exception | None = None
        """Why it closed for good."""
        self.wire: Wire
        """The latest connection, which may be dead."""
        self._nodes, self._path, self._hello = nodes, path, hello
        self._patience = patience
        self._enter, self._receive, self._changed = enter, receive, changed
        self._keeper: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()

    async def open(self) -> None:
        """The first attempt is not repeated: a wrong address or code should fail at once."""
        await self._nodes.first(self._connect)
        self._keeper = asyncio.create_task(self._keep())

    async def close(self) -> None:
        if self._keeper is not None:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])
            await self.wire.close()
        self._give_up(Unreachable("this connection has been closed"))

    async def request(self, request: to_server.Request) -> to_client.Answer:
        """Waits for a connection first. Raises Refusal or Unreachable."""
        while self.state == "reconnecting":
            await self._settled.wait()
        if self.failure is not None:
            raise self.failure
        return await self.wire.request(request)

    async def _connect(self, address: Address) -> None:
        wire = await Wire.open(address, self._path, self._take)
        earlier = getattr(self, "wire", wire)
        try:
            await wire.request(self._hello)
            self.wire = wire
            await self._enter(wire)
        except BaseException:
            self.wire = earlier
            await wire.close()
            raise
        self._become("online")

    def _take(self, message: to_client.Message) -> None:
        self._receive(message)
        # Another node may still reach the store.
        if isinstance(message, to_client.Pong) and message.stalled and len(self._nodes.addresses) > 1:
            self.wire.abort()

    async def _keep(self) -> None:
        loop, pause = asyncio.get_running_loop(), _FIRST_PAUSE
        try:
            while True:
                since = loop.time()
                if final := _FINAL.get(await self.wire.closed()):
                    raise Refusal(*final)
                self._nodes.avoid(self.wire.address)
                self._become("reconnecting")
                # A server that accepts and then closes must not be called again at full speed.
                pause = await self._reconnect(
                    _FIRST_PAUSE if loop.time() - since > _STEADY_SECONDS else pause
                )
        except Exception as failure:
            self._give_up(failure)

    async def _reconnect(self, pause: float) -> float:
        loop = asyncio.get_running_loop()
        lost_at = loop.time()
        while True:
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            pause = min(_LONGEST_PAUSE, pause * 2)
            try:
                await self._nodes.first(self._connect)
            except (Unreachable, Refusal) as error:
                if isinstance(error, Refusal) and error.code not in _PASSING:
                    raise
                if self._patience is not None and loop.time() - lost_at > self._patience:
                    raise Unreachable(f"gave up after {self._patience:g} seconds: {error}") from None
            else:
                return pause

    def _give_up(self, failure: Exception) -> None:
        if self.state != "closed":
            self.failure = failure
            self._become("closed")

    def _become(self, state: ConnectionState) -> None:
        self.state = state
        if state == "reconnecting":
            self._settled.clear()
        else:
            self._settled.set()
        self._changed()
