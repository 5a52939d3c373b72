"""A TCP proxy that stands for a bad network between a store and its Redis."""

import asyncio
from contextlib import suppress
from typing import Self


class Proxy:
    def __init__(self, port: int) -> None:
        self._port = port
        self._pumps: set[asyncio.Task] = set()
        self._ends: set[asyncio.StreamWriter] = set()
        self._silenced: set[asyncio.StreamWriter] = set()
        self.lose_next_reply = False
        """Hang up in place of passing on the next thing that Redis says."""
        self.lose_reply_to: tuple[bytes, ...] | None = None
        """The same, for the answer to the next request that holds all of these."""
        self._doomed: set[asyncio.StreamWriter] = set()
        self.sent = bytearray()
        """All that clients have sent."""

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"redis://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/0"
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        for end in self._ends:
            end.transport.abort()
        await asyncio.gather(*self._pumps)

    def silence(self) -> None:
        """The connections open now stay open and carry nothing more. New ones work."""
        self._silenced |= self._ends

    async def _serve(self, from_client: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        from_redis, redis = await asyncio.open_connection("127.0.0.1", self._port)
        self._ends |= {client, redis}
        self._pumps.add(asyncio.create_task(self._pump(from_client, redis, client)))
        self._pumps.add(asyncio.create_task(self._pump(from_redis, client, client)))

    async def _pump(
        self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, client: asyncio.StreamWriter
    ) -> None:
        with suppress(ConnectionError):
            while data := await source.read(65536):
                if sink is not client:
                    self.sent += data
                    if self.lose_reply_to and all(part in data for part in self.lose_reply_to):
                        self.lose_reply_to = None
                        self._doomed.add(client)
                elif self.lose_next_reply or client in self._doomed:
                    self.lose_next_reply = False
                    break
                if sink not in self._silenced:
                    sink.write(data)
        sink.close()
