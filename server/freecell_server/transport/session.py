"""One WebSocket's conversation: its `hello`, how fast it talks, and where each message goes."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Protocol, TypeVar

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.codec import Malformed, decode_to_server
from freecell_protocol.errors import CloseCode, ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_server.config import Config
from freecell_server.runtime.cached_log import CachedLog
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.failures import refusal_for
from freecell_server.runtime.turns import Asker

from .limits import PLAIN_COST, AddressLimits, Bucket
from .messages import Messages, Registration
from .websocket import WebSocket

_HELLO_SECONDS = 8
_BUSY_PONG_SECONDS = 2
_PAUSE_AFTER_FLOOD = 1.0
"""It slows a flooder who reconnects, and shuts no neighbour out."""
_MOST_SLOW = 4
_LARGE_COUNTS_AS = 25
_SMALL_MESSAGE = 4096
"""A longer one is charged for its bytes before it is read, at a millisecond for each so many."""
_BYTES_A_FRAME = 256


class Place(Protocol):
    """One connection's stay in what its path names, such as a room."""

    @property
    def log(self) -> CachedLog[Any, Any, Any]: ...

    def close(self) -> None: ...


P = TypeVar("P", bound=Place)


class SocketPath(Messages[P]):
    """`/ws/NAME/CODE`. A connection enters its place with the first message that is registered here."""

    def __init__(self, enter: "Callable[[Session, str], Awaitable[P]]") -> None:
        super().__init__()
        self.enter = enter


class Sockets(Messages["Session"]):
    """What all of a node's sessions share. The messages that are registered here work on every path."""

    sign_in: "Callable[[Session, msg.Hello], Awaitable[tuple[Player | None, str | None]]]"
    """Gives the player, and their token if it is new. Raises Refusal."""

    def __init__(self, runtime: Runtime, config: Config, limits: AddressLimits) -> None:
        super().__init__()
        self.runtime, self.config, self.limits = runtime, config, limits
        self.paths: dict[str, SocketPath[Any]] = {}
        self.sessions: dict[Session, None] = {}
        self.on_close: list[Callable[[Session], None]] = []


