"""A Redis URL: where Redis is, how to log in to it, and errors that an operator can act on."""

import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from redis import exceptions
from redis.asyncio.connection import AbstractConnection, Connection, parse_url

from .contract import PATIENCE_S
from .interface import StoreError

_URL_OPTIONS = {"connection_class", "host", "port", "path", "db", "username", "password", "client_name"}
_IGNORED = (
    *("socket_", "timeout", "retry_", "health_check_", "max_connections"),
    *("protocol", "decode_responses", "legacy_responses", "encoding"),
)
"""Timeouts, retries and the shape of replies are the store's own business, in a URL that others share."""
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_SENTINEL_PORT = 26379
_BAD_URL = (
    "The Redis URL is not valid. It looks like redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], with "
    "rediss:// for TLS, or unix:///PATH, or redis+sentinel://[[USER]:PASSWORD@]HOST[:PORT],.../NAME. "
    "Percent-encode any of / ? # @ % [ ] in the password."
)


class Denied(StoreError):
    """The user lacks a right."""


class Place(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Address:
    """One Redis, or the sentinels that know where it is."""

    def __init__(self, url: str, noun: str = "Redis") -> None:
        self.sentinels: list[Address] = []
        self.service = ""
        """The name under which the sentinels know the primary."""
        self._login = "sentinel_username and sentinel_password" if noun == "Sentinel" else "user and password"
        url = url.strip()
        scheme = url.partition("://")[0]
        try:
            through_sentinels = scheme in ("redis+sentinel", "rediss+sentinel")
            self._options = _read_url(self._take_sentinels(url) if through_sentinels else url)
            self._kind: type[AbstractConnection] = self._options.pop("connection_class", Connection)
            self.connection()
        except (TypeError, ValueError, exceptions.RedisError):
            # The parser's own message can quote part of the password.
            raise StoreError(_BAD_URL) from None
        _check_tls_files(self._options)
        self.database: int = self._options.get("db", 0)
        if scheme == "unix":
            place = f"{self._options['path']}?db={self.database}"
        elif self.sentinels:
            hosts = ",".join(str(sentinel._place) for sentinel in self.sentinels)
            place = f"{hosts}/{self.service}/{self.database}"
        else:
            place = f"{self._place}/{self.database}"
        self.description = f"{noun} at {scheme}://{place}"

    @property
    def _place(self) -> Place:
        return Place(self._options["host"], self._options.get("port", 6379))

    def _take_sentinels(self, url: str) -> str:
        """Note the sentinels, and give the primary's URL with the first of them standing in for its host."""
        shape = r"(rediss?)\+sentinel://([^/?#]*@)?([^/?#@]+)/([^/?#@]+)(/[0-9]*)?(?:\?([^#@]*))?"
        if not (parts := re.fullmatch(shape, url)):
            raise ValueError
        scheme, login, hosts, service, database, query = parts.groups("")
        options = dict(parse_qsl(query))
        theirs = {name: value for name, value in options.items() if name.startswith("ssl_")}
        theirs |= {name: options.pop(f"sentinel_{name}", "") for name in ("username", "password")}
        for host in hosts.split(","):
            port = "" if re.search(r":[^\]]*$", host) else f":{_SENTINEL_PORT}"
            sentinel = Address(f"{scheme}://{host}{port}?{urlencode(theirs, quote_via=quote)}", "Sentinel")
            self.sentinels.append(sentinel)
        self.service = unquote(service)
        return f"{scheme}://{login}{self.sentinels[0]._place}{database}?{urlencode(options, quote_via=quote)}"

    def connection(self, place: Place | None = None) -> AbstractConnection:
        """A new connection, which connects on first use. The caller sets the deadlines."""
        options = self._options if place is None else self._options | place._asdict()
        return self._kind(
            **options, protocol=2, socket_timeout=None, socket_connect_timeout=None, driver_info=None
        )

    def explain(self, error: Exception) -> StoreError:
        detail = str(error).rstrip(".")
        if password := self._options.get("password"):
            detail = detail.replace(password, "***")
        match error:
            case exceptions.AuthenticationError():
                problem = f"refused the login. Check the {self._login} in the Redis URL."
            case exceptions.OutOfMemoryError():
                problem = "is full, so nothing was written. Raise its maxmemory or free some memory."
            case exceptions.BusyLoadingError():
                problem = "is still loading its data."
            case exceptions.ReadOnlyError() if self.sentinels:
                problem = "is failing over: the server that the sentinels name is not a primary."
            case exceptions.ReadOnlyError():
                problem = "is a read-only replica. Give the address of the primary."
            case exceptions.ResponseError() if detail.startswith("NOREPLICAS"):
                problem = "takes no writes while it has fewer replicas than min-replicas-to-write."
            case exceptions.ResponseError():
                problem = f"refused a command: {detail}."
            case exceptions.InvalidResponse():
                problem = "answered with something other than the Redis protocol. Check the port."
            case TimeoutError() | exceptions.TimeoutError():
                problem = f"did not answer within {PATIENCE_S:g} seconds."
            case _ if "certificate verify failed" in detail:
                problem = (
                    f"has a certificate that is not trusted ({detail}). Use the host name that is in it, "
                    "and name its authority's file with ?ssl_ca_certs=FILE in the Redis URL."
                )
            case _:
                problem = f"cannot be reached ({detail}). Check that it is running at that address."
        kind = Denied if isinstance(error, exceptions.NoPermissionError) else StoreError
        return kind(f"{self.description} {problem}")


def _read_url(url: str) -> dict[str, Any]:
    options: dict[str, Any] = dict(parse_url(url))
    parts = urlsplit(url)
    if parts.scheme == "unix":
        complete = "path" in options
    else:
        # redis-py takes a missing host for localhost and an unreadable database number for 0.
        complete = "host" in options and re.fullmatch(r"/?[0-9]*/?", parts.path) is not None
    # A stray "@" is the end of a password that was cut short, and whose start would pass for the address.
    if not complete or "@" in parts.query + parts.fragment:
        raise ValueError
    for name in options:
        if name.startswith("ssl") and (parts.scheme != "rediss" or name == "ssl"):
            raise StoreError(f"The Redis URL's {name[:40]!a} does not turn TLS on. Use rediss:// for that.")
        if name not in _URL_OPTIONS and not name.startswith(("ssl_", *_IGNORED)):
            raise StoreError(f"The Redis URL has an option, {name[:40]!a}, that is not known. Take it out.")
    return {name: value for name, value in options.items() if not name.startswith(_IGNORED)}


def _check_tls_files(options: dict[str, Any]) -> None:
    """Left to the first connection, a missing file would look like a Redis that cannot be reached."""
    for name in options.keys() & _TLS_FILES:
        try:
            open(options[name], "rb").close()
        except OSError as error:
            message = f"The Redis URL's {name}, {options[name]}, cannot be read: {error.strerror}."
            raise StoreError(message) from None
