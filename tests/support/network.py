"""Bad wifi: a loopback TCP relay that a test can cut, silence and restore."""

import asyncio
import contextlib
from typing import Self
from urllib.parse import urlsplit


class Relay:
    def __init__(self, target_url: str) -> None:
        self.attempts = 0
        self._port = urlsplit(target_url).port
        self._offline = False
        self._links: list[_Link] = []

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        self.cut()
        await asyncio.gather(*(link.task for link in self._links))

    def cut(self) -> None:
        """Reset every connection, and refuse new ones until `restore`."""
        self._offline = True
        for link in self._links:
            link.abort()

    def silence(self, *, upward: bool = True) -> None:
        """Leave the present WebSockets open, but lose all that comes down them, and by default up."""
        for link in (link for link in self._links if link.is_websocket):
            link.loses_down, link.loses_up = True, upward

    def restore(self) -> None:
        self._offline = False

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.attempts += 1
        link = _Link(writer)
        self._links.append(link)
        with contextlib.suppress(OSError):
            if not self._offline:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
                link.writers.append(far_writer)
                if not self._offline:
                    await asyncio.gather(
                        link.carry(reader, far_writer, "loses_up"),
                        link.carry(far_reader, writer, "loses_down"),
                    )
        link.abort()


class _Link:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.task = asyncio.current_task()
        self.writers = [writer]
        self.loses_up = self.loses_down = self.is_websocket = False

    def abort(self) -> None:
        for writer in self.writers:
            writer.transport.abort()

    async def carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, loses: str) -> None:
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                self.is_websocket |= data.startswith(b"HTTP/1.1 101")
                if not getattr(self, loses):
                    writer.write(data)
                    await writer.drain()
        if not getattr(self, loses):
            writer.close()
