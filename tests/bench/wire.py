"""Raw WebSocket clients on loopback: a Link converses while a run is set up, and a Tape then only records."""

import asyncio
from bisect import bisect_left
from itertools import accumulate
from time import monotonic

PATIENCE_S = 60
BINARY, PING, PONG = 0x82, 0x89, 0x8A

_KEY = b"\x5a\x17\xc3\x9e"
_EMPTY_PING = bytes([PING, 0])
_AT_ONCE = 100

_transports = []


class Shortfall(Exception):
    """A server did not do all that it was asked, so the run's figures mean nothing."""


def frame(payload, kind=BINARY):
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
    masked = int.from_bytes(payload) ^ int.from_bytes((_KEY * (size // 4 + 1))[:size])
    return bytes([kind]) + length + _KEY + masked.to_bytes(size)


def frames(stream):
    """Each whole frame from a server: its first byte, its payload, and the offset at which it ends."""
    at, total = 0, len(stream)
    while at + 2 <= total:
        start, size = at + 2, stream[at + 1]
        if size >= 126:
            start += 2 if size == 126 else 8
            size = int.from_bytes(stream[at + 2 : start])
        if start + size > total:
            return
        yield stream[at], stream[start : start + size], start + size
        at = start + size


class Link(asyncio.Protocol):
    def __init__(self):
        self.transport = None
        self.heard = []
        self.unparsed = b""
        self._status = None
        self._taken = 0
        self._news = asyncio.Event()

    @classmethod
    async def open(cls, port, path, subprotocol=None):
        _, link = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        lines = [
            f"GET {path} HTTP/1.1",
            f"Host: 127.0.0.1:{port}",
            "Upgrade: websocket",
            "Connection: Upgrade",
        ]
        lines += ["Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==", "Sec-WebSocket-Version: 13"]
        lines += [f"Sec-WebSocket-Protocol: {subprotocol}"] if subprotocol else []
        link.transport.write("\r\n".join([*lines, "", ""]).encode())
        while link._status is None:
            await link._wait()
        if b" 101 " not in link._status:
            raise Shortfall(f"a connection was refused: {link._status.decode()}")
        return link

    def connection_made(self, transport):
        self.transport = transport
        _transports.append(transport)

    def connection_lost(self, exc):
        self._news.set()

    def data_received(self, data):
        data, end = self.unparsed + data, 0
        if self._status is None and b"\r\n\r\n" in data:
            head, _, data = data.partition(b"\r\n\r\n")
            self._status = head.splitlines()[0]
        for kind, payload, offset in frames(data) if self._status else ():
            end = offset
            if kind == BINARY:
                self.heard.append(payload)
            elif kind == PING:
                self.transport.write(frame(payload, PONG))
        self.unparsed = data[end:]
        self._news.set()

    def send(self, payload):
        self.transport.write(frame(payload))

    async def receive(self):
        while self._taken == len(self.heard):
            await self._wait()
        self._taken += 1
        return self.heard[self._taken - 1]

    async def _wait(self):
        if self.transport.is_closing():
            raise Shortfall("the server closed a connection")
        self._news.clear()
        try:
            async with asyncio.timeout(PATIENCE_S):
                await self._news.wait()
        except TimeoutError:
            raise Shortfall(f"the server did not answer in {PATIENCE_S} s") from None


class Tape(asyncio.Protocol):
    """Takes a link over, and keeps each read with its time. Nothing is parsed until the run is over."""

    def __init__(self, link, lap, seat=None):
        self.lap, self.seat, self.heard = lap, seat, link.heard
        self.chunks, self.times = [link.unparsed], [monotonic()]
        self.transport = link.transport
        self.transport.set_protocol(self)

    def data_received(self, data):
        self.times.append(monotonic())
        self.chunks.append(data)
        self.answer_ping(data)

    def answer_ping(self, data):
        # Where these two bytes are not a ping, a pong that nobody asked for does no harm.
        if _EMPTY_PING in data:
            self.transport.write(frame(b"", PONG))

    @property
    def stream(self):
        return b"".join(self.chunks)

    def arrivals(self, offsets):
        """When the stream had reached each of these lengths."""
        ends, times = list(accumulate(map(len, self.chunks))), self.times
        return [times[bisect_left(ends, offset)] for offset in offsets]


def hang_up():
    """Close every connection that this process has opened."""
    while _transports:
        _transports.pop().abort()


async def hanging_up(job):
    try:
        return await job
    finally:
        hang_up()


async def for_each(items, job, at_once=_AT_ONCE):
    """The results of `await job(item)` in order, with only so many under way."""
    results, waiting = [None] * len(items), enumerate(items)

    async def work():
        for index, item in waiting:
            results[index] = await job(item)

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return results
