"""One WebSocket to the server: requests and their answers, the heartbeat, and the server's clock."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import (
    ConnectionClosed,
    InvalidProxy,
    InvalidStatus,
    InvalidURI,
    ProxyError,
    WebSocketException,
)
from websockets.typing import Subprotocol

from freecell_protocol import to_client, to_server
from freecell_protocol.codec import SUBPROTOCOL, Malformed, UnknownMessage, decode_to_client, encode
from freecell_protocol.errors import ErrorCode, Refusal

from .address import Address
from .errors import Unreachable
from .reads import refusal_in
from .route import Route

CONNECT_SECONDS = 5.0
QUIET_SECONDS = 2.0
"""After this long with no message, ping."""
PONG_SECONDS = 3.0
"""After this much longer with none, the connection is dead."""
_STALLED_BEATS = 4
_LARGEST_MESSAGE = 64 * 1024 * 1024


class Wire:
    def __init__(
        self, address: Address, socket: ClientConnection, receive: Callable[[to_client.Message], None]
    ) -> None:
        self.address = address
        self.stalled = False
        """The server said that it cannot reach its store."""
        self.round_trip = 0.0
        self._socket = socket
        self._receive = receive
        self._loop = asyncio.get_running_loop()
        self._ids = itertools.count(1)
        self._answers: dict[int, asyncio.Future[to_client.Answer]] = {}
        # Bounded by its callers: each request is awaited, and a race has a limit on actions.
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue()
        self._heard = False
        self._parts = bytearray()
        self._offset = 0.0
        self._best_trip = float("inf")
        self._reader = asyncio.create_task(self._read())
        self._tasks = [asyncio.create_task(self._write()), asyncio.create_task(self._beat())]

    @classmethod
    async def open(cls, address: Address, path: str, receive: Callable[[to_client.Message], None]) -> "Wire":
        """Raises Unreachable, or a Refusal if the server turns the connection away."""
        route = Route.to(address)
        try:
            socket = await connect(
                address.socket_url(path),
                subprotocols=[Subprotocol(SUBPROTOCOL)],
                compression=None,
                proxy=route.proxy,
                open_timeout=CONNECT_SECONDS,
                close_timeout=1,
                ping_interval=None,
                max_size=_LARGEST_MESSAGE,
            )
        except InvalidStatus as error:
            raise refusal_in(bytes(error.response.body)) or route.answered(
                error.response.status_code
            ) from None
        except InvalidURI as error:
            raise route.redirected(error.uri) from None
        except TimeoutError:
            raise route.timed_out(CONNECT_SECONDS) from None
        except (OSError, ProxyError) as error:
            raise route.failed(error) from None
        except (ImportError, InvalidProxy, ValueError) as error:
            raise (route.unusable_proxy(error) if route.proxy else route.not_ours()) from None
        except WebSocketException:
            raise route.not_ours() from None
        return cls(address, socket, receive)

    @property
    def is_open(self) -> bool:
        return not self._reader.done()

    def now(self) -> int:
        """The server's clock."""
        return int(self._loop.time() * 1000 + self._offset)

    def send(self, message: to_server.Message) -> None:
        try:
            self._unsent.put_nowait(encode(message))
        except (UnicodeEncodeError, OverflowError):
            raise Refusal(ErrorCode.MALFORMED, "that holds text or a number that cannot be sent") from None

    async def request(self, request: to_server.Request) -> to_client.Answer:
        """Raises Refusal or Unreachable."""
        if not self.is_open:
            raise _lost()
        request_id, sent_at = next(self._ids), self._loop.time()
        self.send(replace(request, id=request_id))
        self._answers[request_id] = self._loop.create_future()
        try:
            answer = await self._answers[request_id]
        finally:
            del self._answers[request_id]
        if isinstance(answer, to_client.Error):
            raise Refusal(answer.code, answer.message)
        if isinstance(answer, to_client.Welcome | to_client.Pong):
            self._set_clock(answer.now, sent_at, self._loop.time())
        return answer

    async def closed(self) -> int | None:
        """Wait for the end, and give the server's close code if it sent one."""
        await asyncio.shield(self._reader)
        return self._socket.close_code

    async def close(self) -> None:
        await self._socket.close()
        await asyncio.wait([self._reader])

    def abort(self) -> None:
        self._socket.transport.abort()

    def _set_clock(self, server_now: int, sent_at: float, answered_at: float) -> None:
        # The quickest round trip says most about when the server read its clock.
        trip = answered_at - sent_at
        self.round_trip = trip
        offset = server_now - (sent_at + trip / 2) * 1000
        was_set = abs(offset - self._offset) > (trip + self._best_trip) * 1000
        if trip < self._best_trip or was_set:
            self._best_trip, self._offset = trip, offset

    async def _read(self) -> None:
        try:
            async for data in self._socket:
                self._heard = True
                with contextlib.suppress(UnknownMessage):  # From a newer server.
                    self._take(decode_to_client(data if isinstance(data, bytes) else data.encode()))
        except (ConnectionClosed, Malformed):
            pass
        finally:
            self.abort()
            for task in self._tasks:
                task.cancel()
            for answer in self._answers.values():
                if not answer.done():
                    answer.set_exception(_lost())

    def _take(self, message: to_client.Message) -> None:
        if isinstance(message, to_client.Part):
            self._parts += message.data
            if len(self._parts) > _LARGEST_MESSAGE:
                raise Malformed("the message is too long")
            if message.last:
                whole, self._parts = bytes(self._parts), bytearray()
                self._take(decode_to_client(whole))
            return
        if not isinstance(message, to_client.Answer):
            self._receive(message)
            return
        if isinstance(message, to_client.Pong) and message.stalled != self.stalled:
            self.stalled = message.stalled
            self._receive(message)
        if (answer := self._answers.get(message.id)) is not None and not answer.done():
            answer.set_result(message)

    async def _write(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                await self._socket.send(await self._unsent.get())

    async def _beat(self) -> None:
        stalls = 0
        while True:
            self._heard = False
            await asyncio.sleep(QUIET_SECONDS)
            if self._heard and not self.stalled:
                continue
            with contextlib.suppress(TimeoutError, Unreachable, Refusal):
                async with asyncio.timeout(PONG_SECONDS):
                    await self.request(to_server.Ping())
            stalls = stalls + 1 if self.stalled else 0
            # Behind a proxy, the next connection may go to a node that still reaches the store.
            if not self._heard or stalls == _STALLED_BEATS:
                self.abort()


def _lost() -> Unreachable:
    return Unreachable("the connection to the server was lost")
