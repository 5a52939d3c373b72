"""One HTTP connection. uvicorn speaks the protocol, and this adds the limits that it lacks."""

import asyncio
import contextlib
import logging
import socket
from typing import Any, Protocol
from urllib.parse import quote, unquote

import uvicorn
from starlette.types import Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.runtime.failures import refusal_for

from .addresses import Clients
from .connections import Connections
from .http import closing_answer, with_standard_headers
from .limits import PLAIN_COST, AddressLimits
from .outbox import Outbox
from .websocket import WebSocket

_LONGEST_REQUEST = 32 * 1024
_KERNEL_BUFFER = 64 * 1024
_SWEEPS_TO_ASK = 3
_GOODBYE_SECONDS = 1.0
_HEALTH_CHECKS = ("/healthz", "/readyz")
_SILENT = logging.Logger("uvicorn", logging.CRITICAL)
"""uvicorn would log a line for each bad request from a stranger."""


class Gateway(Protocol):
    connections: Connections
    clients: Clients
    limits: AddressLimits
    uvicorn: uvicorn.Config

    def new_socket(self, address: str) -> WebSocket: ...


class HttpConnection(HttpToolsProtocol):
    def __init__(self, gateway: Gateway) -> None:
        super().__init__(gateway.uvicorn, ServerState(), {})
        self.address = ""
        self.outbox: Outbox | None = None
        self.logger, self.app = _SILENT, self._answer
        self._gateway = gateway
        self._unread: bytes | None = b""
        """None once no more requests are taken."""
        self._task: asyncio.Task[Any] | None = None
        self._idle_sweeps = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(0)  # So that an answer ends only when the kernel has all of it.
        with contextlib.suppress(OSError):
            # Left alone, the kernel would hold megabytes for a reader that has stalled.
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER)
        self._count([])

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._gateway.connections.remove(self)
        if self._task is not None:
            self._task.cancel()

    def data_received(self, data: bytes) -> None:
        """uvicorn gets one whole request at a time, since it bounds neither their size nor their queue."""
        if self._unread is None:
            return
        if self.cycle is not None and not self.cycle.response_complete:
            self._unread, self.cycle.keep_alive = None, False
            return
        head, end, self._unread = (self._unread + data).partition(b"\r\n\r\n")
        if len(head) > _LONGEST_REQUEST or not head[:1].isupper():
            self.send_400_response("send a short HTTP GET or HEAD; changes go over the WebSocket")
        elif not end:
            self._unread = head
        else:
            super().data_received(head + end)
            if self._unread and self.cycle is not None:  # A body, or the next request sent ahead.
                self._unread, self.cycle.keep_alive = None, False

    def send_400_response(self, msg: str) -> None:
        self._refuse(Refusal(ErrorCode.MALFORMED, msg))

    def handle_websocket_upgrade(self) -> None:
        if self._count(self.headers):
            self._gateway.connections.remove(self)
            websocket, early, self._unread = self._gateway.new_socket(self.address), self._unread, None
            self.ws_protocol_class = lambda **_: websocket  # type: ignore[assignment]
            super().handle_websocket_upgrade()
            websocket.data_received(early or b"")

    def sweep(self) -> None:
        self._idle_sweeps += 1
        if self._task is None and self._idle_sweeps >= _SWEEPS_TO_ASK:
            self.abort("no_request")

    def abort(self, why: str) -> None:
        self._gateway.connections.counters.disconnects[why] += 1
        self._drop_outbox()
        self.transport.abort()

    def _count(self, headers: list[tuple[bytes, bytes]]) -> bool:
        """Whether it is within its address's limit. A proxy's connection counts for its present client."""
        clients, peer = self._gateway.clients, self.client[0] if self.client else ""
        hops = [value.decode("latin-1") for name, value in headers if name == b"x-forwarded-for"]
        self.address = clients.address(peer, hops)
        try:
            self._gateway.connections.add(
                self, self.address if headers or not clients.is_proxy(peer) else None
            )
        except Refusal as refusal:
            self._refuse(refusal)
            return False
        return True

    def _refuse(self, refusal: Refusal) -> None:
        """Half-close, since a full close could reset the connection before the answer is read."""
        self._unread = None
        self.transport.write(closing_answer(refusal))
        with contextlib.suppress(OSError):
            self.transport.write_eof()
        self.loop.call_later(_GOODBYE_SECONDS, self.transport.abort)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_as_read(message: Message) -> None:
            if message["type"] == "http.response.start":
                await send({**message, "headers": with_standard_headers(message["headers"])})
                return
            share.owe_for_sending(len(message["body"]))
            self.outbox = outbox = Outbox(self._gateway.connections.outboxes, self)
            outbox.add(message["body"])
            while outbox.size and self.outbox is outbox:
                await send({**message, "body": outbox.take(), "more_body": True})
                await self.flow.drain()
            self._drop_outbox()
            await send({**message, "body": b""})

        # A name may hold a slash, so the path is matched while it is still quoted.
        words = [quote(unquote(word), safe="@") for word in scope["raw_path"].decode().split("/") if word]
        if self.transport.is_closing() or not self._count(scope["headers"]):
            self.cycle.disconnected = True  # So that uvicorn adds no answer of its own.
            return
        self._task = asyncio.current_task()
        scope.update({"path": "/" + "/".join(words), "address": self.address})
        # A proxy's health checks must not wait in line behind its clients.
        share = self._gateway.limits.share(self.address + " health" * (scope["path"] in _HEALTH_CHECKS))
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
                self._count([])

    def _drop_outbox(self) -> None:
        outbox, self.outbox = self.outbox, None
        if outbox is not None:
            outbox.close()
