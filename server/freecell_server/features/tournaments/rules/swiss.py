"""Pairing a Swiss round. It can take a second for a large field, so the server runs it off the event loop."""

from collections.abc import Iterable
from itertools import combinations, groupby
from random import Random
from typing import NamedTuple, TypeAlias

Pair: TypeAlias = tuple[int, int]

BYE = -1
_NEIGHBOURS = 6
_SMALL_FIELD = 64
_TRIES = 20


class Field(NamedTuple):
    ranked: list[int]
    """Those to pair, best first."""
    points: dict[int, float]
    met: set[frozenset[int]]
    """Pairs who have met. A bye is a meeting with BYE."""
    rounds_after: int


def default_rounds(players: int, wanted: int | None) -> int:
    """No more than can be played without a repeat."""
    return min(wanted or (players - 1).bit_length(), players - 1 + players % 2)


def pair(field: Field) -> list[Pair]:
    """Pairs, top table first and any bye last, with no repeats. Empty if there are none to be had."""
    players = [*field.ranked, *[BYE] * (len(field.ranked) % 2)]
    if len(field.ranked) < 2:
        return []
    costs = _costs(field, players)
    best = None
    if len(players) > _SMALL_FIELD:
        likely = {pair: cost for pair, (cost, distance) in costs.items() if distance <= _NEIGHBOURS}
        best = _matching(players, likely)
    best = best or _matching(players, {pair: cost for pair, (cost, _) in costs.items()})
    if best is None:
        return []
    if _may_run_out(field, players) and not _plan(players, costs.keys() - best, field.rounds_after):
        best = next(iter(_plan(players, costs, field.rounds_after + 1)), best)
    return sorted(best, key=lambda pair: (BYE in pair, players.index(pair[0])))


def _may_run_out(field: Field, players: list[int]) -> bool:
    """While everyone has half the field left to meet, a pairing is sure to exist."""
    most_met = max(sum(frozenset((one, other)) in field.met for other in players) for one in players)
    return field.rounds_after > 0 and most_met + field.rounds_after >= len(players) // 2


def _costs(field: Field, players: list[int]) -> dict[Pair, tuple[int, int]]:
    """For each pair that may meet: its cost, and how far it is from an obvious choice.

    The bye going low matters most, then equal points, then each group's top half meeting its bottom half.
    """
    size = len(players)
    half: dict[int, int] = {}
    for _, group in groupby(field.ranked, field.points.__getitem__):
        members = list(group)
        half |= dict.fromkeys(members, len(members) // 2)
    costs = {}
    for (i, one), (j, other) in combinations(enumerate(players), 2):
        if frozenset((one, other)) in field.met:
            continue
        if other == BYE:
            costs[one, other] = (size - i) * size**4 * 2000, 0
            continue
        gap = round(2 * (field.points[one] - field.points[other]))
        off = j - i if gap else abs(j - i - half[one])
        costs[one, other] = gap**2 * size**3 + off**2, min(off, j - i)
    return costs


def _matching(players: list[int], costs: dict[Pair, int]) -> set[Pair] | None:
    """The cheapest way to pair everyone, if there is one."""
    import networkx  # Slow to load, and only a Swiss needs it.

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((*pair, cost) for pair, cost in costs.items())
    matched = networkx.min_weight_matching(graph)
    if 2 * len(matched) < len(players):
        return None
    return {(one, other) if (one, other) in costs else (other, one) for one, other in matched}


def _plan(players: list[int], allowed: Iterable[Pair], rounds: int) -> list[set[Pair]]:
    """Pairings for this many rounds with no repeats, or none if a few tries find none."""
    pairs = sorted(allowed)
    for attempt in range(_TRIES):
        random = Random(attempt)
        left = {pair: random.randrange(100) for pair in pairs}
        plan: list[set[Pair]] = []
        while len(plan) < rounds and (found := _matching(players, left)):
            plan.append(found)
            left = {pair: cost for pair, cost in left.items() if pair not in found}
        if len(plan) == rounds:
            return plan
    return []
