"""The listening socket: it routes each request, and sweeps out connections that have gone quiet."""

import asyncio
import contextlib
from functools import partial
from http import HTTPStatus

from websockets.http11 import Request

from freecell_protocol.codec import SUBPROTOCOL
from freecell_protocol.errors import CloseCode, ErrorCode

from ..node import Node
from ..runtime.failures import refusal_for
from ..runtime.pulse import Outage
from ..runtime.writer import unavailable
from ..services.players import PlayerChanges
from . import costs
from .addresses import Addresses, Clients
from .api import Api
from .channel import Channel
from .connection import Connection
from .feed import WRITES_AT_ONCE, Couriers, Ticker
from .http import Response, Target, error_response
from .limits import AddressLimits
from .metrics import Metrics
from .outbox import Outboxes
from .pages import Pages
from .prompt import Prompt
from .quick_desk import QuickDesk
from .room_list import RoomList
from .session import Session, Shared
from .shelf import Shelf
from .sockets import ListeningSockets
from .tally import Tally
from .tournament_desk import TournamentDesk

SWEEP_SECONDS = 5.0
_SWEEPS_TO_GREET = 3
_SWEEPS_TO_PING = 3
_SWEEPS_TO_ABORT = 8
_SWEEPS_TO_STALL = 4
_GOODBYE_SECONDS = 1.0


