"""Keeping many connections' copies of one changing thing up to date, at a bounded cost to both ends."""

import asyncio
from collections.abc import Callable
from typing import Generic

from freecell_server.steps import Steps, T

from .websocket import WebSocket

_PACED_BYTES_A_SECOND = 16_000


class Copies(Generic[T]):
    """A connection that is slow to read skips versions, so nothing piles up for it."""

    def __init__(self, difference: Callable[[T | None, T], bytes]) -> None:
        """`difference` gives the frames that turn one version, or none, into another."""
        self.shown: dict[WebSocket, T | None] = {}
        self._difference = difference
        self._latest: T | None = None
        self._frames: dict[int, tuple[T | None, bytes]] = {}
        """By the `id` of a version, which is kept beside the frames so that no other gets that `id`."""
        self._paced_until = 0.0

    def show(self, latest: T) -> None:
        if latest is not self._latest and latest != self._latest:
            self._latest, self._frames = latest, {}

    def send(self, socket: WebSocket) -> int:
        """Bring one up to date, and say how many bytes that took."""
        shown = self.shown.get(socket, self._latest)
        if shown is self._latest or self._latest is None:
            return 0
        if id(shown) not in self._frames:
            self._frames[id(shown)] = shown, self._difference(shown, self._latest)
        self.shown[socket], data = self._latest, self._frames[id(shown)][1]
        socket.send_now(data)
        return len(data)

    def send_all(self, longest_wait: float = 0) -> Steps[bool]:
        """Whether all are now up to date. After a large message the next waits, up to `longest_wait`."""
        now = asyncio.get_running_loop().time()
        is_time, largest = now >= self._paced_until, 0
        for socket, shown in list(self.shown.items()):
            if socket.outbox is None and shown is None:
                self.send(socket)
            elif socket.outbox is None and is_time:
                largest = max(largest, self.send(socket))
            yield
        if largest:
            self._paced_until = now + min(longest_wait, largest / _PACED_BYTES_A_SECOND)
        return all(shown is self._latest for shown in self.shown.values())
