"""The HTTP routes that features register, as a Starlette application. They only read."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any, Literal, NamedTuple, TypeVar
from urllib.parse import unquote

from starlette import requests
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from freecell_protocol.errors import ErrorCode
from freecell_server.runtime.cached_log import Discarded
from freecell_server.runtime.failures import refusal_for

from .addresses import Addresses
from .http import Request, RouteHandler, error_response, json_response
from .limits import API_COST, PLAIN_COST, AddressLimits
from .previews import Previews

H = TypeVar("H", bound=RouteHandler)

PAGED = ("offset", "limit")


class About(NamedTuple):
    """What the API's description says of a route."""

    summary: str
    gives: Any
    """The type of its JSON document, or else a media type."""
    query: tuple[str, ...] = ()
    token: Literal["none", "optional", "needed"] = "none"


class Routes:
    def __init__(self, limits: AddressLimits) -> None:
        self.handlers: dict[str, tuple[RouteHandler, float]] = {}
        """By path, each with its charge. The first that matches is used."""
        self.described: dict[str, About] = {}
        self.pages: set[str] = set()
        """The first words of the paths that the browser client draws."""
        self.previews = Previews(limits)
        self._limits = limits

    def get(self, path: str, about: About | None = None, *, cost: float | None = None) -> Callable[[H], H]:
        """A wrong `{code}` counts as a guess, and a path under /api as one of the address's reads."""

        def register(handler: H) -> H:
            self.handlers[path] = handler, cost or (API_COST if path.startswith("/api/") else PLAIN_COST)
            self.described |= {} if about is None else {path: about}
            return handler

        return register

    def application(self, addresses: Addresses) -> Starlette:
        routes = [Route(path, self._endpoint(path, addresses)) for path in self.handlers]
        cors = Middleware(_Cors, origins=addresses.origins - {"*"})
        refusals = {HTTPStatus.METHOD_NOT_ALLOWED.value: _only_reads}
        return Starlette(routes=routes, middleware=[cors], exception_handlers=refusals)

    def _endpoint(self, path: str, addresses: Addresses) -> Callable[[requests.Request], Awaitable[Response]]:
        handler, cost = self.handlers[path]
        unpaid = cost - PLAIN_COST  # Its connection has charged that much.
        is_read = path.startswith("/api/")

        async def endpoint(received: requests.Request) -> Response:
            request, header = Request(received.scope), received.headers.get
            request.address = address = received.scope["address"]
            request.share = self._limits.share(address)
            request.site = addresses.for_links(header("Host"), address, header("X-Forwarded-Proto"))
            parameters = {name: unquote(value) for name, value in request.path_params.items()}
            charge = self._limits.charging(address, unpaid, is_read=is_read, is_guess="code" in parameters)
            try:
                async with charge:
                    try:
                        answer = await handler(request, **parameters)
                    except Discarded:  # A read does no harm twice.
                        answer = await handler(request, **parameters)
            except Exception as error:
                return error_response(refusal_for(error, "an HTTP request failed"))
            return answer if isinstance(answer, Response) else json_response(answer)

        return endpoint


class _Cors:
    """Any site's pages may read the API, which takes no cookie. The operator's own may read the rest too."""

    def __init__(self, app: ASGIApp, origins: set[str]) -> None:
        self._app, self._origins = app, origins
        self._for_own = CORSMiddleware(app, allow_origins=list(origins), allow_headers=["*"])
        self._for_any = CORSMiddleware(app, allow_origins=["*"], allow_headers=["*"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Files are left out. With `Vary: Origin`, a browser would fetch a prefetched module again."""
        if scope["path"].startswith("/api/") and Headers(scope=scope).get("Origin") not in self._origins:
            await self._for_any(scope, receive, send)
        else:
            await (self._app if scope["path"].startswith("/static/") else self._for_own)(scope, receive, send)


async def _only_reads(_: requests.Request, error: Any) -> Response:
    document = {"error": ErrorCode.NOT_ALLOWED, "message": "HTTP only reads; changes go over the WebSocket"}
    response = json_response(document, error.status_code)
    response.headers.update(error.headers)
    return response
