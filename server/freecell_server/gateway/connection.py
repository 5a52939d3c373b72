"""One TCP connection, on websockets' sans-I/O layer.

A frame is built once for all its readers, what a connection is sent in one turn of the event loop goes out
in one write, and both directions are bounded.
"""

import asyncio
import contextlib
import socket
from typing import Protocol, cast

from websockets.frames import Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from freecell_protocol.codec import SUBPROTOCOL
from freecell_protocol.errors import CloseCode, ErrorCode

from ..config import Config
from .frames import PING, frame_size, is_pong, short_length, unmask
from .http import Response, error_response
from .outbox import PIECE, Outbox, Outboxes
from .prompt import Prompt
from .tally import Tally

_TURN = 32
"""Messages taken from one connection before the others have theirs."""
_MOST_UNREAD = 64 * 1024
_LONGEST_REQUEST = 32 * 1024
_KERNEL_BUFFER = 64 * 1024
_CLOSING_SECONDS = 2.0
_RESPONSE_SECONDS = 60.0


class Peer(Protocol):
    """What a WebSocket's messages go to."""

    def receive(self, data: bytes) -> None: ...

    def noise(self) -> None:
        """A frame arrived that is not, or not yet, a message."""

    def closed(self) -> None: ...


class Backlog(Protocol):
    """Frames that are held back for many connections, which go before anything that one is sent."""

    def take(self, connection: "Connection") -> bytes: ...


class Listener(Protocol):
    config: Config
    outboxes: Outboxes
    prompt: Prompt
    tally: Tally

    def opened(self, connection: "Connection") -> None: ...

    def requested(self, connection: "Connection", request: Request) -> None: ...

    def lost(self, connection: "Connection") -> None: ...


