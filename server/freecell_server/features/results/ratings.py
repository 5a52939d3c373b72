"""Folding results into ratings.

A player's rated races form a chain, in the order of the log, and each step holds their skill before and
after. A ruling has its race rated again, which puts each of its racers' next races in line, and so on. So
ratings come to be exactly what they would have been had the result been right at once.
"""

from collections.abc import Collection, Iterable, Iterator

import msgspec

from .batch import Batch
from .entries import LogEntry, Outcome, Result, outcome_key, topic
from .folds import Fold
from .records import win_of
from .rules import Skill, after_race, hold_back

LEADERBOARD = "leaderboard"
GHOSTS = "ghosts"
"""The players who have a win to offer as a ghost, by their rating at the time."""
TO_RATE_AGAIN = "rate-again"
"""Races, by their position in the log."""


class Step(msgspec.Struct, frozen=True, array_like=True):
    before: Skill
    after: Skill
    ended_at: int


class Current(msgspec.Struct, frozen=True, array_like=True):
    skill: Skill = Skill()
    position: int = 0
    """No race in the player's chain is later in the log than this."""


def current_key(player: str) -> str:
    return f"rating:{player}"


def chain_key(player: str) -> str:
    return f"rated:{player}"


def step_key(player: str, race: str) -> str:
    return f"rated:{player}:{race}"


def ghost_key(player: str) -> str:
    return f"ghost:{player}"


class RatingsFold(Fold):
    """It also offers wins as ghosts, since those go by their makers' ratings."""

    name = "ratings"
    backlog = TO_RATE_AGAIN

    def keys_read(self, result: Result) -> Iterable[str]:
        return map(current_key, result.players)

    def keys_written(self, result: Result) -> Iterator[str]:
        yield from (LEADERBOARD, TO_RATE_AGAIN, GHOSTS)
        for player in result.players:
            yield from (
                current_key(player),
                chain_key(player),
                step_key(player, result.race),
                ghost_key(player),
            )

    async def apply(self, batch: Batch, position: int, entry: LogEntry) -> None:
        outcome = await batch.get(outcome_key(entry.race), Outcome)
        if outcome is None or outcome.result is None or outcome.position > position:
            return  # A ruling can come before its result.
        if isinstance(entry, Result):
            await self.apply_backlog(batch, entry.race)
            await _offer_ghosts(batch, outcome, (await batch.unwelcome(entry.players))[1])
        elif outcome.result.unrated is None:
            batch.rank(TO_RATE_AGAIN, entry.race, outcome.position)
        else:
            batch.wakes.append(topic(entry.race))

    async def apply_backlog(self, batch: Batch, member: str) -> None:
        outcome = await batch.get(outcome_key(member), Outcome)
        if outcome and outcome.result and outcome.result.unrated is None:
            await _rate(batch, outcome, (await batch.unwelcome(outcome.result.players))[1])
            batch.wakes.append(topic(member))


async def _offer_ghosts(batch: Batch, outcome: Outcome, unwelcome: Collection[str]) -> None:
    """A chosen deal may have been practised, so only wins of a drawn one are offered."""
    if (result := outcome.result) is None or result.settings.deal is not None:
        return
    for racer in (racer for racer in outcome.racers if racer.player not in unwelcome):
        if (win := win_of(result, racer)) is not None:
            batch.put(ghost_key(racer.player), win)
            batch.rank(GHOSTS, racer.player, (await current(batch, racer.player)).skill.rating.rating)


async def current(batch: Batch, player: str) -> Current:
    return await batch.get(current_key(player), Current) or Current()


async def _rate(batch: Batch, outcome: Outcome, unlisted: Collection[str]) -> None:
    """Rate a race, for the first time or again. `unlisted` players stay off the leaderboard."""
    assert outcome.result is not None
    race, position = outcome.result.race, outcome.position
    players = [racer.player for racer in outcome.result.standings if outcome.result.took_part(racer)]
    before = [await _skill_before(batch, player, position) for player in players]
    rivals = [racer.player for racer in outcome.contenders] if len(outcome.contenders) > 1 else []
    after = dict(zip(players, before, strict=True))
    if rivals:
        skills, places = [after[player] for player in rivals], _places(outcome)
        rated = after_race(skills, places)
        if outcome.result.edition > 1:
            rated = hold_back(rivals, places, skills, rated)
        after |= zip(rivals, rated, strict=True)
    for (player, new), old in zip(after.items(), before, strict=True):
        if player in rivals:
            batch.put(step_key(player, race), Step(old, new, outcome.result.ended_at))
        else:
            batch.delete(step_key(player, race))
        batch.rank(chain_key(player), race, position if player in rivals else None)
        if (await current(batch, player)).position > position and (
            later := await batch.store.ranking(chain_key(player), low=position + 1, limit=1)
        ):
            batch.rank(TO_RATE_AGAIN, *later[0])
        else:
            batch.put(current_key(player), Current(new, position))
            await relist(batch, player, listed=player not in unlisted)


def _places(outcome: Outcome) -> list[int]:
    racers = outcome.contenders
    if outcome.result is None or outcome.result.edition > 1 or outcome.overruled is not None:
        return [racer.place or 0 for racer in racers]
    # Edition 1 placed forfeits by their cards home, and rated them level.
    forfeits = [racer for racer in racers if racer.status == "forfeited"]
    return [(forfeits[0] if racer in forfeits else racer).place or 0 for racer in racers]


async def relist(batch: Batch, player: str, *, listed: bool) -> None:
    skill = (await current(batch, player)).skill
    batch.rank(LEADERBOARD, player, skill.standing if listed and skill.races else None)


async def _skill_before(batch: Batch, player: str, position: int) -> Skill:
    if (now := await current(batch, player)).position < position:
        return now.skill
    earlier = await batch.store.ranking(chain_key(player), high=position - 1, descending=True, limit=1)
    step = await batch.get(step_key(player, earlier[0].member), Step) if earlier else None
    return Skill() if step is None else step.after
