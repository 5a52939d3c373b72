"""One WebSocket's conversation: who it is, how fast it talks, and where each message goes."""

import asyncio
import contextlib
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from functools import partial

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.codec import Malformed, decode_to_server
from freecell_protocol.errors import CloseCode, ErrorCode, Refusal
from freecell_protocol.rooms import Player

from ..node import Node
from ..runtime.failures import refusal_for
from ..runtime.turns import Asker
from ..services.players import new_secret
from . import costs
from .channel import Channel
from .connection import Connection
from .frames import frame
from .limits import AddressLimits, Bucket
from .quick_desk import QuickDesk
from .room_list import RoomList
from .shelf import Shelf
from .tournament_desk import TournamentDesk
from .visit import Visit, require_player

# These wait for the solver, so later messages do not wait for them. All others are taken in order.
_SLOW = (msg.AskHint, msg.AddBot, msg.Rematch)
_HELLO_SECONDS = 8
_MOST_SLOW = 4
# These have large answers, so each counts as many messages.
_WITH_SNAPSHOT = (msg.Join, msg.Watch, msg.Follow, msg.ListRooms, msg.ReadRoster)
_SNAPSHOT_COST = 25
_BYTES_A_FRAME = 256


@dataclass(frozen=True)
class Shared:
    """What all of a node's sessions use."""

    node: Node
    channels: Shelf[Channel]
    desks: Shelf[TournamentDesk]
    room_list: RoomList
    quick: QuickDesk
    limits: AddressLimits


