"""Taking a banned or erased player out of trials' standings, since a daily deal has no organiser to do it."""

from collections.abc import Iterable

from freecell_server.features.results.batch import Batch
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit, Schedule

from .rules.events import SERVER, Disqualified
from .scorebook import Scorebook
from .service import Trials

_JOB = "trial-exclude"


class Exclusion:
    def __init__(self, node: Node, trials: Trials, scorebook: Scorebook) -> None:
        self._runtime, self._trials, self._scorebook = node.runtime, trials, scorebook
        node.runtime.due.handle(_JOB, self._follow_player)

    async def schedule(self, player: str, codes: Iterable[str]) -> None:
        """For these trials. It is due work, since no node may be serving."""
        now = self._runtime.clock.now()
        await self._runtime.writer.commit(
            Commit([Schedule(f"{_JOB}:{code}:{player}:{now}", now) for code in codes])
        )

    async def _follow_player(self, job: str) -> Guard:
        """Disqualify them if they are banned or erased now, and otherwise undo that."""
        code, player, _ = job.split(":")
        if await self._scorebook.entries(code, [player]) == [None]:
            return {}
        _, unwelcome = await Batch(self._runtime.store).unwelcome([player])
        async with self._trials.logs.open(code) as trial:
            await trial.learn_names({player})
            await trial.ask(Disqualified(0, SERVER, player, player in unwelcome, ""))
            return trial.guard
