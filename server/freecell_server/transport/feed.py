"""Sending the same frames to many, in one write to each."""

from collections.abc import Iterator

from .flushers import WRITES_AT_ONCE, TickFlusher, TurnFlusher
from .websocket import WebSocket


class Feed:
    """Each frame is kept once, and a reader has only a place among them."""

    __slots__ = ("_first", "_flusher", "_frames", "_is_wanted", "_places")

    def __init__(self, flusher: TurnFlusher | TickFlusher) -> None:
        self._flusher = flusher
        self._is_wanted = False
        self._frames: list[bytes] = []
        self._first = 0
        """How many frames came before these."""
        self._places: dict[WebSocket, int] = {}
        """How many frames each reader has had."""

    def add(self, data: bytes) -> None:
        self._frames.append(data)
        if not self._is_wanted:
            self._is_wanted = True
            self._flusher.want(self)

    def admit(self, reader: WebSocket) -> None:
        """From the next frame on. What the reader was given to `send_later` goes with it."""
        self._places[reader], reader.backlog = self._first + len(self._frames), self
        self.add(b"")  # So that the flusher comes.

    def dismiss(self, reader: WebSocket) -> None:
        reader.send_later(self.take(reader))
        del self._places[reader]
        reader.backlog = None

    def take(self, reader: WebSocket) -> bytes:
        """All that this reader has not had."""
        had, self._places[reader] = self._places[reader], self._first + len(self._frames)
        return b"".join(self._frames[had - self._first :])

    def drain(self) -> Iterator[int]:
        """Anything may happen between two yields, such as frames or readers being added."""
        self._is_wanted = False
        frames, places, first = self._frames, self._places, self._first
        count, readers = len(frames), list(places)
        for at in range(0, len(readers), WRITES_AT_ONCE):
            start, end, missed = None, first + len(frames), b""
            for reader in readers[at : at + WRITES_AT_ONCE]:
                if (place := places.get(reader)) is not None:
                    if place != start:  # Neighbours mostly have the same place, and so share one join.
                        start, missed = place, b"".join(frames[place - first :])
                    places[reader] = end
                    reader.flush(missed)
            yield min(WRITES_AT_ONCE, len(readers) - at)
        self._first += count
        del frames[:count]
