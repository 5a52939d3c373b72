"""Erasing a player. The name goes at once, and a due job then takes them out of every list."""

from collections.abc import Awaitable, Callable

from freecell_server.features.events import finals
from freecell_server.features.events.index import organiser_key
from freecell_server.features.me import index
from freecell_server.features.me.trials import recent_trials
from freecell_server.features.notices import service as notices
from freecell_server.features.online.preferences import preferences_key
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import ERASED, StoredPlayer
from freecell_server.features.results import ratings, records, stats
from freecell_server.features.results.batch import Batch
from freecell_server.features.results.folds import Folds
from freecell_server.features.trials.exclusion import Exclusion
from freecell_server.features.trials.keys import streak as streak_key
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit, Delete, Schedule

_JOB = "erase"
_AT_A_TIME = 50
_OWN_LISTS = (index.rooms_key, index.events_key, finals.events_key, finals.titles_key, organiser_key)


async def update_lists(node: Node, player: str) -> None:
    """Take someone who is banned or erased off the leaderboard and out of trials, or put them back."""

    async def relist(batch: Batch, _: object) -> None:
        is_listed = player not in (await batch.unwelcome([player]))[1]
        await ratings.relist(batch, player, listed=is_listed)
        if not is_listed:
            batch.rank(ratings.GHOSTS, player, None)

    await node.get(Folds).change(relist)
    await node.get(Exclusion).schedule(player, await recent_trials(node, player))


class Erasure:
    def __init__(self, node: Node) -> None:
        self.steps: list[Callable[[str], Awaitable[None]]] = []
        """Each forgets what a later feature holds of a player. Doing so twice does no harm."""
        self._node = node
        node.runtime.due.handle(_JOB, self.finish)

    async def begin(self, player: str, along: Commit | None = None) -> None:
        along = along or Commit()
        along.writes.append(Schedule(f"{_JOB}:{player}", self._node.runtime.clock.now()))
        await self._node.get(Players).change(
            player, lambda old: StoredPlayer(ERASED, old.bot, erased=True), along
        )

    async def finish(self, player: str) -> Guard:
        """Their rating stays, nameless, since their rivals' rest on it."""
        node = self._node

        async def forget(batch: Batch, _: object) -> bool:
            batch.delete(ratings.ghost_key(player), streak_key(player), preferences_key(player))
            await stats.forget_games(batch, player)
            return await records.forget_some(batch, player, _AT_A_TIME)

        while await node.get(Folds).change(forget):
            pass
        await update_lists(node, player)
        for step in self.steps:
            await step(player)
        commit = Commit([Delete(key(player)) for key in _OWN_LISTS])
        await notices.remove_all(node.runtime.store, commit, player)
        await node.runtime.writer.commit(commit)
        return {}
