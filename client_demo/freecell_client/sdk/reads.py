"""Reading the server's HTTP API."""

import asyncio
import http.client
import urllib.error
import urllib.request

import msgspec

from freecell_protocol.errors import Refusal

from .address import Address
from .errors import Unreachable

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


async def fetch(address: Address, path: str) -> bytes:
    """Raises Refusal or Unreachable."""
    return await asyncio.to_thread(_fetch, address, path)


def _fetch(address: Address, path: str) -> bytes:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if address.is_loopback else None))
    try:
        with opener.open(f"{address}{path}", timeout=_SECONDS) as response:
            return bytes(response.read())
    except urllib.error.HTTPError as error:
        with error:
            raise refusal_in(error.read()) or Unreachable(f"{address} answered HTTP {error.code}") from None
    except (OSError, http.client.HTTPException) as error:
        raise Unreachable(f"cannot reach {address}: {getattr(error, 'reason', error)}") from None
