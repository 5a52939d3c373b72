"""A client with nothing of ours in it: websockets and msgpack, as docs/protocol.md describes them."""

import asyncio
import io
import itertools
from http.client import HTTPResponse
from types import SimpleNamespace
from typing import Self

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

PATIENCE_S = 20


class Raw:
    def __init__(
        self,
        url: str,
        code: str | None = None,
        *,
        tournament: str | None = None,
        path: str = "/ws",
        **options,
    ) -> None:
        path = f"/ws/tournaments/{tournament}" if tournament else f"/ws/rooms/{code}" if code else path
        options = {"subprotocols": ["freecell.v1"], "proxy": None, "compression": None} | options
        self._connect = connect(url.replace("http", "ws", 1) + path, close_timeout=0.2, **options)
        self._ids = itertools.count(1)
        self.seen: list[dict] = []
        self.sizes: list[int] = []

    async def __aenter__(self) -> Self:
        self.socket = await self._connect
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def send(self, t: str, **fields) -> None:
        await self.socket.send(msgpack.packb({"t": t, **fields}))

    async def receive(self) -> dict:
        data = await asyncio.wait_for(self.socket.recv(), PATIENCE_S)
        self.seen.append(msgpack.unpackb(data))
        self.sizes.append(len(data))
        return self.seen[-1]

    async def expect(self, t: str, **fields) -> dict:
        """The next message of this type that has these fields."""
        while True:
            message = await self.receive()
            if message["t"] == t and fields.items() <= message.items():
                return message

    async def ask(self, t: str, **fields) -> dict:
        """Send a request, and return its answer."""
        request_id = next(self._ids)
        await self.send(t, id=request_id, **fields)
        while (message := await self.receive()).get("id") != request_id:
            pass
        return message

    async def enter(self, t: str, token: str | None = None, **fields) -> dict:
        """Say hello, then `join` or `watch`."""
        assert (await self.ask("hello", token=token))["t"] == "welcome"
        return await self.ask(t, **fields)

    def all(self, t: str) -> list[dict]:
        return [message for message in self.seen if message["t"] == t]

    async def close_code(self) -> int | None:
        try:
            while True:
                await self.receive()
        except ConnectionClosed:
            return self.socket.close_code


async def http(url: str, path: str, method: str = "GET", **headers: str) -> tuple[int, dict[str, str], bytes]:
    """One request, with the path sent exactly as it is given."""
    host = url.removeprefix("http://")
    reader, writer = await asyncio.open_connection(*host.split(":"))
    headers = {"Host": host, "Connection": "close"} | headers
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    writer.write("\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode())
    answer = await asyncio.wait_for(reader.read(), PATIENCE_S)
    writer.close()
    return parsed(answer, method)


def parsed(answer: bytes, method: str = "GET") -> tuple[int, dict[str, str], bytes]:
    """Its status, headers and body."""
    response = HTTPResponse(SimpleNamespace(makefile=lambda _: io.BytesIO(answer)), method=method)
    response.begin()
    return response.status, {name.title(): value for name, value in response.getheaders()}, response.read()
