"""One WebSocket, on websockets' sans-I/O layer. uvicorn hands it the socket, so no move passes through ASGI.

A frame is built once for all its readers, what a socket is sent in one turn of the event loop goes out in one
write, and both directions are bounded.
"""

import asyncio
import os
from collections.abc import Iterable
from typing import Protocol, cast

from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from freecell_protocol import to_client
from freecell_protocol.codec import SUBPROTOCOL
from freecell_protocol.errors import CloseCode, Refusal

from .connections import Connection, Connections
from .frames import PING, WHOLE_BINARY, frame, frame_size, short_length
from .http import closing_answer
from .outbox import PIECE, Outbox

_TURN = 32
"""Messages taken from one socket before the others have theirs."""
_MOST_UNREAD = 64 * 1024
_CLOSING_SECONDS = 2.0
_SWEEPS_TO_GREET = _SWEEPS_TO_PING = 3
_SWEEPS_TO_ABORT = 8


class Peer(Protocol):
    """What a WebSocket's messages go to."""

    greeted: bool

    def receive(self, data: bytes) -> None: ...

    def noise(self) -> None:
        """A frame arrived that is not, or not yet, a message."""

    def closed(self) -> None: ...


class Backlog(Protocol):
    """Frames that are held back for many sockets, which go before anything that one is sent."""

    def take(self, reader: "WebSocket") -> bytes: ...


