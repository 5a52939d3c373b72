"""Reading the server's HTTP API."""

import asyncio
import http.client
import urllib.error
import urllib.request
from typing import TypeVar

import msgspec

from freecell_protocol.errors import Refusal

from .address import Address
from .errors import Unreachable

T = TypeVar("T")

_SECONDS = 15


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


def not_ours(address: Address) -> Unreachable:
    """For an answer from something else, such as a network's sign-in page."""
    return Unreachable(f"{address} is not answering as a FreeCell Race server")


async def fetch_document(address: Address, path: str, kind: type[T]) -> T:
    """Raises Refusal or Unreachable."""
    _, body = await asyncio.to_thread(_fetch, address, path)
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise not_ours(address) from None


async def fetch_text(address: Address, path: str) -> str:
    """Raises Refusal or Unreachable."""
    media_type, body = await asyncio.to_thread(_fetch, address, path)
    if media_type != "text/plain":
        raise not_ours(address)
    return body.decode(errors="replace")


def _fetch(address: Address, path: str) -> tuple[str, bytes]:
    """The answer's media type and body."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if address.is_loopback else None))
    try:
        with opener.open(f"{address}{path}", timeout=_SECONDS) as response:
            return response.headers.get_content_type(), bytes(response.read())
    except urllib.error.HTTPError as error:
        with error:
            raise refusal_in(error.read()) or Unreachable(f"{address} answered HTTP {error.code}") from None
    except (OSError, http.client.HTTPException) as error:
        raise Unreachable(f"cannot reach {address}: {getattr(error, 'reason', error)}") from None