class Gateway:
    def __init__(self, node: Node) -> None:
        self.config = node.config
        self.addresses: Addresses
        self.connections: dict[Connection, asyncio.Task[None] | None] = {}
        """Each with the task that answers its request."""
        self.outboxes = Outboxes(node.config.max_unsent_bytes)
        self._node = node
        self.prompt = Prompt()
        couriers = Couriers(self.prompt, Ticker(node.host.tasks, node.config.spectator_tick_ms))
        channels = Shelf(node.rooms, partial(Channel, node, couriers))
        desks = Shelf(node.tournaments, partial(TournamentDesk, node))
        self._shared = Shared(
            node, channels, desks, RoomList(node.host), QuickDesk(node), AddressLimits(node.config)
        )
        self._pages = Pages()
        self._clients = Clients(node.config.trusted_proxies)
        self._counted: set[Connection] = set()
        self.tally = Tally()
        self._metrics = Metrics(node, self.tally, lambda: len(self.connections))
        node.host.pulse.on_own_outage = self._interrupt
        self._api: Api
        self._sockets = ListeningSockets(lambda: Connection(self))
        self._all_gone = asyncio.Event()

    async def start(self) -> None:
        """Raises OSError if it cannot listen."""
        self.addresses = Addresses(self.config, await self._sockets.bind(self.config.host, self.config.port))
        self._api = Api(self._node, self.addresses, self._shared.limits)
        await PlayerChanges(self._node.host, self._player_changed).start()
        await self._sockets.listen()
        self._node.host.tasks.spawn_core("listener", self._sockets.keep_listening())
        self._node.host.tasks.spawn_core("sweep of connections", self._sweep_forever())

    async def stop(self) -> None:
        """Tell every client to come back, and wait only briefly for those that do not answer."""
        self._sockets.close()
        self._shared.room_list.close()
        self._shared.quick.close()
        self._all_gone.clear()
        for connection in self.connections:
            connection.close(CloseCode.RECONNECT, "the server is stopping")
        if self.connections:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    await self._all_gone.wait()
        for connection in tuple(self.connections):
            connection.abort("stopping")
        await asyncio.sleep(0)

    def opened(self, connection: Connection) -> None:
        self.connections[connection] = None
        if not self._clients.is_proxy(connection.address):
            self._count(connection, self._clients.address(connection.address))

    def _count(self, connection: Connection, address: str) -> None:
        limits, connection.address = self._shared.limits, address
        if limits.connect(address):
            self._counted.add(connection)
        else:
            message = f"one address can have {limits.most_connections} connections open"
            connection.refuse(error_response(ErrorCode.LIMIT, message), patience=_GOODBYE_SECONDS)

    def lost(self, connection: Connection) -> None:
        if (task := self.connections.pop(connection)) is not None:
            task.cancel()
        if connection in self._counted:
            self._counted.remove(connection)
            self._shared.limits.disconnect(connection.address)
        if not self.connections:
            self._all_gone.set()

    def requested(self, connection: Connection, request: Request) -> None:
        if connection not in self._counted:
            hops = request.headers.get_all("X-Forwarded-For")
            self._count(connection, self._clients.address(connection.address, hops))
        if not connection.is_ending:
            connection.hold()
            self.connections[connection] = self._node.host.tasks.spawn(self._answer(connection, request))

    async def _answer(self, connection: Connection, request: Request) -> None:
        target = Target(request, connection.address)
        if target.parts not in (["healthz"], ["readyz"]):
            await self._shared.limits.share(connection.address).spend(costs.of_path(target.parts))
        if connection.is_ending:
            return
        if target.parts[:1] != ["ws"]:
            await self._respond(connection, request.method, target)
        elif (refusal := self._refuse_socket(target)) is not None:
            connection.refuse(refusal)
        else:
            self.connections[connection], connection.sweeps = None, 0
            connection.accept(request, Session(self._shared, connection, target.parts[1:]))
            connection.release()

    def _refuse_socket(self, target: Target) -> Response | None:
        if target.parts != ["ws"] and target.parts[1:-1] not in (["rooms"], ["tournaments"]):
            return error_response(
                ErrorCode.NOT_FOUND, "connect to /ws, /ws/rooms/CODE or /ws/tournaments/CODE"
            )
        if not self.addresses.allows(target.header("Origin"), target.header("Host")):
            advice = "pages from that origin may not connect; see --public-url and --allow-origins"
            return error_response(ErrorCode.NOT_ALLOWED, advice)
        if target.header("Sec-WebSocket-Protocol") is None:
            return error_response(ErrorCode.MALFORMED, f"open a WebSocket with the subprotocol {SUBPROTOCOL}")
        return None

    async def _respond(self, connection: Connection, method: str, target: Target) -> None:
        try:
            response = await self._read(method, target, connection.address)
        except Exception as error:
            refusal = refusal_for(error, "an HTTP request failed")
            response = error_response(refusal.code, str(refusal))
        self._shared.limits.share(connection.address).owe(costs.of_sent(len(response.body)))
        try:
            await connection.respond(response, with_body=method != "HEAD")
        except Exception as error:
            refusal_for(error, "an HTTP answer broke off")
            connection.abort("failed")
        finally:
            if response.rest is not None:
                await response.rest.aclose()

    async def _read(self, method: str, target: Target, address: str) -> Response:
        if method not in ("GET", "HEAD"):
            advice = "HTTP only reads; changes go over the WebSocket"
            return error_response(ErrorCode.NOT_ALLOWED, advice, HTTPStatus.METHOD_NOT_ALLOWED)
        if target.parts == ["healthz"]:
            return Response(b"ok\n")
        if target.parts == ["readyz"]:
            if not self._node.health.is_ready:
                raise unavailable()
            return Response(b"ready\n")
        if target.parts == ["metrics"]:
            return self._metrics.response()
        if target.parts[:1] == ["api"]:
            limits = self._shared.limits
            limits.reads.spend(address)
            by_code = len(target.parts) > 2 and target.parts[1] in ("races", "tournaments")
            with limits.guessing(address) if by_code else contextlib.nullcontext():
                return await self._api.get(target)
        return self._pages.get(target) or error_response(ErrorCode.NOT_FOUND, "there is no such page")

    def _interrupt(self, outage: Outage) -> None:
        for channel in self._shared.channels:
            channel.interrupt(outage)

    def _player_changed(self, player: str) -> None:
        """Have them sign in again, and whatever shows their name or their words read anew."""
        for connection in self.connections:
            peer = connection.peer
            if isinstance(peer, Session) and peer.player is not None and peer.player.id == player:
                connection.close(CloseCode.RECONNECT, "sign in again")
        for channel in self._shared.channels:
            if channel.shows(player):
                channel.log.discard()
        self._node.rooms.logs.forget_player(player)
        self._node.tournaments.logs.forget_player(player)

    async def _sweep_forever(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            await self.sweep()

    async def sweep(self) -> None:
        """Ping the quiet, and drop the dead and those that never said who they are."""
        for count, connection in enumerate(list(self.connections), 1):
            if count % WRITES_AT_ONCE == 0:
                await asyncio.sleep(0)
            if connection.is_ending:
                continue
            connection.sweeps += 1
            connection.silent_sweeps += 1
            peer, outbox = connection.peer, connection.outbox
            if outbox is not None:
                outbox.idle_sweeps += 1
                is_large = outbox.size > self.config.max_unsent_bytes
                if outbox.idle_sweeps >= (_SWEEPS_TO_STALL if is_large else _SWEEPS_TO_ABORT):
                    connection.abort("stalled")
            elif (task := self.connections[connection]) is not None and not task.done():
                pass  # It is waiting for us.
            elif connection.sweeps >= _SWEEPS_TO_GREET and peer is None:
                connection.abort("no_request")
            elif connection.sweeps >= _SWEEPS_TO_GREET and isinstance(peer, Session) and not peer.greeted:
                connection.close(CloseCode.NO_HELLO, "the first message must be hello")
            elif connection.silent_sweeps >= _SWEEPS_TO_ABORT:
                connection.abort("silent")
            elif connection.silent_sweeps >= _SWEEPS_TO_PING:
                connection.ping(at_once=connection.silent_sweeps > _SWEEPS_TO_PING)
