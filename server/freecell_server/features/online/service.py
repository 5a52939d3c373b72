"""Keeping players marked as online while a connection of theirs says so.

A mark lapses unless a node renews it, so the players of a node that has died drop out by themselves.
"""

import contextlib
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial
from typing import TypeAlias

from freecell_protocol.errors import Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.to_server import GoOnline
from freecell_server.node import Node
from freecell_server.runtime.tasks import Refresher
from freecell_server.store import Commit, Expire, Put, Rank, StoreError, Trim
from freecell_server.transport.session import Session
from freecell_server.transport.websocket import WebSocket

from .preferences import PreferenceStore, topic

ONLINE = "online"
"""The people among them, by when their marks lapse."""

_RENEW_SECONDS, _LAPSE_MS = 60, 150_000
_GRACE_MS = 3000
"""After their last connection closes, so that a reload does not show."""

Teller: TypeAlias = Callable[[str, Collection[WebSocket]], Awaitable[None]]
"""Sends a player's connections what they should know now."""


class OnlinePlayers:
    def __init__(self, node: Node, preferences: PreferenceStore) -> None:
        self.tellers: list[Teller] = []
        """Called when a connection goes online, and whenever its player's topic is woken."""
        self._runtime, self._preferences = node.runtime, preferences
        self._here: dict[str, tuple[set[WebSocket], Refresher]] = {}
        node.sockets.on_close.append(self._leave)
        node.metrics.gauge("online", "Players who have the site open on this node.", self._here.__len__)

    async def enter(self, session: Session, _: GoOnline) -> None:
        player = session.require_player()
        if player.id not in self._here:
            refresher = Refresher(self._runtime.tasks, partial(self._refresh, player), pause=0.25)
            refresher.every = _RENEW_SECONDS
            self._runtime.wakes.listen(topic(player.id), refresher.poke)
            self._here[player.id] = set(), refresher
        sockets, refresher = self._here[player.id]
        sockets.add(session.socket)
        refresher.poke()

    async def are_online(self, players: Sequence[str]) -> list[bool]:
        return [record is not None for record in await self._runtime.store.get([*map(_mark_key, players)])]

    async def listed(self, most: int) -> tuple[int, list[str]]:
        """How many people are online, and the ids of some."""
        store, now = self._runtime.store, self._runtime.clock.now()
        some = await store.ranking(ONLINE, low=now, descending=True, limit=most)
        total = await store.count(ONLINE) - await store.count(ONLINE, below=now)
        return max(total, len(some)), [each.member for each in some]

    async def _refresh(self, player: Player) -> None:
        is_visible = (await self._preferences.of(player.id)).visible
        await self._runtime.writer.commit(self._mark(player, _LAPSE_MS if is_visible else 0))
        for tell in self.tellers:
            await tell(player.id, self._here[player.id][0])

    def _leave(self, session: Session) -> None:
        if (player := session.player) is None or player.id not in self._here:
            return
        sockets, refresher = self._here[player.id]
        sockets.discard(session.socket)
        if not sockets:
            del self._here[player.id]
            refresher.stop()
            self._runtime.wakes.forget(topic(player.id), refresher.poke)
            self._runtime.tasks.spawn(self._let_lapse(player))

    async def _let_lapse(self, player: Player) -> None:
        """The wake-up has any node where they are still connected renew the mark."""
        with contextlib.suppress(StoreError, Refusal):  # It then lapses a little later.
            if (await self.are_online([player.id]))[0]:
                commit = self._mark(player, _GRACE_MS)
                commit.wakes.append(topic(player.id))
                self._runtime.writer.post(commit)

    def _mark(self, player: Player, for_ms: int) -> Commit:
        """A program can be invited, but is not listed."""
        now, key = self._runtime.clock.now(), _mark_key(player.id)
        commit = Commit([Put(key, b""), Expire(key, for_ms)])
        if not player.bot:
            commit.writes += [Rank(ONLINE, player.id, now + for_ms), Trim(ONLINE, now + 1)]
        return commit


def _mark_key(player: str) -> str:
    return f"online:{player}"
