"""Folding results into ratings.

A player's rated races form a chain, in the order of the log, and each step holds their skill before and
after. A ruling has its race rated again, which puts each of its racers' next races in line, and so on. So
ratings come to be exactly what they would have been had the result been right at once.
"""

from collections.abc import Collection, Iterator

import msgspec

from ...race.skill import Skill, after_race
from .batch import Batch
from .entries import Outcome, Result

LEADERBOARD = "leaderboard"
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


def keys_read(result: Result) -> Iterator[str]:
    return map(current_key, result.players)


def keys_written(result: Result) -> Iterator[str]:
    yield from (LEADERBOARD, TO_RATE_AGAIN)
    for player in result.players:
        yield from (current_key(player), chain_key(player), step_key(player, result.race))


async def current(batch: Batch, player: str) -> Current:
    return await batch.get(current_key(player), Current) or Current()


async def rate(batch: Batch, outcome: Outcome, unlisted: Collection[str]) -> None:
    """Rate a race, for the first time or again. `unlisted` players stay off the leaderboard."""
    assert outcome.result is not None
    race, position = outcome.result.race, outcome.position
    players = [racer.player for racer in outcome.result.standings if outcome.result.took_part(racer)]
    before = [await _skill_before(batch, player, position) for player in players]
    places = _places(outcome)
    for player, old, new in zip(
        players, before, after_race(before, places) if places else before, strict=True
    ):
        if places:
            batch.put(step_key(player, race), Step(old, new, outcome.result.ended_at))
        else:
            batch.delete(step_key(player, race))
        batch.rank(chain_key(player), race, position if places else None)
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
    batch.rank(LEADERBOARD, player, skill.mu if listed and skill.races else None)


async def _skill_before(batch: Batch, player: str, position: int) -> Skill:
    if (now := await current(batch, player)).position < position:
        return now.skill
    earlier = await batch.store.ranking(chain_key(player), high=position - 1, descending=True, limit=1)
    step = await batch.get(step_key(player, earlier[0].member), Step) if earlier else None
    return Skill() if step is None else step.after
