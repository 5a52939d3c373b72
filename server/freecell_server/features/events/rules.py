"""Who goes on from an earlier stage, and as which seed."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from freecell_server.features.tournaments.rules.brackets import seed_order

_RESERVES_SHOWN = 3


class Placing(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """It is stored for good."""

    player: str
    place: int
    """In their group, if they had one."""
    group: int | None = None
    goes_on: int | None = None
    """How many of that group qualify."""
    has_left: bool = False
    """They keep their place, but go on to nothing."""


class Cut(NamedTuple):
    chosen: list[Placing]
    """In seed order."""
    reserves: list[Placing]
    level: list[tuple[Placing, Placing]]
    """The last one in and the first one out, wherever they share a place."""


def make_cut(placings: Sequence[Placing], top: int, unable: Collection[str]) -> Cut:
    """The best `top`, or the best of each group, of those who are able to go on."""
    groups: dict[int | None, list[Placing]] = {}
    for each in placings:
        if each.player not in unable and not each.has_left:
            groups.setdefault(each.group, []).append(each)
    ranks: dict[Placing, int] = {}
    reserves, level = list[Placing](), []
    for name, group in groups.items():
        count = group[0].goes_on or top
        ranks |= {each: rank for rank, each in enumerate(group[:count])}
        reserves += group[count : count + (_RESERVES_SHOWN if name is None else 1)]
        if len(group) > count and group[count - 1].place == group[count].place:
            level.append((group[count - 1], group[count]))
    chosen = sorted((each for each in placings if each in ranks), key=ranks.__getitem__)
    return Cut(chosen if None in groups else kept_apart(chosen), reserves, level)


def kept_apart(seeds: Sequence[Placing]) -> list[Placing]:
    """The same, with equals swapped so that group mates meet in a bracket as late as they can.

    Equals are those with the same rank in their groups. The winners keep their seeds.
    """
    seeds, seen = list(seeds), Counter[int | None]()
    ranks = []
    for each in seeds:
        ranks.append(seen[each.group])
        seen[each.group] += 1
    lines = {seed - 1: line for line, seed in enumerate(seed_order(len(seeds)))}
    mates = {group: {i for i, each in enumerate(seeds) if each.group == group} for group in seen}

    def closeness(at: int, others: set[int]) -> float:
        """To meet a round sooner weighs more than several later meetings."""
        return sum(8.0 ** -(lines[at] ^ lines[other]).bit_length() for other in others)

    swaps = [(a, b) for a, b in combinations(range(len(seeds)), 2) if 0 < ranks[a] == ranks[b]]
    swaps.sort(key=lambda pair: pair[1] - pair[0])
    has_changed = True
    while has_changed:
        has_changed = False
        for a, b in swaps:
            of_a, of_b = mates[seeds[a].group] - {a}, mates[seeds[b].group] - {b}
            if closeness(b, of_a) + closeness(a, of_b) < closeness(a, of_a) + closeness(b, of_b):
                mates[seeds[a].group], mates[seeds[b].group] = of_a | {b}, of_b | {a}
                seeds[a], seeds[b], has_changed = seeds[b], seeds[a], True
    return seeds
