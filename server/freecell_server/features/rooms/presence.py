"""Who is connected to a room, over all nodes.

Each node keeps one member in the room's ranking, and writes it when it changes. A member counts for as long
as its node keeps its place in the ranking of nodes, so a dead node's people vanish, and a quiet room costs
nothing.
"""

import asyncio
from collections.abc import Collection
from typing import NamedTuple

from freecell_server.runtime.core import Runtime
from freecell_server.store import Commit, Expire, Rank, Trim, Unrank

LOOK_SECONDS = 5
"""How often a node says that it lives, and so how often it is worth looking whether another does."""
RENEW_SECONDS = 300

NODES = "nodes"
_LAPSE_MS = 3 * LOOK_SECONDS * 1000
_RENEW_EARLY_MS = (RENEW_SECONDS - 60) * 1000
"""So that the look that comes after RENEW_SECONDS always finds it due."""
_KEPT_MS = 3 * RENEW_SECONDS * 1000


class Present(NamedTuple):
    online: frozenset[str]
    spectators: int
    is_shared: bool
    """Some of them are on other nodes."""


async def announce_node(runtime: Runtime) -> None:
    async def stay_alive() -> None:
        while True:
            now = runtime.clock.now()
            runtime.writer.post(Commit([Rank(NODES, runtime.writer.id, now + _LAPSE_MS), Trim(NODES, now)]))
            await asyncio.sleep(LOOK_SECONDS)

    runtime.tasks.spawn_core("sign of life", stay_alive())


class Presence:
    """One node's share of one room's presence."""

    def __init__(self, runtime: Runtime, code: str) -> None:
        self.topic = f"presence:{code}"
        self._runtime = runtime
        self._member: str | None = None
        self._renew_at = 0

    async def exchange(self, online: Collection[str], spectators: int) -> Present:
        """Say who is here, and hear who is anywhere."""
        runtime, key = self._runtime, self.topic
        members = [ranked.member for ranked in await runtime.store.ranking(key)]
        now, own = runtime.clock.now(), " ".join([runtime.writer.id, str(spectators), *sorted(online)])
        others = [member for member in members if not member.startswith(runtime.writer.id)]
        if others:
            alive = {ranked.member for ranked in await runtime.store.ranking(NODES, low=now)}
            others = [member for member in others if member.partition(" ")[0] in alive]
        stale = {*members, self._member or own} - {*others, own}
        commit = Commit([Unrank(key, member) for member in sorted(stale)])
        if stale or own not in members:
            commit.wakes.append(key)
        if commit.wakes or now >= self._renew_at:
            commit.writes += [Rank(key, own, now), Expire(key, _KEPT_MS)]
            commit.writes.append(Rank(NODES, runtime.writer.id, now + _LAPSE_MS))
            self._member, self._renew_at = own, now + _RENEW_EARLY_MS
        if commit.writes:
            runtime.writer.require_store()
            runtime.writer.post(commit)
        everywhere = set(online)
        for _, watching, *players in map(str.split, others):
            spectators += int(watching)
            everywhere.update(players)
        return Present(frozenset(everywhere), spectators, bool(others))

    def withdraw(self) -> None:
        if self._member is not None:
            self._runtime.writer.post(Commit([Unrank(self.topic, self._member)], wakes=[self.topic]))