class Connection(asyncio.Protocol):
    __slots__ = (
        *("backlog", "outbox", "_is_full", "_unsent", "_deadline", "_transport"),
        *("address", "tally", "peer", "sweeps", "silent_sweeps", "_listener", "_wire", "_will_flush"),
        *("_unread", "_request_bytes", "_owed", "_fragments", "_direct", "_holds", "_paused", "_ended"),
    )

    def __init__(self, listener: Listener) -> None:
        self.address = ""
        """The peer's, and once the listener knows better, the one that limits count against."""
        self.tally = listener.tally
        self.peer: Peer | None = None
        self.backlog: Backlog | None = None
        self.outbox: Outbox | None = None
        self.sweeps = 0
        """How many of the listener's sweeps it has lived through."""
        self.silent_sweeps = 0
        self._listener = listener
        self._wire = ServerProtocol(
            subprotocols=[Subprotocol(SUBPROTOCOL)], max_size=listener.config.max_message_bytes
        )
        self._transport: asyncio.Transport
        self._unread = b""
        self._request_bytes = 0
        self._owed = 0
        """What is left of a frame that the WebSocket layer has the start of."""
        self._fragments = b""
        self._direct: Peer | None = None
        """The peer, while the WebSocket layer is between messages, so that a short one can go past it."""
        self._unsent = b""
        self._will_flush = False
        self._is_full = False
        self._holds = 0
        self._paused = False
        self._ended = False
        self._deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.address = (transport.get_extra_info("peername") or ("",))[0]
        self._transport.set_write_buffer_limits(PIECE // 2)
        with contextlib.suppress(OSError):
            # Left alone, the kernel would hold megabytes for a reader that has stalled.
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER)
        self._listener.opened(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()
        self._drop_outbox()
        if self._deadline is not None:
            self._deadline.cancel()
        self._wire.parser.close()  # It refers to its owner, which would otherwise wait for the collector.
        self._listener.lost(self)

    def data_received(self, data: bytes) -> None:
        self.silent_sweeps = 0
        peer = None if self._unread or self._holds else self._direct
        if peer and short_length(data) == len(data):
            peer.receive(unmask(data))
        elif peer and is_pong(data):
            peer.noise()
        elif not self._ended:
            self._unread += data
            self._pump()

    def pause_writing(self) -> None:
        self._is_full = True
        self.outbox = self.outbox or Outbox(self._listener.outboxes, self)

    def resume_writing(self) -> None:
        self._is_full, self.silent_sweeps = False, 0
        self._write_outbox()

    async def drained(self) -> None:
        """Wait until the socket has taken all that was written, or the connection has ended."""
        if self.outbox is not None:
            await self.outbox.closed.wait()

    def hold(self) -> None:
        """Deliver nothing more until `release`. The sender is slowed down, and nothing is dropped."""
        self._holds += 1

    def release(self) -> None:
        self._holds -= 1
        self._pump()

    def hold_for(self, seconds: float) -> None:
        self.hold()
        asyncio.get_running_loop().call_later(seconds, self.release)

    def accept(self, request: Request, peer: Peer) -> None:
        """Complete the WebSocket handshake, or answer with why it is wrong."""
        self._wire.send_response(self._wire.accept(request))
        if self._wire.state is State.OPEN:
            self.peer = peer
        self._write_wire()

    def refuse(self, response: Response, patience: float = _RESPONSE_SECONDS) -> None:
        """Give a short answer over plain HTTP, and close."""
        if not self._ended:
            self.flush(response.head() + response.body)
            self._finish(patience)

    async def respond(self, response: Response, *, with_body: bool) -> None:
        """Answer over plain HTTP, no faster than it is read, and close."""
        self.flush(response.head())
        if with_body:
            self.flush(response.body)
        await self.drained()
        if with_body and response.rest is not None:
            async for piece in response.rest:
                self.flush(piece)
                await self.drained()
        self._finish(_RESPONSE_SECONDS)

    def send(self, data: bytes) -> None:
        """Queue a frame, to go out when this turn of the event loop ends."""
        if data and not self._ended:
            if self.backlog is not None:
                self._unsent += self.backlog.take(self)
            self._unsent += data
            if not self._will_flush:
                self._will_flush = True
                self._listener.prompt.want(self)

    def send_now(self, data: bytes) -> None:
        """For frames that may be large and shared, which joining to others would copy."""
        self.flush(b"" if self.backlog is None else self.backlog.take(self))
        self.flush(data)

    def send_later(self, data: bytes) -> None:
        """Queue a frame, to go out with the next `flush` or `send`."""
        if not self._ended:
            self._unsent += data

    def flush(self, more: bytes = b"") -> None:
        """Write what is queued, and then `more`."""
        if self._unsent:
            more, self._unsent, self._will_flush = self._unsent + more, b"", False
        if more and self._deadline is None and not self._transport.is_closing():
            if self.outbox is None and len(more) <= PIECE:
                self._transport.write(more)
            else:
                self.outbox = self.outbox or Outbox(self._listener.outboxes, self)
                self.outbox.add(more)
                self._write_outbox()

    def _write_outbox(self) -> None:
        while self.outbox is not None and not self._is_full:
            if self.outbox.size and not self._transport.is_closing():
                self._transport.write(self.outbox.take())
            else:
                self._drop_outbox()

    def _drop_outbox(self) -> None:
        outbox, self.outbox = self.outbox, None
        if outbox is not None:
            outbox.close()

    def ping(self, *, at_once: bool) -> None:
        """If not at once, it shares the next write."""
        if self.peer is not None:
            (self.send if at_once else self.send_later)(PING)

    def close(self, code: CloseCode, reason: str) -> None:
        """Send what is queued and a close frame, and listen no more."""
        if self.peer is not None:
            self.tally.disconnects[code.name.lower()] += 1
            self._wire.fail(code, reason)
            self._write_wire()

    def abort(self, why: str) -> None:
        self.tally.disconnects[why] += 1
        self._end()
        self._drop_outbox()
        self._transport.abort()

    @property
    def is_ending(self) -> bool:
        return self._ended

    def _pump(self) -> None:
        turn = _TURN
        while self._unread and not self._holds:
            if not turn:
                self.hold_for(0)
                break
            turn -= 1
            if self._direct and 0 < (size := short_length(self._unread)) <= len(self._unread):
                data, self._unread = self._unread[:size], self._unread[size:]
                self._direct.receive(unmask(data))
            elif not self._parse():
                break
        crowded = len(self._unread) > _MOST_UNREAD
        if crowded != self._paused and not self._transport.is_closing():
            self._paused = crowded
            (self._transport.pause_reading if crowded else self._transport.resume_reading)()

    def _parse(self) -> bool:
        """Give the WebSocket layer one line of the request, or one frame. False if there is too little."""
        if is_request := self._wire.state is State.CONNECTING:
            size = self._unread.find(b"\n") + 1 or len(self._unread)
            self._request_bytes += size
        else:
            owed = self._owed or frame_size(self._unread)
            if not (size := min(owed, len(self._unread))):
                return False
            self._owed = owed - size
        data, self._unread = self._unread[:size], self._unread[size:]
        if self._request_bytes <= _LONGEST_REQUEST:
            self._wire.receive_data(data)
        if is_request and (self._wire.handshake_exc is not None or self._request_bytes > _LONGEST_REQUEST):
            advice = "send a short HTTP GET or HEAD with no body; changes go over the WebSocket"
            self.refuse(error_response(ErrorCode.MALFORMED, advice))
            return False
        for event in self._wire.events_received():
            self._deliver(event)
        self._direct = self.peer if not self._owed and self._wire.current_size is None else None
        self._write_wire()
        return True

    def _deliver(self, event: object) -> None:
        if isinstance(event, Request):
            self._listener.requested(self, event)
        elif isinstance(event, Frame) and self.peer is not None:
            if event.opcode is Opcode.TEXT:
                self.close(CloseCode.NOT_BINARY, "messages are msgpack in binary frames")
            elif event.opcode is not Opcode.BINARY and event.opcode is not Opcode.CONT:
                self.peer.noise()
            elif event.fin:
                data, self._fragments = self._fragments + event.data, b""
                self.peer.receive(data)
            else:
                self._fragments += event.data
                self.peer.noise()

    def _write_wire(self) -> None:
        """Send what the WebSocket layer itself has to say. An empty write is its sign to hang up."""
        for data in self._wire.data_to_send():
            if data:
                self.send(data)
            else:
                self.flush()
                self._finish(_CLOSING_SECONDS)

    def _finish(self, patience: float) -> None:
        """Half-close, since a full close could reset the connection before our last words are read."""
        self._end()
        if self._transport.is_closing() or self._deadline is not None:
            return
        self._deadline = asyncio.get_running_loop().call_later(patience, self._transport.abort)
        if self.outbox is None:
            with contextlib.suppress(OSError):
                self._transport.write_eof()

    def _end(self) -> None:
        self._ended = True
        self._unread = b""
        peer, self.peer, self._direct = self.peer, None, None
        if peer is not None:
            # Not at once: this may be in the middle of a broadcast to the peer's own room.
            asyncio.get_running_loop().call_soon(peer.closed)