class WebSocket(Connection):
    __slots__ = (
        *("peer", "backlog", "request", "handshake_task", "is_ending", "_wire", "_deadline", "_sweeps"),
        *("_unread", "_frame_bytes_left", "_fragments", "_unsent", "_will_flush", "_is_full", "_holds"),
        *("_paused", "_silent_sweeps", "_descriptor"),
    )

    def __init__(self, connections: Connections, address: str, largest_message: int) -> None:
        super().__init__(connections, address)
        self.peer: Peer | None = None
        self.backlog: Backlog | None = None
        self.request: Request | None = None
        """The handshake, until it is answered. Nothing more is read meanwhile."""
        self.handshake_task: asyncio.Task[None] | None = None
        self.is_ending = False
        self._wire = ServerProtocol(subprotocols=[Subprotocol(SUBPROTOCOL)], max_size=largest_message)
        self._unread = self._fragments = self._unsent = b""
        self._frame_bytes_left = 0
        """What is left of a frame that the WebSocket layer has the start of."""
        self._holds = self._sweeps = self._silent_sweeps = 0
        self._will_flush = self._is_full = self._paused = False
        self._deadline: asyncio.TimerHandle | None = None
        self._descriptor: int | None = None
        """Of its socket, if bytes can be written to that as they are."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(PIECE // 2)
        socket = transport.get_extra_info("socket")
        if socket is not None and os.name == "posix" and transport.get_extra_info("sslcontext") is None:
            self._descriptor = socket.fileno()

    def connection_lost(self, exc: Exception | None) -> None:
        self._descriptor = None
        self._end()
        self._drop_outbox()
        if self._deadline is not None:
            self._deadline.cancel()
        self._wire.parser.close()  # It refers to its owner, which would otherwise wait for the collector.
        self._all.remove(self)

    def data_received(self, data: bytes) -> None:
        self._silent_sweeps = 0
        if not self.is_ending:
            self._unread += data
            self._pump()

    def pause_writing(self) -> None:
        self._is_full = True
        self.outbox = self.outbox or Outbox(self._all.outboxes, self)

    def resume_writing(self) -> None:
        self._is_full, self._silent_sweeps = False, 0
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
        """Complete the handshake, or answer with why it is wrong."""
        self._wire.send_response(self._wire.accept(request))
        self.request = self.handshake_task = None
        self.peer = peer if self._wire.state is State.OPEN else None
        self._write_wire()
        self.release()

    def refuse(self, refusal: Refusal) -> None:
        """In place of `accept`."""
        self.flush(closing_answer(refusal))
        self._finish()

    def tell(self, message: to_client.Message) -> None:
        if isinstance(message, to_client.Error | to_client.Refused):
            self._all.metrics.refusals[message.code] += 1
        self.send(frame(message))

    def send(self, data: bytes) -> None:
        """Queue a frame, to go out when this turn of the event loop ends."""
        if data and not self.is_ending:
            if self.backlog is not None:
                self._unsent += self.backlog.take(self)
            self._unsent += data
            if not self._will_flush:
                self._will_flush = True
                self._all.flushers.turn.want(self)

    def send_now(self, data: bytes) -> None:
        """For frames that may be large and shared, which joining to others would copy."""
        self.flush(b"" if self.backlog is None else self.backlog.take(self))
        self.flush(data)

    def send_later(self, data: bytes) -> None:
        """Queue a frame, to go out with the next `flush` or `send`."""
        if not self.is_ending:
            self._unsent += data

    def flush(self, more: bytes = b"") -> None:
        """Write what is queued, and then `more`."""
        if self._unsent:
            more, self._unsent, self._will_flush = self._unsent + more, b"", False
        if not more or self._deadline is not None or self.transport.is_closing():
            return
        if self.outbox is not None or len(more) > PIECE:
            self.outbox = self.outbox or Outbox(self._all.outboxes, self)
            self.outbox.add(more)
            self._write_outbox()
            return
        # With nothing waiting, going past the transport spares its buffering. It gets whatever is left.
        if self._descriptor is not None and not self.transport.get_write_buffer_size():
            try:
                more = more[os.write(self._descriptor, more) :]
            except OSError:
                self.transport.write(more)  # It knows what to do about a socket that is full or broken.
                return
        if more:
            self.transport.write(more)

    def drain(self) -> Iterable[int]:
        self.flush()
        return ()

    def _write_outbox(self) -> None:
        while self.outbox is not None and not self._is_full:
            if self.outbox.size and not self.transport.is_closing():
                self.transport.write(self.outbox.take())
            else:
                self._drop_outbox()

    def sweep(self) -> None:
        """Ping the quiet, and drop the dead and those that never said who they are."""
        if self.peer is None:
            return
        self._sweeps += 1
        self._silent_sweeps += 1
        if self._sweeps >= _SWEEPS_TO_GREET and not self.peer.greeted:
            self.close(CloseCode.NO_HELLO, "the first message must be hello")
        elif self._silent_sweeps >= _SWEEPS_TO_ABORT:
            self.abort("silent")
        elif self._silent_sweeps > _SWEEPS_TO_PING:
            self.send(PING)
        elif self._silent_sweeps == _SWEEPS_TO_PING:
            self.send_later(PING)  # It shares the next write, if one comes.

    def shutdown(self) -> None:
        self.close(CloseCode.RECONNECT, "the server is stopping")

    def close(self, code: CloseCode, reason: str) -> None:
        """Send what is queued and a close frame, and listen no more."""
        if self.peer is not None:
            self._all.metrics.disconnects[code.name.lower()] += 1
            self._wire.fail(code, reason)
            self._write_wire()

    def abort(self, why: str) -> None:
        self._end()
        super().abort(why)

    def _pump(self) -> None:
        turn = _TURN
        while (unread := self._unread) and not self._holds:
            if not turn:
                self.hold_for(0)
                break
            turn -= 1
            is_between_messages = not self._frame_bytes_left and self._wire.current_size is None
            if is_between_messages and self.peer is not None and (size := short_length(unread)):
                self._unread = unread[size:]
                if unread[0] == WHOLE_BINARY:
                    self.peer.receive(apply_mask(unread[6:size], unread[2:6]))
                else:
                    self.peer.noise()
            elif not self._parse():
                break
        crowded = len(self._unread) > _MOST_UNREAD
        if crowded != self._paused and not self.transport.is_closing():
            self._paused = crowded
            (self.transport.pause_reading if crowded else self.transport.resume_reading)()

    def _parse(self) -> bool:
        """Give the WebSocket layer the handshake, or one frame. False if there is too little."""
        is_handshake = self._wire.state is State.CONNECTING
        owed = len(self._unread) if is_handshake else self._frame_bytes_left or frame_size(self._unread)
        if not (size := min(owed, len(self._unread))):
            return False
        data, self._unread, self._frame_bytes_left = self._unread[:size], self._unread[size:], owed - size
        self._wire.receive_data(data)
        for event in self._wire.events_received():
            self._deliver(event)
        if not is_handshake:  # The gateway answers that, even if it is wrong.
            self._write_wire()
        return True

    def _deliver(self, event: object) -> None:
        if isinstance(event, Request):
            self.request = event
            self.hold()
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
                self._finish()

    def _finish(self) -> None:
        self._end()
        if self._deadline is None and not self.transport.is_closing():
            self._deadline = self._hang_up(_CLOSING_SECONDS)

    def _end(self) -> None:
        self.is_ending = True
        if self.handshake_task is not None:
            self.handshake_task.cancel()
        self._unread = b""
        peer, self.peer = self.peer, None
        if peer is not None:
            # Not at once: this may be in the middle of a broadcast to the peer's own room.
            asyncio.get_running_loop().call_soon(peer.closed)
