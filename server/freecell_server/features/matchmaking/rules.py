"""Who of those waiting for a quick race should race whom."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from freecell_protocol.rooms import Strength

_FIRST_REACH, _REACH_A_SECOND = 100, 40
"""How far apart two ratings may be, and how that widens as someone waits."""
_GATHER_MS = 2000
"""How long a group that is not full waits for more."""
_BOTS: dict[Strength, int] = {"easy": 1450, "medium": 1750, "hard": 2050}
"""Each suits the ratings below its number."""


class Waiting(NamedTuple):
    since: int
    player: str
    rating: int
    bot: bool
    blocked: tuple[str, ...] = ()

    def may_race(self, other: "Waiting") -> bool:
        return self.bot == other.bot and other.player not in self.blocked and self.player not in other.blocked


def groups(waiting: Iterable[Waiting], now: int, size: int) -> Iterator[list[Waiting]]:
    """The longest waiting first, each with the nearest ratings in reach. Programs meet only programs."""
    free = dict.fromkeys(sorted(waiting))
    for first in list(free):
        if first not in free:
            continue
        del free[first]
        waited = now - first.since
        reach = _FIRST_REACH + _REACH_A_SECOND * waited / 1000
        gaps = ((abs(other.rating - first.rating), other) for other in free)
        near: list[Waiting] = []
        for _, other in sorted(pair for pair in gaps if pair[0] <= reach):
            if len(near) < size - 1 and all(other.may_race(each) for each in (first, *near)):
                near.append(other)
        if near and (len(near) == size - 1 or waited >= _GATHER_MS):
            for other in near:
                del free[other]
            yield [first, *near]


def bot_for(rating: int) -> Strength:
    return next((strength for strength, below in _BOTS.items() if rating < below), "expert")
