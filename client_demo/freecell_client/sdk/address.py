"""A server's address, as people type it."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

DEFAULT_URL = "http://127.0.0.1:8765"

_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int | None

    @classmethod
    def parse(cls, url: str) -> "Address":
        """Read `host:port`, or any http or ws URL on the server. Raises ValueError."""
        text = url.strip()
        try:
            parts = urlsplit(text if "://" in text else f"http://{text}")
            if (
                parts.hostname
                and parts.scheme in _SCHEMES
                and parts.hostname.encode("idna")
                and " " not in text
            ):
                return cls(_SCHEMES[parts.scheme], parts.hostname, parts.port)
        except ValueError:
            pass
        raise ValueError(f"{url!r} is not a server's address; one looks like {DEFAULT_URL}")

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + ("" if self.port is None else f":{self.port}")

    def socket_url(self, path: str) -> str:
        return str(self).replace("http", "ws", 1) + path

    @property
    def is_loopback(self) -> bool:
        """Proxy variables are ignored for such an address."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"
