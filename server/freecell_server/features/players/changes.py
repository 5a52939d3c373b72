"""Telling every node that a player has changed, as by a new name, a ban or a device that is signed out."""

from collections.abc import Callable, Mapping

from freecell_server.runtime.core import Runtime
from freecell_server.runtime.tasks import Refresher
from freecell_server.store import EMPTY, PAGE, Append, Commit, Head

from .stored import StoredPlayer, decode_player, player_key

_LOG = "player-changes"
"""A capped log of their ids."""


def announce(commit: Commit, player: str) -> None:
    commit.writes.append(Append(_LOG, player.encode(), PAGE))
    commit.wakes.append(_LOG)


class PlayerChanges:
    def __init__(self, runtime: Runtime) -> None:
        self.listeners: list[Callable[[Mapping[str, StoredPlayer]], None]] = []
        """Each is given, by id, players who may have changed, as they are now."""
        self._runtime = runtime
        self._head = EMPTY

    async def follow(self) -> None:
        await self._read()
        self._runtime.wakes.listen(_LOG, Refresher(self._runtime.tasks, self._read, pause=0.1).poke)

    async def _read(self) -> None:
        store = self._runtime.store
        entries = await store.read_log(_LOG, max(1, self._head.position))
        if entries and entries[0][:2] == self._head:
            del entries[0]
        elif self._head != EMPTY:  # The store has lost or dropped the last that this node saw.
            entries, self._head = await store.read_log(_LOG), EMPTY
        ids = list(dict.fromkeys(entry.data.decode() for entry in entries))
        records = await store.get([*map(player_key, ids)])
        changed = {each: decode_player(it.value) for each, it in zip(ids, records, strict=True) if it}
        if entries:
            self._head = Head(entries[-1].position, entries[-1].token)
            for listener in self.listeners:
                listener(changed)
