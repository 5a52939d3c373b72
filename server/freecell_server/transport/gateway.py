"""A node's one port: HTTP, the WebSockets that it is upgraded to, and the routes for monitoring."""

from urllib.parse import unquote

import uvicorn
from starlette.responses import PlainTextResponse, Response

from freecell_protocol.codec import SUBPROTOCOL
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.config import Config
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.writer import unavailable

from .addresses import Addresses, Clients
from .connections import Connections
from .http import Request
from .http_connection import HttpConnection
from .limits import API_COST, PLAIN_COST, AddressLimits
from .listening import ListeningSockets
from .metrics import Metrics
from .routes import Routes
from .session import Session, Sockets
from .websocket import WebSocket

_OPEN_A_SOCKET = f"open a WebSocket with the subprotocol {SUBPROTOCOL}"


class Gateway:
    def __init__(self, runtime: Runtime, config: Config) -> None:
        self.limits = AddressLimits(config)
        self.routes = Routes(self.limits)
        self.sockets = Sockets(runtime, config, self.limits)
        self.metrics = Metrics(runtime)
        self.clients = Clients(config.trusted_proxies)
        self.connections = Connections(runtime.tasks, config, self.metrics)
        self.addresses: Addresses
        self.uvicorn: uvicorn.Config
        self._runtime, self._config = runtime, config
        self._listening = ListeningSockets(lambda: HttpConnection(self))
        self.metrics.gauge("connections", "Open connections.", lambda: len(self.connections))

        @self.routes.get("/healthz")
        async def health(_: Request) -> Response:
            return PlainTextResponse("ok\n")

        @self.routes.get("/readyz")
        async def readiness(_: Request) -> Response:
            if not runtime.is_ready:
                raise unavailable()
            return PlainTextResponse("ready\n")

        @self.routes.get("/metrics", cost=API_COST)
        async def metrics(request: Request) -> Response:
            body, media_type = self.metrics.written(request.headers.get("Accept", ""))
            return Response(body, media_type=media_type)

        @self.routes.get("/ws")
        @self.routes.get("/ws/{rest:path}")
        async def not_upgraded(_: Request, rest: str = "") -> None:
            raise Refusal(ErrorCode.MALFORMED, _OPEN_A_SOCKET)

    async def start(self) -> None:
        """Raises OSError if it cannot listen."""
        config, tasks = self._config, self._runtime.tasks
        self.addresses = Addresses(config, await self._listening.bind(config.host, config.port))
        application = self.routes.application(self.addresses)
        self.uvicorn = uvicorn.Config(
            application, ws=WebSocket, lifespan="off", proxy_headers=False, log_config=None, access_log=False
        )
        await self._listening.listen()
        tasks.spawn_core("listener", self._listening.keep_listening())
        tasks.spawn_core("sweep of connections", self.connections.sweep_forever())

    async def stop(self) -> None:
        self._listening.close()
        await self.connections.close()

    def new_socket(self, address: str) -> WebSocket:
        socket = WebSocket(self.connections, address, self._config.max_message_bytes)
        self.connections.add(socket, address)
        socket.handshake_task = self._runtime.tasks.spawn(self._shake_hands(socket))
        return socket

    async def _shake_hands(self, socket: WebSocket) -> None:
        await self.limits.share(socket.address).spend(PLAIN_COST)
        if (request := socket.request) is None:
            socket.refuse(Refusal(ErrorCode.MALFORMED, _OPEN_A_SOCKET))
            return
        headers = {name.lower(): value for name, value in request.headers.raw_items()}
        words = [unquote(word) for word in request.path.partition("?")[0].split("/") if word]
        path = self.sockets.paths.get(words[1]) if len(words) == 3 else None
        if words[:1] != ["ws"] or (path is None and words[1:]):
            paths = ", ".join(f"/ws/{name}/CODE" for name in self.sockets.paths)
            socket.refuse(Refusal(ErrorCode.NOT_FOUND, f"connect to one of /ws, {paths}"))
        elif not self.addresses.allows(headers.get("origin"), headers.get("host")):
            advice = "pages from that origin may not connect; see --public-url and --allow-origins"
            socket.refuse(Refusal(ErrorCode.NOT_ALLOWED, advice))
        elif "sec-websocket-protocol" not in headers:
            socket.refuse(Refusal(ErrorCode.MALFORMED, _OPEN_A_SOCKET))
        else:
            socket.accept(request, Session(self.sockets, socket, path, words[-1]))
