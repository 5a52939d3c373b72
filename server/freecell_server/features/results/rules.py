"""Ratings, by openskill's Plackett-Luce model: a race is one match of as many teams as racers."""

import zlib
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace
from openskill.models import PlackettLuce

from freecell_protocol.ratings import FIRST_RATING, PROVISIONAL_RACES, Rating

# Named here, so that no new default of the library can change what stored results fold to.
_MU, _SIGMA = 25.0, 25.0 / 3
_MODEL = PlackettLuce(mu=_MU, sigma=_SIGMA, beta=_SIGMA / 2, tau=_SIGMA / 100)
_POINTS = 40
"""Rating points for one unit of the model."""
_REACH_A_RACE, _MOST_REACH = 25, 400
"""How far above a rival a win over them can take you on the leaderboard, by their experience."""


class Skill(Struct, frozen=True, array_like=True, omit_defaults=True):
    mu: float = _MU
    sigma: float = _SIGMA
    races: int = 0
    held_back: int = 0
    repeats: int = 0
    """The races that gave no experience: their first, and each with the same best rival as their last."""
    last_rival: int = 0
    """A checksum of the id of the best placed other player in their last race."""

    @property
    def counted(self) -> int:
        """The rating as far as the leaderboard counts it."""
        return self.rating.rating - self.held_back

    @property
    def standing(self) -> float:
        """What orders the leaderboard: `counted`, and then the rating."""
        if not self.held_back:
            return self.mu
        return _MU + (self.counted - FIRST_RATING + self.held_back / 100_000) / _POINTS

    @property
    def rating(self) -> Rating:
        return Rating(
            rating=FIRST_RATING + round((self.mu - _MU) * _POINTS),
            uncertainty=round(self.sigma * _POINTS),
            races=self.races,
            provisional=self.races < PROVISIONAL_RACES,
            held_back=self.held_back,
        )


def after_race(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """Each racer's skill once they have taken these places, which may be shared."""
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    rated = _MODEL.rate(teams, ranks=[float(place) for place in places])
    return [
        replace(old, mu=new.mu, sigma=new.sigma, races=old.races + 1)
        for [new], old in zip(rated, skills, strict=True)
    ]


def hold_back(
    players: Sequence[str], places: Sequence[int], before: Sequence[Skill], after: Sequence[Skill]
) -> list[Skill]:
    """`after`, with the points that the leaderboard does not count, so that throwaway names lift nobody.

    A loss counts in full. A gain counts as far as the reach of those who were not ahead, and counts twice
    while points are held back, so that an honest player's are soon released.
    """
    first, second, *_ = (player for _, player in sorted(zip(places, players, strict=True)))
    best_rivals = [zlib.crc32((second if each == first else first).encode()) for each in players]
    after = [
        replace(new, repeats=old.repeats + (not old.races or rival == old.last_rival), last_rival=rival)
        for old, new, rival in zip(before, after, best_rivals, strict=True)
    ]
    reaches = [
        max(FIRST_RATING, old.counted) + min(_MOST_REACH, _REACH_A_RACE * (new.races - new.repeats))
        for old, new in zip(before, after, strict=True)
    ]
    held = []
    for own, (old, new) in enumerate(zip(before, after, strict=True)):
        gain = new.rating.rating - old.rating.rating
        passed = (reaches[each] for each, place in enumerate(places) if each != own and place >= places[own])
        reach = max(old.counted, max(passed, default=FIRST_RATING))
        counted = old.counted + gain if gain <= 0 else min(old.counted + 2 * gain, reach)
        held.append(replace(new, held_back=max(0, new.rating.rating - counted)))
    return held