class Session:
    def __init__(self, sockets: Sockets, socket: WebSocket, path: SocketPath[Any] | None, code: str) -> None:
        self.socket = socket
        self.share = sockets.limits.share(socket.address)
        self.greeted = False
        self.player: Player | None = None
        self.token_hash = b""
        self.blocked: tuple[str, ...] = ()
        """Of the token that the player came with, and the ids of those whom they have blocked."""
        self.on_action: Callable[[msg.Act], bool] | None = None
        """Takes an action, which is the one message that is no request. False if it has no use for it."""
        self.request_bytes = b""
        """Of the latest request that is taken in order."""
        self._sockets = sockets
        self._path, self._code = path, code
        self._place: Place | None = None
        self._requests: dict[asyncio.Task[None], bool] = {}
        """Each with whether it is slow."""
        self._time = asyncio.get_running_loop().time
        self._actions = Bucket(sockets.config.message_rate, sockets.config.message_burst, self._time())
        self._others = Bucket(sockets.config.message_rate, sockets.config.message_burst, self._time())
        if socket.address in sockets.limits.flooders:
            socket.hold_for(_PAUSE_AFTER_FLOOD)

    @property
    def asker(self) -> Asker:
        return Asker(self.socket.address, self.player.id if self.player else str(id(self)))

    def require_player(self) -> Player:
        if self.player is None:
            raise Refusal(ErrorCode.NO_NAME, "that needs a player: say hello with a name or a token")
        return self.player

    def guessing(self) -> contextlib.AbstractContextManager[None]:
        """Around a look-up by code."""
        return self._sockets.limits.guessing(self.socket.address, self.player.id if self.player else None)

    def close_when_answered(self, code: CloseCode, reason: str) -> None:
        """The request that is being taken may be the very cause, such as to sign out."""
        if taking := [request for request, is_slow in self._requests.items() if not is_slow]:
            self.socket.hold()
            taking[0].add_done_callback(lambda _: self.socket.close(code, reason))
        else:
            self.socket.close(code, reason)

    def receive(self, data: bytes, *, is_paid: bool = False) -> None:
        if len(data) > _SMALL_MESSAGE and not is_paid:
            self._spawn(self._receive_large(data))
            return
        try:
            message = decode_to_server(data)
        except Malformed as malformed:
            if self._admit(len(data)):
                self.socket.tell(out.Error(malformed.id, ErrorCode.MALFORMED, str(malformed)))
            return
        if type(message) is msg.Act and self.on_action is not None and self.on_action(message):
            now, frames = self._time(), 1 + len(data) // _BYTES_A_FRAME
            own, shared = self._actions.borrow(now), self.share.actions.borrow(now, frames)
            if own or shared:
                self.socket.hold_for(max(own, shared))
        elif isinstance(message, msg.Request):
            self._dispatch(message, data)
        elif self._admit(len(data)):
            self.socket.tell(out.Error(0, ErrorCode.NOT_SEATED, "join the room before you act"))

    async def _receive_large(self, data: bytes) -> None:
        await self.share.spend(len(data) / _SMALL_MESSAGE)
        self.receive(data, is_paid=True)

    def noise(self) -> None:
        self._admit(0)

    def closed(self) -> None:
        for request in self._requests:
            request.cancel()
        self._sockets.sessions.pop(self, None)
        for forget in self._sockets.on_close:
            forget(self)
        self._leave()

    def _admit(self, size: int, count: int = 1) -> bool:
        """Charge for a frame that is no action. False if it is one too many, which closes the socket."""
        if not self._others.take(self._time(), count):
            self._sockets.limits.flooders[self.socket.address] = True
            rate = self._sockets.config.message_rate
            self.socket.close(CloseCode.FLOOD, f"too many messages: the limit is {rate} a second")
            return False
        frames = 1 if size > _SMALL_MESSAGE else 1 + size // _BYTES_A_FRAME
        if wait := self.share.frames.borrow(self._time(), frames):
            self.socket.hold_for(wait)
        return True

    def _dispatch(self, request: msg.Request, data: bytes) -> None:
        kind = type(request)
        found = self._sockets.registered.get(kind) or (
            self._path.registered.get(kind) if self._path else None
        )
        if not self._admit(len(data), _LARGE_COUNTS_AS if found and found.is_large else 1):
            return
        if kind is msg.Ping:
            self._pong(request.id)
        elif not (found and found.is_slow and self._place):
            self.request_bytes = data
            self._spawn(self._answer(request, found))
        elif sum(self._requests.values()) < _MOST_SLOW:
            self._spawn(self._answer(request, found, self._place), is_slow=True)
        else:
            advice = "wait for the answers to your earlier requests"
            self.socket.tell(out.Error(request.id, ErrorCode.LIMIT, advice))

    def _spawn(self, work: Coroutine[None, None, None], *, is_slow: bool = False) -> None:
        """It is cancelled if the socket closes. Later messages wait for it, unless it is slow."""
        task = self._sockets.runtime.tasks.spawn(work)
        self._requests[task] = is_slow
        task.add_done_callback(self._requests.pop)
        if not is_slow:
            self.socket.hold()
            self._pong_while_busy(task, is_due=False)
            task.add_done_callback(lambda _: self.socket.release())

    def _pong_while_busy(self, task: asyncio.Task[None], is_due: bool = True) -> None:
        """A ping waits behind the request too, so without this its sender would take the node for dead."""
        if is_due and not self._sockets.runtime.is_stalled:
            self._pong(0)
        timer = asyncio.get_running_loop().call_later(_BUSY_PONG_SECONDS, self._pong_while_busy, task)
        task.add_done_callback(lambda _: timer.cancel())

    def _pong(self, request_id: int) -> None:
        self.socket.tell(out.Pong(request_id, self._now(), self._sockets.runtime.is_stalled))

    async def _answer(
        self, request: msg.Request, found: Registration | None, place: Place | None = None
    ) -> None:
        """A slow request brings its place, since only one that is taken in order may enter anew."""
        try:
            if found and found.is_large:
                await self.socket.drained()
            await self.share.spend(found.cost if found else PLAIN_COST)
            self.socket.tell(await self._handle(request, found, place) or out.Ok(request.id))
        except Exception as error:
            refusal = refusal_for(error, "a request failed", request=type(request).__name__)
            self.socket.tell(out.Error(request.id, refusal.code, str(refusal)))

    async def _handle(
        self, request: msg.Request, found: Registration | None, place: Place | None
    ) -> out.Answer | None:
        if isinstance(request, msg.Hello):
            async with asyncio.timeout(_HELLO_SECONDS):  # Saying it again does no harm.
                return await self._hello(request)
        if not self.greeted:
            raise Refusal(ErrorCode.UNEXPECTED, "the first message must be hello")
        if found is None:
            names = [name for name, path in self._sockets.paths.items() if type(request) in path.registered]
            paths = " or ".join(f"/ws/{name}/CODE" for name in names)
            raise Refusal(ErrorCode.UNEXPECTED, f"connect to {paths} to send that")
        is_for_every_path = type(request) in self._sockets.registered
        return await found.handler(self if is_for_every_path else place or await self._enter(), request)

    async def _hello(self, hello: msg.Hello) -> out.Welcome:
        if self.greeted:
            raise Refusal(ErrorCode.UNEXPECTED, "this connection has said hello already")
        self.player, token = await self._sockets.sign_in(self, hello)
        self.greeted, self._sockets.sessions[self] = True, None
        # Once the store's clock has been set, a room or a tournament may keep another time.
        if self._sockets.runtime.clock.stepped and self._path is not None:
            with contextlib.suppress(Refusal):  # They are told when they ask to enter.
                await self._enter()
        return out.Welcome(hello.id, self._now(), self.player, token)

    def _now(self) -> int:
        """On the clock that this connection's deadlines go by."""
        return self._sockets.runtime.clock.wall() if self._place is None else self._place.log.now()

    async def _enter(self) -> Place:
        assert self._path is not None
        if self._place is not None and self._place.log.broken:
            self._leave()
        if self._place is None:
            with self.guessing():
                self._place = await self._path.enter(self, self._code)
        return self._place

    def _leave(self) -> None:
        place, self._place, self.on_action = self._place, None, None
        if place is not None:
            place.close()
