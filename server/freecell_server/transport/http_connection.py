"""One HTTP connection. uvicorn speaks the protocol, and this adds the limits that it lacks."""

import asyncio
import contextlib
import logging
import socket
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from starlette.types import Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.runtime.failures import refusal_for

from .connections import Connection
from .http import closing_answer, with_standard_headers
from .limits import PLAIN_COST
from .outbox import Outbox

if TYPE_CHECKING:
    from .gateway import Gateway

_LONGEST_REQUEST = 32 * 1024
_KERNEL_BUFFER = 64 * 1024
_SWEEPS_TO_ASK = 3
_GOODBYE_SECONDS = 1.0
_HEALTH_CHECKS = ("/healthz", "/readyz")
_SILENT = logging.Logger("uvicorn", logging.CRITICAL)
"""uvicorn would log a line for each bad request from a stranger."""


class HttpConnection(HttpToolsProtocol, Connection):
    def __init__(self, gateway: "Gateway") -> None:
        Connection.__init__(self, gateway.connections)
        super().__init__(gateway.uvicorn, ServerState(), {})
        self.logger, self.app = _SILENT, self._answer
        self._gateway = gateway
        self._unread = b""
        self._takes_requests = True
        self._task: asyncio.Task[Any] | None = None
        self._idle_sweeps = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(0)  # So that an answer ends only when the kernel has all of it.
        with contextlib.suppress(OSError):
            # Left alone, the kernel would hold megabytes for a reader that has stalled.
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER)
        self._count_request(None)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._all.remove(self)
        self.app = self.cycle = None  # type: ignore[assignment]  # They refer back to this.
        if self._task is not None:
            self._task.cancel()

    def data_received(self, data: bytes) -> None:
        """uvicorn gets one whole request at a time, since it bounds neither their size nor their queue."""
        if self.cycle is not None and not self.cycle.response_complete:
            self._takes_requests = self.cycle.keep_alive = False
        if not self._takes_requests:
            return
        head, end, rest = (self._unread + data).partition(b"\r\n\r\n")
        self._unread = rest if end else head
        if len(head) > _LONGEST_REQUEST or not head[:1].isupper() or b"\n\n" in head:
            self.send_400_response("send a short HTTP GET or HEAD; changes go over the WebSocket")
        elif end:
            super().data_received(head + end)
            # A body, or a request that is sent ahead, is not read. So this answer must be the last.
            if self.cycle is not None and (rest or self.cycle.more_body):
                self._takes_requests = self.cycle.keep_alive = False

    def send_400_response(self, msg: str) -> None:
        self._refuse(Refusal(ErrorCode.MALFORMED, msg))

    def _get_upgrade(self) -> bytes:
        """uvicorn overlooks all but the last Connection header. The WebSocket layer checks them."""
        return dict(self.headers).get(b"upgrade", b"").lower()

    def handle_websocket_upgrade(self) -> None:
        if self._count_request(self.headers):
            self._all.remove(self)
            websocket = self._gateway.new_socket(self.address)
            self.ws_protocol_class = lambda **_: websocket  # type: ignore[assignment]
            super().handle_websocket_upgrade()
            websocket.data_received(self._unread)
            del self.app, self.parser  # They refer back to this, which would wait for the collector.

    def sweep(self) -> None:
        self._idle_sweeps += 1
        if self._idle_sweeps >= _SWEEPS_TO_ASK and (self._task is None or self.flow.write_paused):
            self.abort("stalled" if self._task else "no_request")

    def _count_request(self, headers: list[tuple[bytes, bytes]] | None) -> bool:
        """Whether its address is within the limit. Between requests, a proxy's counts for nobody."""
        clients, peer = self._gateway.clients, self.client[0] if self.client else ""
        hops = [value.decode("latin-1") for name, value in headers or () if name == b"x-forwarded-for"]
        self.address = clients.address(peer, hops)
        try:
            self._all.add(self, None if headers is None and clients.is_proxy(peer) else self.address)
        except Refusal as refusal:
            self._refuse(refusal)
            return False
        return True

    def _refuse(self, refusal: Refusal) -> None:
        self._takes_requests = False
        if self.cycle is not None:
            self.cycle.disconnected = True  # So that uvicorn adds no answer of its own.
        self.transport.write(closing_answer(refusal))
        self._hang_up(_GOODBYE_SECONDS)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_as_read(message: Message) -> None:
            if message["type"] == "http.response.start":
                await send({**message, "headers": with_standard_headers(message["headers"])})
                return
            share.owe_for_sending(len(message["body"]))
            self.outbox = outbox = Outbox(self._all.outboxes, self)
            outbox.add(message["body"])
            while outbox.size and self.outbox is outbox:
                await send({**message, "body": outbox.take(), "more_body": True})
                await self.flow.drain()
            self._drop_outbox()
            await send({**message, "body": b""})

        # A name may hold a slash, so the path is matched while it is still quoted.
        words = [quote(unquote(word), safe="@") for word in scope["raw_path"].decode().split("/") if word]
        if self.cycle is None or self.cycle.disconnected or not self._count_request(scope["headers"]):
            return
        self._task = asyncio.current_task()
        scope.update({"path": "/" + "/".join(words), "address": self.address})
        # A proxy's health checks must not wait in line behind its clients.
        payer = f"health checks of {self.address}" if scope["path"] in _HEALTH_CHECKS else self.address
        share = self._gateway.limits.share(payer)
        try:
            await share.spend(PLAIN_COST)
            await self.config.loaded_app(scope, receive, send_as_read)
        except Exception as error:
            refusal_for(error, "an HTTP answer broke off")
            self.abort("failed")
        finally:
            self._drop_outbox()
            self._task, self._idle_sweeps = None, 0
            if not self.transport.is_closing():
                self._count_request(None)
