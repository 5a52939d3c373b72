"""A proxy that makes loopback behave like a phone's connection, for HTTP and WebSockets alike."""

import asyncio
import contextlib
import time

ROUND_TRIP = 0.150
DOWN, UP = 1_600_000 / 8, 750_000 / 8
"""Bytes a second, which all connections share."""
_PACKET = 1460


class _Direction:
    def __init__(self, rate):
        self._rate, self._free_at = rate, 0.0
        self.log = []
        """Each packet, after the times at which it was sent and at which it arrives."""

    def arrival(self, packet, not_before):
        sent = time.time()
        self._free_at = max(self._free_at, sent) + len(packet) / self._rate
        arrives = max(self._free_at, not_before) + ROUND_TRIP / 2
        self.log.append((sent, arrives, packet))
        return arrives

    async def carry(self, reader, writer, not_before):
        under_way = asyncio.Queue()

        async def send():
            with contextlib.suppress(ConnectionError):
                while packet := await reader.read(_PACKET):
                    under_way.put_nowait((self.arrival(packet, not_before), packet))
            under_way.put_nowait(None)

        async def deliver():
            with contextlib.closing(writer):
                while (next_one := await under_way.get()) and not writer.is_closing():
                    arrives, packet = next_one
                    await asyncio.sleep(arrives - time.time())
                    if not writer.is_closing():
                        writer.write(packet)

        await asyncio.gather(send(), deliver())


class SlowLink:
    """Listens at `url` while it is entered. A new connection costs a round trip, as TCP's handshake does."""

    def __init__(self, server_port):
        self._server_port = server_port
        self._up, self._down = _Direction(UP), _Direction(DOWN)
        self._connections = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def requests(self, start, end):
        """How many the browser sent between two times of day. A WebSocket counts as one."""
        return sum(start <= sent <= end and packet.startswith(b"GET /") for sent, _, packet in self._up.log)

    def received(self, start, end):
        """The bytes that reached the browser, with their headers."""
        return sum(len(packet) for _, arrives, packet in self._down.log if start <= arrives <= end)

    def _accept(self, reader, writer):
        self._connections.add(asyncio.create_task(self._connect(reader, writer)))

    async def _connect(self, reader, writer):
        connected_at = time.time() + ROUND_TRIP
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._server_port)
        await asyncio.gather(
            self._up.carry(reader, server_writer, connected_at),
            self._down.carry(server_reader, writer, connected_at),
        )
