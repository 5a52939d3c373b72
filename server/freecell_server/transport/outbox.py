"""Bytes that wait for readers whose sockets are full, and the node's budget for them."""

import asyncio
from collections import Counter, deque
from typing import Protocol

PIECE = 16 * 1024
"""The most that a socket is given at once, so that a large message is not copied for each reader."""
NODE_BUDGET = 64 * 1024 * 1024
_BYTES_OBJECT = 48
_SWEEPS, _SWEEPS_IF_LARGE = 8, 4
"""A reader who takes nothing for so long is cut off."""


class Reader(Protocol):
    address: str

    def abort(self, why: str) -> None: ...


class Outbox:
    """One reader's queue. It exists only while their socket is full."""

    def __init__(self, outboxes: "Outboxes", reader: Reader) -> None:
        self.size = 0
        self.idle_sweeps = 0
        """How many sweeps have passed since the reader last took anything."""
        self.closed = asyncio.Event()
        self.reader = reader
        self._outboxes = outboxes
        self._items: deque[bytes] = deque()
        self._taken = 0
        self._largest = 0
        outboxes.open[self] = None

    def add(self, data: bytes) -> None:
        """Cuts off a reader who has fallen too far behind. One message, however large, is not too far."""
        self._items.append(data)
        self.size += len(data)
        self._largest = max(self._largest, len(data))
        self._outboxes.hold(data)
        if self.size - self._largest > self._outboxes.most_each:
            self.reader.abort("stalled")
        self._outboxes.trim()

    def take(self) -> bytes:
        piece = self._items[0][self._taken : self._taken + PIECE]
        self._taken += len(piece)
        self.size -= len(piece)
        self.idle_sweeps = 0
        if self._taken == len(self._items[0]):
            self._outboxes.let_go(self._items.popleft())
            self._taken = 0
        return piece

    def sweep(self) -> None:
        self.idle_sweeps += 1
        is_large = self.size > self._outboxes.most_each
        if self.idle_sweeps >= (_SWEEPS_IF_LARGE if is_large else _SWEEPS):
            self.reader.abort("stalled")

    def close(self) -> None:
        while self._items:
            self._outboxes.let_go(self._items.pop())
        del self._outboxes.open[self]
        self.closed.set()


class Outboxes:
    """All of a node's. A message that waits for many readers is held, and counted, once."""

    def __init__(self, most_each: int) -> None:
        self.most_each = most_each
        self.size = 0
        self.open: dict[Outbox, None] = {}
        self._budget = max(NODE_BUDGET, 4 * most_each)
        self._holders: Counter[int] = Counter()

    def hold(self, data: bytes) -> None:
        self._holders[id(data)] += 1
        if self._holders[id(data)] == 1:
            self.size += len(data) + _BYTES_OBJECT

    def let_go(self, data: bytes) -> None:
        self._holders[id(data)] -= 1
        if not self._holders[id(data)]:
            del self._holders[id(data)]
            self.size -= len(data) + _BYTES_OBJECT

    def trim(self) -> None:
        """Over the budget, the address that is owed most loses its readers, the longest idle first."""
        if self.size <= self._budget:
            return
        owed: Counter[str] = Counter()
        for outbox in self.open:
            owed[outbox.reader.address] += outbox.size
        for outbox in sorted(self.open, key=lambda each: (-owed[each.reader.address], -each.idle_sweeps)):
            if self.size > self._budget:
                outbox.reader.abort("stalled")
