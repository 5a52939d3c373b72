"""A webhook's receiver, on loopback."""

import asyncio
import json
from typing import NamedTuple

from tests.support.racing import eventually


class Received(NamedTuple):
    headers: dict[str, str]
    body: bytes
    status: int | None

    @property
    def json(self) -> dict:
        return json.loads(self.body)


class Receiver:
    def __init__(self) -> None:
        self.requests: list[Received] = []
        self.answers: list[int | None] = []
        """The statuses of the next requests, after which it is `status`. With None it never answers."""
        self.status: int | None = 204

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._take, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_) -> None:
        self._server.close()

    @property
    def taken(self) -> list[dict]:
        """What it has accepted, each id once."""
        accepted = (each for each in self.requests if each.status == 204)
        return list({each.headers.get("webhook-id", id(each)): each.json for each in accepted}.values())

    async def until(self, count: int) -> list[dict]:
        await eventually(lambda: len(self.taken) >= count)
        return self.taken

    async def _take(self, reader, writer) -> None:
        try:
            lines = (await reader.readuntil(b"\r\n\r\n")).decode().splitlines()[1:-1]
            headers = {
                name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)
            }
            body = await reader.readexactly(int(headers["content-length"]))
            status = self.answers.pop(0) if self.answers else self.status
            self.requests.append(Received(headers, body, status))
            if status is None:
                await reader.read()
            else:
                writer.write(
                    f"HTTP/1.1 {status} X\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode()
                )
        except (OSError, asyncio.IncompleteReadError):
            pass
        finally:
            writer.close()
