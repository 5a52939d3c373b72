"""Several real nodes on one Redis, and racers who keep their own record of what was acknowledged."""

import asyncio
import uuid
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from freecell_client import Client, Room
from freecell_protocol.engine import Move
from freecell_protocol.reports import Replay
from freecell_server.features.results import entries as results
from freecell_server.store import open_store
from tests.support.server_process import ServerProcess

UNLIMITED = [
    word for limit in ("players", "rooms", "attempts", "reads") for word in (f"--address-{limit}", "1000000")
]
"""Flags for a load that all comes from one address."""


class Cluster(AsyncExitStack):
    def __init__(self, redis_url: str, count: int, *args: str) -> None:
        super().__init__()
        self.store = {
            "redis_url": redis_url,
            "data_dir": Path("unused"),
            "prefix": f"{uuid.uuid4().hex[:12]}:",
        }
        self.nodes = [ServerProcess(*args, **self.store) for _ in range(count)]

    async def __aenter__(self):
        await super().__aenter__()
        await asyncio.gather(*(asyncio.to_thread(self.enter_context, node) for node in self.nodes))
        return self

    async def player(self, name: str | None, home: int = 0, *, roaming: bool = True, **options) -> Client:
        """A player who begins on node `home` and, if roaming, knows the others."""
        urls = [node.url for node in self.nodes[home:] + self.nodes[:home]]
        client = Client(
            urls if roaming else urls[0], name, token=name and uuid.uuid4().hex, spread=False, **options
        )
        return await self.enter_async_context(client)

    async def results(self) -> list[str]:
        """The race of each entry in the results log."""
        store, races = await open_store(**self.store), []
        try:
            while page := await store.read_log(results.LOG, len(races) + 1):
                races += [results.decode_entry(entry.data).race for entry in page]
            return races
        finally:
            await store.close()


@dataclass
class Witness:
    """Plays a line in a room, and notes what it sent and what the server acknowledged."""

    room: Room
    sent: list[Move] = field(default_factory=list)
    acknowledged: int = 0
    went_back: bool = False
    """The server once showed fewer moves than it had acknowledged."""

    def __post_init__(self) -> None:
        self.seat = self.room.seat
        self.room.listen(self._note)

    def _note(self, _) -> None:
        if (me := self.room.me) is not None:
            self.went_back |= me.moves < self.acknowledged
            self.acknowledged = max(self.acknowledged, me.moves)

    async def play(self, moves, pace: float = 0.01) -> None:
        for move in moves:
            if self.room.me.status != "racing":
                return
            self.room.play(move)
            self.sent.append(move)
            await asyncio.sleep(pace)

    async def faults(self, reader: Client) -> list[str]:
        return self.faults_in(await reader.replay(self.room.code))

    def faults_in(self, replay: Replay) -> list[str]:
        """What the stored race has wrong, by this racer's own record."""
        [stored] = [[timed.action for timed in run.actions] for run in replay.runs if run.seat == self.seat]
        lost = self.went_back or len(stored) < self.acknowledged
        return ["lost"] * lost + ["doubled or changed"] * (stored != self.sent[: len(stored)])
