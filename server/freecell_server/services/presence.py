"""Who is connected to a room, over all nodes.

Each node keeps one member in the room's ranking, scored by when it lapses, so a dead node's people vanish.
"""

from collections.abc import Collection
from typing import NamedTuple

from ..race.state import Race
from ..runtime.hosted import Host
from ..store import Commit, Expire, Rank, Trim, Unrank
from . import lobby

RENEW_SECONDS = 5
_LAPSE_MS = 15_000


class Present(NamedTuple):
    online: frozenset[str]
    spectators: int


class Presence:
    """One node's share of one room's presence."""

    def __init__(self, host: Host, code: str) -> None:
        self.topic = f"presence:{code}"
        self._host = host
        self._member: str | None = None
        self._renew_at = 0

    async def exchange(self, race: Race, online: Collection[str], spectators: int) -> Present:
        """Say who is here, and hear who is anywhere."""
        now = self._host.clock.now()
        member = " ".join([self._host.writer.id, str(spectators), *sorted(online)])
        if member != self._member or now >= self._renew_at:
            commit = self._removal() if member != self._member else Commit()
            key = self.topic
            commit.writes += [Rank(key, member, now + _LAPSE_MS), Trim(key, now), Expire(key, _LAPSE_MS)]
            lobby.keep_listed(commit, race, now)
            self._host.writer.require_store()
            self._member, self._renew_at = member, now + RENEW_SECONDS * 800
            self._host.writer.post(commit)
        everywhere = set(online)
        for ranked in await self._host.store.ranking(self.topic, low=now):
            node, watching, *players = ranked.member.split()
            if node != self._host.writer.id:
                spectators += int(watching)
                everywhere.update(players)
        return Present(frozenset(everywhere), spectators)

    def withdraw(self) -> None:
        self._host.writer.post(self._removal())

    def _removal(self) -> Commit:
        return Commit([] if self._member is None else [Unrank(self.topic, self._member)], wakes=[self.topic])
