"""Who goes on from an earlier stage, and as which seed."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from freecell_server.features.tournaments.rules.brackets import seed_order

_RESERVES_SHOWN = 3
_NEVER = 99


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
    lines = {seed - 1: line for line, seed in enumerate(seed_order(len(seeds)))}
    seen, equals = Counter[int | None](), dict[int, list[int]]()
    for index, each in enumerate(seeds):
        equals.setdefault(seen[each.group], []).append(index)
        seen[each.group] += 1
    placed: dict[int, Placing] = {}
    for indexes in equals.values():
        rounds = {
            (player, at): min(
                (
                    (lines[at] ^ lines[other]).bit_length()
                    for other in placed
                    if placed[other].group == seeds[player].group
                ),
                default=_NEVER,
            )
            for player in indexes
            for at in indexes
        }
        placed |= {at: seeds[player] for at, player in _latest_meetings(indexes, rounds).items()}
    return [placed[index] for index in range(len(seeds))]


def _latest_meetings(indexes: list[int], rounds: Mapping[tuple[int, int], int]) -> dict[int, int]:
    """By seed, who takes it. `rounds` has when a player would first meet a group mate from that seed.

    As many as can be are seated for the latest round, by moving others on, and then the rest for the next.
    """
    holders: dict[int, int] = {}
    earliest: dict[int, int] = {}

    def seat(player: int, tried: set[int]) -> bool:
        for at in sorted(indexes, key=lambda at: (at in holders, abs(at - player))):
            if at not in tried and rounds[player, at] >= earliest[player]:
                tried.add(at)
                if at not in holders or seat(holders[at], tried):
                    holders[at] = player
                    return True
        return False

    for wanted in sorted(set(rounds.values()), reverse=True):
        for player in (each for each in indexes if each not in holders.values()):
            earliest[player] = wanted
            seat(player, set())
    return holders
