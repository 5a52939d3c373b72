"""Ratings, by openskill's Plackett-Luce model: a race is one match of as many teams as racers."""

from collections.abc import Sequence

from msgspec import Struct
from openskill.models import PlackettLuce

from freecell_protocol.ratings import FIRST_RATING, PROVISIONAL_RACES, Rating

# Named here, so that no new default of the library can change what stored results fold to.
_MU, _SIGMA = 25.0, 25.0 / 3
_MODEL = PlackettLuce(mu=_MU, sigma=_SIGMA, beta=_SIGMA / 2, tau=_SIGMA / 100)
_POINTS = 40
"""Rating points for one unit of the model."""


class Skill(Struct, frozen=True, array_like=True):
    mu: float = _MU
    sigma: float = _SIGMA
    races: int = 0

    @property
    def rating(self) -> Rating:
        return Rating(
            rating=FIRST_RATING + round((self.mu - _MU) * _POINTS),
            uncertainty=round(self.sigma * _POINTS),
            races=self.races,
            provisional=self.races < PROVISIONAL_RACES,
        )


def after_race(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """Each racer's skill once they have taken these places, which may be shared."""
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    rated = _MODEL.rate(teams, ranks=[float(place) for place in places])
    return [Skill(new.mu, new.sigma, old.races + 1) for [new], old in zip(rated, skills, strict=True)]
