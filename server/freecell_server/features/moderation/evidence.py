"""Gathering the evidence on a race or a player."""

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.moderation import PlayerEvidence, RaceEvidence, RivalEvidence, RunEvidence
from freecell_server.features.community.service import Community
from freecell_server.features.me.trials import recent_trials
from freecell_server.features.players.service import Found, Players
from freecell_server.features.players.stored import in_force
from freecell_server.features.results import records
from freecell_server.features.results.batch import Batch
from freecell_server.features.results.entries import Outcome, outcome_key
from freecell_server.features.results.reader import ResultReader
from freecell_server.features.results.voids import Voids
from freecell_server.features.rooms.rules.sight import require_report
from freecell_server.features.rooms.service import RaceLog, Rooms
from freecell_server.features.trials.scorebook import Scorebook
from freecell_server.node import Node
from freecell_server.runtime.turns import Asker

from .log import ActLog
from .rules import evidence
from .rules.acts import may_act_on

_RUNS, _RACES_TRIED = 5, 50
_RIVALS, _RIVALS_TRIED = 10, 100
_ACTS = 20


class Evidence:
    """For one moderator's request."""

    def __init__(self, node: Node, reader: Asker) -> None:
        self._node, self._store, self._reader = node, node.runtime.store, reader
        self._log, self._rooms = node.get(ActLog), node.get(Rooms)

    async def of_race(self, code: str) -> RaceEvidence:
        async with self._rooms.logs.open_by_code(code) as room:
            require_report(race := await room.latest(), None)
            if race.phase != "finished":
                raise Refusal(ErrorCode.WRONG_PHASE, "there is evidence only on a finished race")
            runs = await self._runs(room)
        voids = await self._log.all(list(await self._node.get(Voids).of(race.code)))
        roles, by = (await self._node.get(Community).read()).roles, self._reader.player
        can_act = may_act_on(roles, by, (each.player.id for each in runs))
        return RaceEvidence(race=race.code, runs=runs, acts=await self._log.shown(voids, by), can_act=can_act)

    async def of_player(self, found: Found) -> PlayerEvidence:
        community, now = await self._node.get(Community).read(), self._node.runtime.clock.wall()
        [rating], by = await self._node.get(ResultReader).ratings_of([found.id]), self._reader.player
        rivals, runs = await self._rivals(found.id), list[RunEvidence]()
        for code in (await self._wins(found.id))[:_RUNS]:
            async with self._rooms.logs.open(code) as room:
                if not (room.state.sealed and room.state.policy.seal == "all"):
                    runs += await self._runs(room, found.id)
        return PlayerEvidence(
            player=found.player,
            role=community.role(found.id),
            created_at=found.stored.created_at,
            rating=rating,
            muted=in_force(found.stored.mute, now),
            banned=in_force(found.stored.ban, now),
            can_act=may_act_on(community.roles, by, [found.id]),
            notes=evidence.farming(rivals, rating.held_back if rating else 0),
            rivals=sorted(rivals, key=lambda each: -each.wins)[:_RIVALS],
            runs=runs,
            acts=await self._log.shown(await self._log.latest(found.id, limit=_ACTS), by),
            erased=found.stored.erased,
        )

    async def _runs(self, room: RaceLog, player: str | None = None) -> list[RunEvidence]:
        race = room.state
        solution = await self._rooms.solver.solve(self._reader, race.opening.board, race.opening.rules)
        solvers = evidence.positions(race.opening, solution.moves)
        return [
            await self._node.runtime.slicer.run(
                evidence.run(race, racer, room.names.get(racer.player, ""), solvers)
            )
            for racer in sorted(race.racers.values(), key=lambda racer: racer.place or 0)
            if racer.is_player and player in (None, racer.player)
        ]

    async def _wins(self, player: str) -> list[str]:
        """Their races with every card home, the latest first."""
        ended: dict[str, int] = {}
        for trial in await recent_trials(self._node, player):
            [entry] = await self._node.get(Scorebook).entries(trial, [player])
            for attempt in entry.attempts if entry else ():
                if attempt.ending is not None and attempt.ending.time_ms is not None:
                    ended[attempt.race] = attempt.ending.at
        for key in records.history_key, records.voided_key:
            latest = await self._store.ranking(key(player), descending=True, limit=_RACES_TRIED)
            outcomes = await Batch(self._store).get_all(
                [outcome_key(each.member) for each in latest], Outcome
            )
            for result in (each.result for each in outcomes if each and each.result):
                if any(each.player == player and each.time_ms is not None for each in result.standings):
                    ended[result.race] = result.ended_at
        return sorted(ended, key=lambda race: -ended[race])

    async def _rivals(self, player: str) -> list[RivalEvidence]:
        met = await self._store.ranking(records.rivals_key(player), descending=True, limit=_RIVALS_TRIED)
        found = await self._node.get(Players).all_by_id([each.member for each in met])
        keys = [records.meetings_key(player, rival.id) for rival in found]
        rivals = []
        for rival, meetings in zip(
            found, await Batch(self._store).get_all(keys, records.Meetings), strict=True
        ):
            wins, losses = (meetings or records.Meetings()).told_by(player, rival.id)
            if wins:
                races, created_at = (
                    await self._store.count(records.history_key(rival.id)),
                    rival.stored.created_at,
                )
                rivals.append(
                    RivalEvidence(
                        player=rival.player, wins=wins, losses=losses, races=races, created_at=created_at
                    )
                )
        return rivals
