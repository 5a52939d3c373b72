"""TCP in memory: ordered bytes that can be late, cut off or swallowed, behind one load balancer."""

import asyncio
import errno
import os
from types import SimpleNamespace

from tests.simulation.loop import current_process
from tests.simulation.transcript import Transcript

URL = "http://127.0.0.1:8765"
_SOCKET = SimpleNamespace(
    fileno=lambda: None,
    setsockopt=lambda *_: None,
    getsockname=lambda: ("127.0.0.1", 8765),
    getpeername=lambda: ("127.0.0.1", 50000),
)


class Network:
    def __init__(self, loop, random):
        self.loop = loop
        self.random = random
        self.latency = random.choice([0.001, 0.01, 0.05])
        self.listeners = []
        self.links = []

    def listen(self, factory, port):
        return Listener(self, factory, port)

    async def connect(self, factory):
        """To any node. One that is frozen accepts, as its kernel would, and then says nothing."""
        await asyncio.sleep(self.delay())
        if not self.listeners:
            raise ConnectionRefusedError(errno.ECONNREFUSED, os.strerror(errno.ECONNREFUSED))
        listener = self.random.choice(self.listeners)
        link = Link(self, current_process(), listener.process)
        self.links.append(link)
        self.loop.deliver(self.loop.now, listener.process, lambda: link.server.attach(listener.factory()))
        link.client.attach(factory())
        return link.client, link.client.protocol

    def delay(self):
        return self.latency * (0.5 + self.random.random())

    def open_links(self):
        return [link for link in self.links if not (link.client.closing or link.silent)]

    def unplug(self, process, *, reset):
        """A process has died. Its peers are told only if its machine lives on."""
        self.listeners = [listener for listener in self.listeners if listener.process is not process]
        for link in self.links:
            if process in (link.client.process, link.server.process):
                link.reset() if reset else link.go_silent()


class Listener:
    def __init__(self, network, factory, port):
        self.factory = factory
        self.process = current_process()
        self.sockets = [SimpleNamespace(getsockname=lambda: ("127.0.0.1", port), fileno=lambda: 0)]
        self._network = network

    async def start_serving(self):
        self._network.listeners.append(self)

    def close(self):
        if self in self._network.listeners:
            self._network.listeners.remove(self)


class Link:
    """One connection, and all that its client sent and received on it."""

    def __init__(self, network, device, node):
        self.network = network
        self.transcript = Transcript(device.name, node.name)
        self.client, self.server = End(self, device), End(self, node)
        self.client.peer, self.server.peer = self.server, self.client
        self.silent = False

    def go_silent(self):
        """Half-open: nothing more arrives, and neither end is told."""
        self.silent = True

    def reset(self, *ends):
        """What is on its way is lost, and the ends, or those given, are told."""
        if not self.silent:
            self.silent = True
            loop = self.network.loop
            for end in ends or (self.client, self.server):
                loop.deliver(loop.now + self.network.delay(), end.process, end.lose, ConnectionResetError())


class End(asyncio.Transport):
    def __init__(self, link, process):
        super().__init__({"peername": ("127.0.0.1", 50000), "socket": _SOCKET})
        self.process = process
        self.protocol = None
        self.peer = None
        self.closing = False
        self.busy_until = 0.0
        """Nothing that it sends arrives before this."""
        self._link = link
        self._loop = link.network.loop
        self._lost = False
        self._paused = False
        self._unread = []

    def attach(self, protocol):
        self.protocol = protocol
        protocol.connection_made(self)

    def set_protocol(self, protocol):
        self.protocol = protocol

    def write(self, data):
        if not self.closing:
            if self is self._link.client:
                self._link.transcript.sent_bytes(self._loop.now, bytes(data))
            self._send(bytes(data))

    def write_eof(self):
        self._send(b"")

    def can_write_eof(self):
        return True

    def close(self):
        if not self.closing:
            self.closing = True
            self._send(b"")
            self._loop.call_soon(self.lose, None)

    abort = close

    def is_closing(self):
        return self.closing

    def pause_reading(self):
        self._paused = True

    def resume_reading(self):
        self._paused = False
        self._loop.call_soon(self._read)

    def set_write_buffer_limits(self, high=None, low=None):
        """The network takes everything at once."""

    def get_write_buffer_size(self):
        return 0

    def lose(self, error):
        if not self._lost:
            self._lost = self.closing = True
            self.protocol.connection_lost(error)

    def _send(self, data):
        self.busy_until = max(self.busy_until, self._loop.now + self._link.network.delay())
        self._loop.deliver(self.busy_until, self.peer.process, self.peer._arrive, data)

    def _arrive(self, data):
        if not self._link.silent:
            self._unread.append(data)
            self._read()

    def _read(self):
        while self._unread and not (self._paused or self.closing):
            if data := self._unread.pop(0):
                if self is self._link.client:
                    self._link.transcript.received_bytes(self._loop.now, data)
                self.protocol.data_received(data)
            elif not self.protocol.eof_received():
                self.close()
