"""Connections to one Redis: its URL, a deadline on every call, and errors that an operator can act on.

This uses redis-py's connections without its client, which retries by itself and reshapes replies.
"""

import asyncio
import hashlib
import re
from importlib import resources
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from redis import exceptions
from redis.asyncio.connection import AbstractConnection, Connection, parse_url

from freecell_server.store.contract import PATIENCE_S
from freecell_server.store.interface import StoreError

Argument: TypeAlias = str | bytes | int

FAILURES = (exceptions.RedisError, OSError)

_CONNECTIONS = 8
_URL_OPTIONS = {"connection_class", "host", "port", "path", "db", "username", "password", "client_name"}
_BAD_URL = (
    "The Redis URL is not valid. It looks like redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], with "
    "rediss:// for TLS, or unix:///PATH. Percent-encode any of / ? # @ % [ ] in the password."
)


class Script:
    """A Lua file of this package."""

    def __init__(self, name: str) -> None:
        self.source = resources.files("freecell_server.store").joinpath(name).read_bytes()
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


class Address:
    """Where a Redis is and how to log in to it."""

    def __init__(self, url: str) -> None:
        try:
            self._options = _read_url(url.strip())
            self._kind: type[AbstractConnection] = self._options.pop("connection_class", Connection)
            self.connection()
        except (TypeError, ValueError, exceptions.RedisError):
            # The parser's own message can quote part of the password.
            raise StoreError(_BAD_URL) from None
        self.database: int = self._options.get("db", 0)
        scheme = urlsplit(url.strip()).scheme
        if scheme == "unix":
            place = f"{self._options['path']}?db={self.database}"
        else:
            host = self._options["host"]
            host = f"[{host}]" if ":" in host else host
            place = f"{host}:{self._options.get('port', 6379)}/{self.database}"
        self.description = f"Redis at {scheme}://{place}"

    def connection(self) -> AbstractConnection:
        """A new connection, which connects on first use. The caller sets the deadlines."""
        return self._kind(
            **self._options, protocol=2, socket_timeout=None, socket_connect_timeout=None, driver_info=None
        )

    def explain(self, error: Exception) -> StoreError:
        detail = str(error).rstrip(".")
        if password := self._options.get("password"):
            detail = detail.replace(password, "***")
        match error:
            case exceptions.AuthenticationError():
                problem = "refused the login. Check the user and password in the Redis URL."
            case exceptions.OutOfMemoryError():
                problem = "is full, so nothing was written. Raise its maxmemory or free some memory."
            case exceptions.BusyLoadingError():
                problem = "is still loading its data."
            case exceptions.ReadOnlyError():
                problem = "is a read-only replica. Give the address of the primary."
            case exceptions.ResponseError():
                problem = f"refused a command: {detail}."
            case exceptions.InvalidResponse():
                problem = "answered with something other than the Redis protocol. Check the port."
            case TimeoutError() | exceptions.TimeoutError():
                problem = f"did not answer within {PATIENCE_S:g} seconds."
            case _:
                problem = f"cannot be reached ({detail}). Check that it is running at that address."
        return StoreError(f"{self.description} {problem}")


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
    # Timeouts, retries and the shape of replies are the store's own business.
    return {name: value for name, value in options.items() if name in _URL_OPTIONS or name.startswith("ssl_")}


class Link:
    """A few connections, each carrying one call at a time. Replies are raw RESP2."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._idle: list[AbstractConnection] = []
        self._turns = asyncio.Semaphore(_CONNECTIONS)
        self._closed = False

    async def call(self, *command: Argument) -> Any:
        return await self._exchange(command, None)

    async def run(self, script: Script, keys: list[str], *arguments: Argument) -> Any:
        return await self._exchange(("EVALSHA", script.sha, len(keys), *keys, *arguments), script)

    async def close(self) -> None:
        self._closed = True
        while self._idle:
            await self._idle.pop().disconnect(nowait=True)

    async def _exchange(self, command: tuple[Argument, ...], script: Script | None) -> Any:
        if self._closed:
            raise StoreError(f"The connection to {self._address.description} is closed.")
        try:
            async with asyncio.timeout(PATIENCE_S), self._turns:
                connection = self._idle.pop() if self._idle else self._address.connection()
                try:
                    return await _ask(connection, command, script)
                except BaseException:
                    await connection.disconnect(nowait=True)
                    raise
                finally:
                    self._idle.append(connection)
                    if self._closed:
                        await self.close()
        except FAILURES as error:
            raise self._address.explain(error) from None


async def _ask(connection: AbstractConnection, command: tuple[Argument, ...], script: Script | None) -> Any:
    if connection.is_connected and await _has_lapsed(connection):
        await connection.disconnect(nowait=True)
    await connection.send_command(*command)
    try:
        return await connection.read_response()
    except exceptions.NoScriptError:
        if script is None:
            raise
        # Nothing ran, so this is no retry. EVAL also makes Redis remember the script.
        await connection.send_command("EVAL", script.source, *command[2:])
        return await connection.read_response()


async def _has_lapsed(connection: AbstractConnection) -> bool:
    """Whether Redis hung up on an idle connection, as it does when it restarts."""
    try:
        return await connection.can_read()
    except FAILURES:
        return True
