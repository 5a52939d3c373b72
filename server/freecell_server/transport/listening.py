"""The listening sockets."""

import asyncio
import contextlib
from collections.abc import Callable

import structlog

log = structlog.get_logger()

_BACKLOG = 2048
_LOOK_SECONDS = 0.5


class ListeningSockets:
    """One for each address that the host has."""

    def __init__(self, connection: Callable[[], asyncio.Protocol]) -> None:
        self._connection = connection
        self._servers: dict[tuple[str, int], asyncio.Server] = {}
        self._open: dict[tuple[str, int], Callable[[], int]] = {}
        """By address, what gives its socket's file number, which is -1 once it is closed."""

    async def bind(self, host: str, port: int) -> int:
        """Gives the port. Raises OSError."""
        loop = asyncio.get_running_loop()
        server = await loop.create_server(self._connection, host, port, backlog=_BACKLOG, start_serving=False)
        for socket in server.sockets:
            address = socket.getsockname()[:2]
            self._servers[address], self._open[address] = server, socket.fileno
        return int(server.sockets[0].getsockname()[1])

    async def listen(self) -> None:
        for server in self._servers.values():
            await server.start_serving()

    async def keep_listening(self) -> None:
        """On Windows, asyncio closes a socket for good when a client gives up before it is accepted."""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            for address in [address for address, fileno in self._open.items() if fileno() == -1]:
                log.warning("a listening socket was closed, and is opened again", address=address[0])
                await self.bind(*address)
                await self.listen()

    def close(self) -> None:
        self._open.clear()
        for server in self._servers.values():
            with contextlib.suppress(ValueError):  # One of its sockets is closed already.
                server.close()
