"""Taking a banned or erased player out of trials' standings, since a daily deal has no organiser to do it."""

from collections.abc import Iterable

import msgspec

from freecell_server.features.players.service import StoredPlayer, player_key
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit, Schedule

from .daily import DailyDeal
from .rules.events import SERVER, Disqualified
from .scorebook import Scorebook
from .service import Trials

_JOB = "trial-exclude"


class Exclusion:
    def __init__(self, node: Node, trials: Trials, scorebook: Scorebook, daily: DailyDeal) -> None:
        self._runtime, self._trials, self._scorebook, self._daily = node.runtime, trials, scorebook, daily
        node.runtime.due.handle(_JOB, self._follow_player)

    async def schedule(self, player: str, trials: Iterable[str]) -> None:
        """For these, and today's and yesterday's daily deal. It is due work, since no node may be serving."""
        latest, _ = await self._daily.latest()
        codes = [*trials, *filter(None, [latest.code, latest.day.previous] if latest else [])]
        now = self._runtime.clock.now()
        await self._runtime.writer.commit(
            Commit([Schedule(f"{_JOB}:{code}:{player}:{now}", now) for code in codes])
        )

    async def _follow_player(self, job: str) -> Guard:
        """Disqualify them if they are banned or erased now, and otherwise undo that."""
        code, player, _ = job.split(":")
        [entry], [found] = (
            await self._scorebook.entries(code, [player]),
            await self._runtime.store.get([player_key(player)]),
        )
        if entry is None or found is None:
            return {}
        stored = msgspec.msgpack.decode(found.value, type=StoredPlayer)
        async with self._trials.logs.open(code) as trial:
            await trial.learn_names({player})
            await trial.ask(Disqualified(0, SERVER, player, stored.banned or stored.erased, ""))
            return trial.guard
