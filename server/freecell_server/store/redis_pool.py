"""Connections to one Redis, with a deadline on every call.

This uses redis-py's connections without its client, which retries by itself and reshapes replies.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from importlib import resources
from typing import Any, TypeAlias

from hiredis import pack_command
from redis import exceptions
from redis.asyncio.connection import AbstractConnection

from .contract import PATIENCE_S
from .interface import Entry, Ranked, StoreError
from .redis_address import Address, Place

Argument: TypeAlias = str | bytes | int
_Route: TypeAlias = tuple[Place | None, int]
"""Where a connection leads, and in which era of the leader it was made."""

FAILURES = (exceptions.RedisError, OSError)


class Script:
    """Lua files of this package, joined."""

    def __init__(self, *names: str) -> None:
        folder = resources.files("freecell_server.store")
        self.source = b"".join(folder.joinpath(name).read_bytes() for name in names)
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


class Pool:
    """A few connections, each carrying one call at a time. Replies are raw RESP2.

    With `find_primary`, each call goes to the place that it gives. With a `leader`, it connects anew whenever
    that pool has, so that the two never talk to different servers behind one address.
    """

    def __init__(
        self,
        address: Address,
        find_primary: Callable[[], Awaitable[Place]] | None = None,
        *,
        size: int = 8,
        leader: "Pool | None" = None,
    ) -> None:
        self.description = address.description
        self.era = 0
        """How often it has begun to connect."""
        self._leader = leader
        self._address = address
        self._find_primary = find_primary
        self._idle: list[tuple[_Route, AbstractConnection]] = []
        self._turns = asyncio.Semaphore(size)
        self._closed = False

    async def place(self) -> Place | None:
        """Where the primary is at present, or None if it is always at the address."""
        return None if self._find_primary is None else await self._find_primary()

    async def call(self, *command: Argument) -> Any:
        return await self._exchange(command, None)

    async def run(self, script: Script, keys: list[str], *arguments: Argument) -> Any:
        return await self._exchange(("EVALSHA", script.sha, len(keys), *keys, *arguments), script)

    async def run_with_era(self, script: Script, *arguments: Argument) -> Any:
        """The script gets one more argument, which is `era` as it stands when the call is sent."""
        return await self._exchange(("EVALSHA", script.sha, 0, *arguments), script, with_era=True)

    async def close(self) -> None:
        self._closed = True
        while self._idle:
            await self._idle.pop()[1].disconnect(nowait=True)

    async def _exchange(
        self, command: tuple[Argument, ...], script: Script | None, *, with_era: bool = False
    ) -> Any:
        if self._closed:
            raise StoreError(f"The connection to {self._address.description} is closed.")
        try:
            async with asyncio.timeout(PATIENCE_S), self._turns:
                return await self._ask_primary(command, script, with_era)
        except FAILURES as error:
            raise self._address.explain(error) from None

    async def _ask_primary(self, command: tuple[Argument, ...], script: Script | None, with_era: bool) -> Any:
        place = await self.place()
        route = place, self._leader.era if self._leader else 0
        connection = await self._connection_to(route)
        try:
            if connection.is_connected and await _has_lapsed(connection):
                await connection.disconnect(nowait=True)
            if not connection.is_connected:
                self.era += 1
                if place is not None:
                    await _require_primary(connection)
            return await _ask(connection, (*command, self.era) if with_era else command, script)
        except BaseException:
            await connection.disconnect(nowait=True)
            raise
        finally:
            self._idle.append((route, connection))
            if self._closed:
                await self.close()

    async def _connection_to(self, route: _Route) -> AbstractConnection:
        while self._idle:
            led_to, connection = self._idle.pop()
            if led_to == route:
                return connection
            await connection.disconnect(nowait=True)
        return self._address.connection(route[0])


async def _require_primary(connection: AbstractConnection) -> None:
    """Sentinel hangs up on the clients of a primary that it demotes, so once for each connection will do."""
    await connection.send_command("HELLO", 2)  # Unlike ROLE, every user may ask this.
    reply: Any = await connection.read_response()
    if reply[reply.index(b"role") + 1] != b"master":
        raise exceptions.ReadOnlyError


async def _ask(connection: AbstractConnection, command: tuple[Argument, ...], script: Script | None) -> Any:
    packed = pack_command(command)  # type: ignore[arg-type]  # Its stub allows only one argument.
    await connection.send_packed_command(packed, check_health=False)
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


def entries(rows: list[Any]) -> list[Entry]:
    """From a stream's rows, which look like [b"7-0", [b"token", token, b"data", data]]."""
    return [Entry(int(position[:-2]), fields[1], fields[3]) for position, fields in rows]


def members(reply: list[bytes]) -> list[Ranked]:
    pairs = zip(reply[::2], reply[1::2], strict=True)
    return [Ranked(member.decode(), float(score)) for member, score in pairs]
