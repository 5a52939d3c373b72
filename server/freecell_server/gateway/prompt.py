"""Writing when a turn of the event loop ends, so that all that a connection is sent in it shares a write."""

import asyncio
from typing import Protocol


class Outbox(Protocol):
    def flush(self) -> None: ...


class Prompt:
    def __init__(self) -> None:
        self._call_soon = asyncio.get_running_loop().call_soon
        self._wanted: list[Outbox] = []

    def want(self, outbox: Outbox) -> None:
        if not self._wanted:
            self._call_soon(self._flush)
        self._wanted.append(outbox)

    def _flush(self) -> None:
        outboxes, self._wanted = self._wanted, []
        for outbox in outboxes:
            outbox.flush()
