"""Reading what the results have been folded into, a page at a time."""

import secrets
from collections.abc import Sequence

from msgspec.structs import asdict, replace

from freecell_protocol import reports
from freecell_protocol.engine import UNWINNABLE
from freecell_protocol.engine.deals import DRAWN_DEALS
from freecell_protocol.ratings import Rating, RatingChange
from freecell_protocol.rooms import Ghost, GhostOffer, Player
from freecell_protocol.to_client import Ratings
from freecell_server.features.players.service import Players
from freecell_server.store import Store

from . import ratings, records
from .batch import Batch
from .entries import Outcome, outcome_key
from .stats import read_stats

_CHART_POINTS = 100
_SHOWN = 10
"""Best times and rivals on a player's page."""
_GHOSTS_TRIED = 5
"""On each side of a rating."""


class ResultReader:
    def __init__(self, store: Store, players: Players) -> None:
        self._store = store
        self._names = players.names

    async def ratings_of(self, players: Sequence[str]) -> list[Rating | None]:
        found = await Batch(self._store).get_all([*map(ratings.current_key, players)], ratings.Current)
        return [each.skill.rating if each and each.skill.races else None for each in found]

    async def changes_in(self, race: str) -> Ratings | None:
        """None until a finished race has been folded."""
        batch = Batch(self._store)
        if (outcome := await batch.get(outcome_key(race), Outcome)) is None or outcome.result is None:
            return None
        racers = outcome.racers
        steps = await batch.get_all([ratings.step_key(each.player, race) for each in racers], ratings.Step)
        changes = [_change(racer.seat, step) for racer, step in zip(racers, steps, strict=True) if step]
        return Ratings(changes, outcome.ruling, outcome.after_voids)

    async def leaderboard(self, offset: int, limit: int) -> reports.Leaderboard:
        players = await self._members(ratings.LEADERBOARD, offset, limit, descending=True)
        names = await self._names(players)
        rows = [
            reports.RankedPlayer(rank=offset + row + 1, name=names.get(players[row], ""), **asdict(rating))
            for row, rating in enumerate(await self.ratings_of(players))
            if rating is not None
        ]
        return reports.Leaderboard(total=await self._store.count(ratings.LEADERBOARD), players=rows)

    async def player(self, player: Player, offset: int, limit: int) -> reports.PlayerPage:
        [rating] = await self.ratings_of([player.id])
        return reports.PlayerPage(
            id=player.id,
            name=player.name,
            bot=player.bot,
            rating=rating,
            chart=await self._chart(player.id),
            best_times=await self.best_times(player, 0, _SHOWN),
            rivalries=await self.rivalries(player, 0, _SHOWN),
            total=await self._store.count(records.history_key(player.id)),
            races=await self.history(player, offset, limit),
            stats=await read_stats(Batch(self._store), player.id),
        )

    async def recent_rivals(self, player: str) -> list[str]:
        """The people in their latest races, the latest first, and then those whom they have met most."""
        races = await self._members(records.history_key(player), 0, _SHOWN, descending=True)
        outcomes = await Batch(self._store).get_all([*map(outcome_key, races)], Outcome)
        met = [racer.player for each in outcomes if each for racer in each.contenders if not racer.bot]
        met += await self._members(records.rivals_key(player), 0, _SHOWN, descending=True)
        return [each for each in dict.fromkeys(met) if each != player][:_SHOWN]

    async def best_times(self, player: Player, offset: int, limit: int) -> reports.BestTimes:
        key = records.fastest_key(player.id)
        best = await self._best([(int(deal), player.id) for deal in await self._members(key, offset, limit)])
        return reports.BestTimes(total=await self._store.count(key), best=best)

    async def _best(self, wanted: list[tuple[int, str]]) -> list[reports.BestTime]:
        """For each deal and player."""
        found = await Batch(self._store).get_all(
            [records.wins_key(*each) for each in wanted], list[records.Win]
        )
        names = await self._names({player for _, player in wanted})
        pairs = zip(wanted, found, strict=True)
        rows = [(by, wins[0], min(wins, key=lambda win: win.ended_at)) for (_, by), wins in pairs if wins]
        races = [outcome_key(win.race) for _, *wins in rows for win in wins]
        results = (each.result for each in await Batch(self._store).get_all(races, Outcome) if each)
        unseen = {result.race for result in results if result and result.is_first_sight}
        return [
            reports.BestTime(
                name=names.get(by, ""),
                **asdict(best),
                first_sight=best.race in unseen,
                first_sight_ms=next((win.time_ms for win in (best, first) if win.race in unseen), None),
            )
            for by, best, first in rows
        ]

    async def rivalries(self, player: Player, offset: int, limit: int) -> reports.Rivalries:
        key = records.rivals_key(player.id)
        rivals = await self._members(key, offset, limit, descending=True)
        keys = [records.meetings_key(player.id, rival) for rival in rivals]
        found, names = await Batch(self._store).get_all(keys, records.Meetings), await self._names(rivals)
        rows = []
        for rival, met in zip(rivals, found, strict=True):
            if met is not None:
                wins, losses = met.told_by(player.id, rival)
                rows.append(
                    reports.Rivalry(name=names.get(rival, ""), wins=wins, losses=losses, draws=met.level)
                )
        return reports.Rivalries(total=await self._store.count(key), rivals=rows)

    async def deal(self, deal: int, offset: int, limit: int) -> reports.DealPage:
        key = records.deal_key(deal)
        best = await self._best([(deal, player) for player in await self._members(key, offset, limit)])
        winnable = deal not in UNWINNABLE if deal <= DRAWN_DEALS else None
        return reports.DealPage(deal=deal, winnable=winnable, total=await self._store.count(key), best=best)

    async def ghost_for(self, player: str, rating: int) -> GhostOffer | None:
        """The latest win of someone of about that rating, in a race that `player` was not in."""
        above = await self._store.ranking(ratings.GHOSTS, low=rating, limit=_GHOSTS_TRIED)
        below = await self._store.ranking(
            ratings.GHOSTS, high=rating - 1, descending=True, limit=_GHOSTS_TRIED
        )
        makers, batch = [ranked.member for ranked in above + below], Batch(self._store)
        wins = await batch.get_all([*map(ratings.ghost_key, makers)], records.Win)
        await batch.load(outcome_key(win.race) for win in wins if win)
        fitting = []
        for maker, win in zip(makers, wins, strict=True):
            outcome = None if win is None else await batch.get(outcome_key(win.race), Outcome)
            racers = {each.player for each in outcome.racers} if outcome else ()
            if win and maker in racers and player not in racers:
                fitting.append((maker, win))
        if not fitting:
            return None
        maker, win = secrets.choice(fitting)
        name = (await self._names([maker])).get(maker, "")
        return GhostOffer(ghost=Ghost(win.race, win.seat), name=name, time_ms=win.time_ms)

    async def _members(self, key: str, offset: int, limit: int, *, descending: bool = False) -> list[str]:
        page = await self._store.ranking(key, descending=descending, offset=offset, limit=limit)
        return [ranked.member for ranked in page]

    async def _steps(self, player: str, races: Sequence[str]) -> list[ratings.Step | None]:
        return await Batch(self._store).get_all(
            [ratings.step_key(player, race) for race in races], ratings.Step
        )

    async def _chart(self, player: str) -> list[reports.RatingPoint]:
        races = (await self._members(ratings.chain_key(player), 0, _CHART_POINTS, descending=True))[::-1]
        points = []
        for race, step in zip(races, await self._steps(player, races), strict=True):
            if step is not None:
                after = step.after.rating
                points.append(
                    reports.RatingPoint(
                        race=race, ended_at=step.ended_at, rating=after.rating, uncertainty=after.uncertainty
                    )
                )
        return points

    async def history(self, player: Player, offset: int, limit: int) -> list[reports.PastRace]:
        races = await self._members(records.history_key(player.id), offset, limit, descending=True)
        outcomes = await Batch(self._store).get_all([*map(outcome_key, races)], Outcome)
        return [
            reports.PastRace(
                race=result.race,
                deal=result.deal,
                ended_at=result.ended_at,
                racers=len(result.standings),
                result=replace(racer, name=player.name),
                rating=None if step is None else _change(racer.seat, step),
            )
            for outcome, step in zip(outcomes, await self._steps(player.id, races), strict=True)
            if outcome is not None and (result := outcome.result) is not None
            for racer in outcome.racers
            if racer.player == player.id
        ]


def _change(seat: int, step: ratings.Step) -> RatingChange:
    after = step.after.rating
    return RatingChange(
        seat=seat, before=step.before.rating.rating, after=after.rating, provisional=after.provisional
    )
