"""Reading the server's HTTP API."""

import functools
import ssl
from collections.abc import Mapping
from typing import TypeVar

import msgspec

from freecell_protocol.errors import Refusal

from .address import Address
from .route import Route

T = TypeVar("T")

_SECONDS = 15
_MOST_REDIRECTS = 10

_system_trust = functools.cache(ssl.create_default_context)
"""The authorities that a WebSocket trusts too. httpx would bring a list of its own."""


class _Problem(msgspec.Struct):
    error: str
    message: str


def refusal_in(body: bytes) -> Refusal | None:
    """The refusal that an HTTP error's body holds, if it came from a FreeCell Race server."""
    try:
        problem = msgspec.json.decode(body, type=_Problem)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    return Refusal(problem.error, problem.message)


async def fetch_document(
    address: Address, path: str, kind: type[T], headers: Mapping[str, str] | None = None
) -> T:
    """Raises Refusal or Unreachable. A redirect to another host is followed without `headers`."""
    route = Route.to(address)
    _, body = await _fetch(route, path, headers or {})
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise route.not_ours() from None


async def fetch_text(address: Address, path: str, headers: Mapping[str, str] | None = None) -> str:
    """Like `fetch_document`."""
    route = Route.to(address)
    content_type, body = await _fetch(route, path, headers or {})
    if not content_type.startswith("text/plain"):
        raise route.not_ours()
    return body.decode(errors="replace")


async def _fetch(route: Route, path: str, headers: Mapping[str, str]) -> tuple[str, bytes]:
    """The answer's content type and body."""
    import httpx  # It is slow to import, and most commands read nothing.

    home = httpx.URL(str(route.address))
    asked: list[str] = []

    async def before_sending(request: httpx.Request) -> None:
        asked.append(str(request.url))
        if request.url.host != home.host or request.url.scheme not in (home.scheme, "https"):
            for name in headers:
                request.headers.pop(name, None)

    try:
        client = httpx.AsyncClient(
            proxy=route.proxy,
            trust_env=False,
            verify=_system_trust(),
            timeout=_SECONDS,
            follow_redirects=True,
            max_redirects=_MOST_REDIRECTS,
            event_hooks={"request": [before_sending]},
        )
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise route.unusable_proxy(error) from None
    try:
        async with client:
            response = await client.get(f"{route.address}{path}", headers=headers)
    except Exception as error:  # httpx lets the errors of its SOCKS library through.
        if len(asked) > 1:
            raise route.redirected(asked[-1]) from None
        if isinstance(error, httpx.TimeoutException):
            raise route.timed_out(_SECONDS) from None
        raise route.failed(error) from None
    if not response.is_success:
        raise refusal_in(response.content) or route.answered(response.status_code)
    return response.headers.get("Content-Type", ""), response.content
