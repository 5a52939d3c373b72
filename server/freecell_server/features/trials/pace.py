"""Whose runs a player's pace bars show."""

from random import Random

import msgspec

from freecell_protocol.draw import lot
from freecell_protocol.engine import Game
from freecell_protocol.trials import PaceRole, PaceRun
from freecell_server.features.players.service import Players
from freecell_server.features.results.records import rivals_key
from freecell_server.features.rooms.rules import bots
from freecell_server.features.rooms.rules.state import Race
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Node
from freecell_server.runtime.turns import Asker

from . import keys
from .rules import entries
from .rules.entries import PROGRAMS, Run
from .rules.state import Trial
from .scorebook import Scorebook

_RIVALS_SHOWN, _RIVALS_TRIED = 3, 12


class Pace:
    def __init__(self, node: Node, scorebook: Scorebook) -> None:
        self._store, self._scorebook = node.runtime.store, scorebook
        self._players, self._solver = node.get(Players), node.get(Rooms).solver

    async def runs(self, t: Trial, player: str, race: Race, asker: Asker) -> list[PaceRun]:
        """For the try of `player` in that room."""
        [own] = await self._scorebook.entries(t.code, [player])
        index = next((each.index for each in own.attempts if each.race == race.code), None) if own else None
        if t.settings.blind or index is None:
            return []
        runs = await self._of_players(t, index, await self._roles(t, index, player))
        # A bot's pace follows from the deal alone, so it is only for someone who is about to see the cards.
        if t.day is not None and race.starts_at is not None and all(len(each.home_ms) < 52 for each in runs):
            runs += await self._of_bot(t, index, asker)
        return runs

    async def _roles(self, t: Trial, index: int, player: str) -> dict[str, PaceRole]:
        """By player. Whoever could have two has the first."""
        key = keys.standings(t.code, index)
        rivals = await self._store.ranking(rivals_key(player), descending=True, limit=_RIVALS_TRIED)
        candidates: dict[PaceRole, list[str]] = {
            "leader": [each.member for each in await self._store.ranking(key, limit=1)],
            "median": await self._median(key),
            "rival": [each.member for each in rivals],
        }
        roles: dict[str, PaceRole] = {}
        for role, players in candidates.items():
            for each in players:
                if each != player and each not in t.disqualified:
                    roles.setdefault(each, role)
        return roles

    async def _median(self, key: str) -> list[str]:
        """Of the people, or of the programs if only they have played."""
        middle = (await self._store.count(key, below=PROGRAMS) or await self._store.count(key)) // 2
        return [each.member for each in await self._store.ranking(key, offset=middle, limit=1)]

    async def _of_players(self, t: Trial, index: int, roles: dict[str, PaceRole]) -> list[PaceRun]:
        shown: dict[str, tuple[bool, str]] = {}
        rivals = 0
        for player, entry in zip(roles, await self._scorebook.entries(t.code, list(roles)), strict=True):
            # At the daily deal, a program's instant win is nothing to chase.
            if entry is None or (entry.bot and t.day is not None):
                continue
            if ended := [each for each in entry.at_deal(index) if each.ending and not each.ending.is_struck]:
                rivals += roles[player] == "rival"
                if rivals <= _RIVALS_SHOWN:
                    shown[player] = entry.bot, entries.result(t, ended).race
        names = await self._players.names(shown)
        records = await self._store.get([keys.run(race) for _, race in shown.values()])
        runs = []
        for (player, (bot, _)), record in zip(shown.items(), records, strict=True):
            if record is not None:
                run = msgspec.msgpack.decode(record.value, type=Run)
                if run.home_ms or roles[player] == "rival":  # Whoever got no card home leads nobody.
                    runs.append(_shown(run, roles[player], names.get(player, ""), bot=bot))
        return runs

    async def _of_bot(self, t: Trial, index: int, asker: Asker) -> list[PaceRun]:
        """The same for everyone, on any node."""
        game = Game.new(t.deals[index - 1])
        solution = await self._solver.solve(asker, game.board, game.rules)
        home_ms: list[int] = []
        for at, action in bots.script(solution.moves, "medium", Random(lot(t.seed, "pace"))):
            game = game.play(action)
            home_ms += [at] * (game.board.cards_home - len(home_ms))
        return [_shown(Run(home_ms, home_ms[-1]), "bot", "Medium bot", bot=True)] if home_ms else []


def _shown(run: Run, role: PaceRole, name: str, *, bot: bool) -> PaceRun:
    return PaceRun(role=role, name=name, bot=bot, home_ms=run.home_ms, ended_ms=run.ended_ms)
