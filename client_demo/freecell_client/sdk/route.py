"""The way to a server, which may lead through a proxy, and one line on why it did not get there."""

import os
import socket
import ssl
from dataclasses import dataclass
from urllib.parse import urljoin

from websockets.proxy import get_proxy
from websockets.uri import parse_uri

from .address import Address
from .errors import Unreachable


@dataclass(frozen=True)
class Route:
    address: Address
    proxy: str | None

    @classmethod
    def to(cls, address: Address) -> "Route":
        """For sockets and reads alike: httpx can read the system's settings, but will not name the proxy."""
        proxy = get_proxy(parse_uri(address.socket_url("/")))
        if proxy is None or address.is_loopback:
            return cls(address, None)
        return cls(address, proxy if "://" in proxy else f"http://{proxy}")

    def failed(self, error: Exception) -> Unreachable:
        """For an error of the network or the proxy, as a library raised it."""
        cause = _first_cause(error)
        if isinstance(cause, ssl.SSLCertVerificationError):
            return self._cannot_reach(
                f"its certificate is not trusted ({cause.verify_message.rstrip('.')})",
                "if it has an authority of its own, set SSL_CERT_FILE to that authority's certificate",
            )
        if isinstance(cause, ssl.SSLError):
            return self._cannot_reach(f"TLS failed ({cause.reason})", "does it serve https on that port?")
        if isinstance(cause, socket.gaierror):
            return self._cannot_reach("no host has that name", "check the spelling, and your network")
        if isinstance(cause, OSError) and cause.errno:
            return self._cannot_reach(os.strerror(cause.errno), "is the server running?")
        return self._cannot_reach(str(error).rstrip(".") or "the connection was closed")

    def timed_out(self, seconds: float) -> Unreachable:
        if self.proxy is None:
            return Unreachable(f"{self.address} did not answer within {seconds:g} seconds")
        return self._cannot_reach(f"no answer within {seconds:g} seconds")

    def unusable_proxy(self, error: Exception) -> Unreachable:
        if isinstance(error, ImportError):
            return self._cannot_reach("SOCKS needs `pip install 'python-socks[asyncio]' socksio`")
        # The error's own words may hold the proxy's password.
        return self._cannot_reach("that is no address of an HTTP or SOCKS5 proxy")

    def answered(self, status: int) -> Unreachable:
        """For an HTTP error that holds no refusal."""
        if self.proxy is not None:
            return self._cannot_reach(f"the answer was HTTP {status}")
        return Unreachable(f"{self.address} answered HTTP {status}; is it a FreeCell Race server?")

    def redirected(self, location: str) -> Unreachable:
        try:
            elsewhere = Address.parse(urljoin(str(self.address), location))
        except ValueError:
            return self.not_ours()
        if elsewhere == self.address:
            return self.not_ours()
        return Unreachable(f"{self.address} redirects to {elsewhere}; if that is the server, use its address")

    def not_ours(self) -> Unreachable:
        """For an answer from something else, such as a network's sign-in page."""
        return Unreachable(f"{self.address} is not answering as a FreeCell Race server")

    def _cannot_reach(self, why: str, advice: str | None = None) -> Unreachable:
        way = str(self.address)
        if self.proxy is not None:
            scheme, _, place = self.proxy.partition("://")
            way += f" through the proxy {scheme}://{place.rpartition('@')[2]}"
            advice = f"to go without the proxy, add {self.address.host} to NO_PROXY"
        return Unreachable(f"cannot reach {way}: {why}" + (f"; {advice}" if advice else ""))


def _first_cause(error: BaseException) -> BaseException:
    """Libraries wrap the system's error in several of their own."""
    while not (isinstance(error, OSError) and error.errno):
        earlier = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        earlier = earlier or error.__cause__ or error.__context__
        if earlier is None:
            break
        error = earlier
    return error