class Session:
    def __init__(self, shared: Shared, connection: Connection, path: Sequence[str]) -> None:
        """`path` is what follows /ws: nothing, `rooms` and a code, or `tournaments` and a code."""
        self.greeted = False
        self._shared = shared
        self._node = shared.node
        self._connection = connection
        self._room_code = path[1] if path[:1] == ["rooms"] else None
        self._tournament_code = path[1] if path[:1] == ["tournaments"] else None
        self._desk: TournamentDesk | None = None
        self.player: Player | None = None
        self._visit: Visit | None = None
        self._requests: dict[asyncio.Task[None], None] = {}
        self._slow = 0
        self._share = shared.limits.share(connection.address)
        self._loop = asyncio.get_running_loop()
        config, now = shared.node.config, self._loop.time()
        self._actions = Bucket(config.message_rate, config.message_burst, now)
        self._others = Bucket(config.message_rate, config.message_burst, now)
        if pause := shared.limits.pause_for(connection.address):
            connection.hold_for(pause)

    def receive(self, data: bytes, *, is_paid: bool = False) -> None:
        if len(data) > costs.SMALL_MESSAGE and not is_paid:
            self._spawn(self._receive_large(data), in_order=True)
            return
        try:
            message = decode_to_server(data)
        except Malformed as malformed:
            if self._within_rate():
                self._send(out.Error(malformed.id, ErrorCode.MALFORMED, str(malformed)))
            self._charge_frame(len(data))
            return
        if type(message) is msg.Act and self._visit is not None and self._visit.act(message):
            now, frames = self._loop.time(), 1 + len(data) // _BYTES_A_FRAME
            if wait := max(self._actions.borrow(now), self._share.actions.borrow(now, frames)):
                self._connection.hold_for(wait)
        elif self._within_rate(_SNAPSHOT_COST if isinstance(message, _WITH_SNAPSHOT) else 1):
            self._dispatch(message)
            self._charge_frame(len(data))

    async def _receive_large(self, data: bytes) -> None:
        await self._share.spend(costs.of_received(data))
        self.receive(data, is_paid=True)

    def noise(self) -> None:
        if self._within_rate():
            self._charge_frame(0)

    def _charge_frame(self, size: int) -> None:
        frames = 1 if size > costs.SMALL_MESSAGE else 1 + size // _BYTES_A_FRAME
        if wait := self._share.frames.borrow(self._loop.time(), frames):
            self._connection.hold_for(wait)

    def closed(self) -> None:
        for request in self._requests:
            request.cancel()
        self._shared.room_list.unsubscribe(self._connection)
        if self.player is not None:
            self._shared.quick.leave(self._connection, self.player)
        self._end_visit()
        self._leave_desk()

    @property
    def _asker(self) -> Asker:
        return Asker(self._connection.address, self.player.id if self.player else str(id(self)))

    def _within_rate(self, cost: int = 1) -> bool:
        if self._others.take(self._loop.time(), cost):
            return True
        self._shared.limits.flooded(self._connection.address)
        rate = self._node.config.message_rate
        self._connection.close(CloseCode.FLOOD, f"too many messages: the limit is {rate} a second")
        return False

    def _send(self, message: out.Message) -> None:
        if isinstance(message, out.Error):
            self._connection.tally.refusals[message.code] += 1
        self._connection.send(frame(message))

    def _dispatch(self, message: msg.Message) -> None:
        if not isinstance(message, msg.Request):
            self._send(out.Error(0, ErrorCode.NOT_SEATED, "join the room before you act"))
        elif isinstance(message, msg.Ping):
            self._send(out.Pong(message.id, self._now(), self._node.is_stalled))
        elif not isinstance(message, _SLOW) or self._visit is None:
            self._spawn(self._answer(message), in_order=True)
        elif self._slow < _MOST_SLOW:
            self._slow += 1
            self._spawn(self._answer(message), in_order=False).add_done_callback(self._slow_one_ended)
        else:
            advice = "wait for the answers to your earlier requests"
            self._send(out.Error(message.id, ErrorCode.LIMIT, advice))

    def _slow_one_ended(self, _: object) -> None:
        self._slow -= 1

    def _spawn(self, work: Coroutine[None, None, None], *, in_order: bool) -> asyncio.Task[None]:
        """It is cancelled if the connection closes. With `in_order`, later messages wait for it."""
        task = self._node.host.tasks.spawn(work)
        self._requests[task] = None
        task.add_done_callback(self._requests.pop)
        if in_order:
            self._connection.hold()
            task.add_done_callback(lambda _: self._connection.release())
        return task

    async def _answer(self, request: msg.Request) -> None:
        try:
            if isinstance(request, _WITH_SNAPSHOT):
                await self._connection.drained()
            await self._share.spend(costs.of_message(request))
            self._send(await self._handle(request) or out.Ok(request.id))
        except Exception as error:
            refusal = refusal_for(error, "a request failed", request=type(request).__name__)
            self._send(out.Error(request.id, refusal.code, str(refusal)))

    async def _handle(self, request: msg.Request) -> out.Answer | None:
        if isinstance(request, msg.Hello):
            async with asyncio.timeout(_HELLO_SECONDS):  # Saying it again does no harm.
                return await self._hello(request)
        if not self.greeted:
            raise Refusal(ErrorCode.UNEXPECTED, "the first message must be hello")
        match request:
            case msg.Create():
                player = require_player(self.player)
                self._shared.limits.rooms.spend(self._connection.address)
                return out.Created(request.id, *await self._node.rooms.create(player.id, request.settings))
            case msg.RaceGhost():
                player, address = require_player(self.player), self._connection.address
                self._shared.limits.rooms.spend(address)
                with self._shared.limits.guessing(address, player):
                    room = await self._node.rooms.race_ghost(player.id, request.race, request.seat)
                return out.Created(request.id, *room)
            case msg.Quick():
                await self._shared.quick.enter(self._connection, require_player(self.player))
            case msg.CreateTournament():
                player = require_player(self.player)
                self._shared.limits.rooms.spend(self._connection.address)
                new = await self._node.tournaments.create(player, request.settings, request.roster)
                return out.Created(request.id, *new)
            case msg.ReadRoster():
                allowance, address = self._shared.limits.roster_seconds, self._connection.address
                allowance.require(address)
                return await self._node.rosters.read(request, self._asker, partial(allowance.owe, address))
            case msg.ListRooms():
                self._shared.room_list.subscribe(self._connection, changes=request.changes)
            case _ if self._tournament_code is not None:
                desk = await self._go_to_desk(self._tournament_code)
                return await desk.handle(self._connection, self._share, self.player, request)
            case msg.Join():
                await (await self._arrive()).join(request)
            case msg.Watch():
                await (await self._arrive()).watch(request)
            case _:
                if self._visit is None or not self._visit.has_entered:
                    raise Refusal(ErrorCode.UNEXPECTED, "join or watch a room first")
                return await self._visit.handle(request)
        return None

    async def _hello(self, hello: msg.Hello) -> out.Welcome:
        if self.greeted:
            raise Refusal(ErrorCode.UNEXPECTED, "this connection has said hello already")
        players, made = self._node.players, None
        player = None if hello.token is None else await players.by_token(hello.token)
        if player is None and hello.name is not None:
            self._shared.limits.players.spend(self._connection.address)
            token = hello.token or (made := new_secret())
            player = await players.register(hello.name, token, bot=hello.bot)
        elif player is None and hello.token is not None:
            raise Refusal(ErrorCode.BAD_TOKEN, "no player on this server has that token")
        if hello.bot and player is not None and not player.bot:
            advice = f"{player.name} plays here as a person, so give your program a name of its own"
            raise Refusal(ErrorCode.NAME_TAKEN, advice)
        self.player, self.greeted = player, True
        await self._find_clock()
        return out.Welcome(hello.id, self._now(), player, made)

    async def _find_clock(self) -> None:
        """Once the store's clock has been set, the room or tournament may keep another time."""
        if self._node.host.clock.stepped:
            with contextlib.suppress(Refusal):  # They are told when they ask to enter.
                if self._room_code is not None:
                    await self._arrive()
                elif self._tournament_code is not None:
                    await self._go_to_desk(self._tournament_code)

    def _now(self) -> int:
        """On the clock that this connection's deadlines go by."""
        if self._visit is not None:
            return self._visit.channel.log.now()
        return self._node.host.clock.wall() if self._desk is None else self._desk.log.now()

    async def _arrive(self) -> Visit:
        if self._room_code is None:
            raise Refusal(ErrorCode.UNEXPECTED, "connect to /ws/rooms/CODE to enter a room")
        if self._visit is not None and self._visit.channel.log.broken:
            self._end_visit()
        if self._visit is None:
            with self._shared.limits.guessing(self._connection.address, self.player):
                channel = await self._shared.channels.acquire(self._room_code)
            self._visit = Visit(self._node, channel, self._connection, self.player, self._shared.limits)
        return self._visit

    async def _go_to_desk(self, code: str) -> TournamentDesk:
        if self._desk is not None and self._desk.log.broken:
            self._leave_desk()
        if self._desk is None:
            with self._shared.limits.guessing(self._connection.address, self.player):
                self._desk = await self._shared.desks.acquire(code)
        return self._desk

    def _leave_desk(self) -> None:
        desk, self._desk = self._desk, None
        if desk is not None:
            desk.forget(self._connection)
            self._shared.desks.release(desk)

    def _end_visit(self) -> None:
        visit, self._visit = self._visit, None
        if visit is not None:
            visit.end()
            self._shared.channels.release(visit.channel)
