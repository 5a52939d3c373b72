"""Drawing the formats whose matches are all known at the start. `seeds` is entrants, best first."""

from collections.abc import Sequence
from math import ceil
from typing import TypeVar

from freecell_protocol.tournaments import Stage

from .events import Pairing, Source

T = TypeVar("T")

_LETTERS: dict[Stage, str] = {"winners": "W", "losers": "L", "third": "T", "final": "F", "reset": "F"}
_LETTERS |= {"league": "R", "heat": "H"}
_FROM_THE_END = ("Final", "Semi-final", "Quarter-final")


def draw_round(
    stage: Stage, number: int, title: str, groups: Sequence[Sequence[Source]], tier: int = 0, advance: int = 1
) -> list[Pairing]:
    return [
        Pairing(f"{_LETTERS[stage]}{number}-{index}", title, stage, number, tuple(group), tier, advance)
        for index, group in enumerate(groups, 1)
    ]


def seed_order(size: int) -> list[int]:
    """Seeds from 1, top to bottom of a bracket whose size is a power of two."""
    order = [1]
    while len(order) < size:
        order = [each for seed in order for each in (seed, 2 * len(order) + 1 - seed)]
    return order


def single_elimination(seeds: Sequence[int], *, third_place: bool) -> list[Pairing]:
    rounds = _winners_bracket(seeds, "")
    *earlier, final = (pairing for each in rounds for pairing in each)
    if not third_place or len(rounds) < 2:
        return [*earlier, final]
    return [*earlier, *draw_round("third", 1, "Third place", [_losers(rounds[-2])], final.tier - 1), final]


def double_elimination(seeds: Sequence[int]) -> list[Pairing]:
    first, *later = _winners_bracket(seeds, "Winners' ")
    drawn, survivors, number = list(first), _losers(first), 0

    def losers_round(groups: Sequence[Sequence[Source]]) -> list[Source]:
        nonlocal number
        number += 1
        title = "Losers' final" if number == 2 * len(later) else f"Losers' round {number}"
        drawn.extend(pairings := draw_round("losers", number, title, groups, tier=number + 2))
        return _winners(pairings)

    for turn, winners in enumerate(later):
        survivors = losers_round(_in_pairs(survivors))
        drawn += winners
        survivors = losers_round(list(zip(_drop_order(_losers(winners), turn), survivors, strict=True)))
    champion = _winners((later or [first])[-1])
    [final] = draw_round("final", 1, "Grand final", [champion + survivors], tier=number + 3)
    again = [Source(match=final.id), Source(match=final.id, place=1)]
    return [*drawn, final, *draw_round("reset", 2, "Grand final reset", [again], tier=number + 4)]


def _drop_order(losers: list[Source], turn: int) -> list[Source]:
    """Send losers to the far side of those whom they have played, in a different way each round."""
    half = len(losers) // 2
    swapped = losers[half:] + losers[:half]
    return (losers[::-1], swapped, losers, swapped[::-1])[turn % 4]


def _winners_bracket(seeds: Sequence[int], prefix: str) -> list[list[Pairing]]:
    count = (len(seeds) - 1).bit_length()
    field = [Source(seeds[seed - 1] if seed <= len(seeds) else None) for seed in seed_order(2**count)]
    rounds: list[list[Pairing]] = []
    for number in range(1, count + 1):
        name = _FROM_THE_END[count - number] if count - number < len(_FROM_THE_END) else f"Round {number}"
        title = (prefix + name).capitalize()
        rounds.append(draw_round("winners", number, title, _in_pairs(field), tier=2 * number))
        field = _winners(rounds[-1])
    return rounds


def _in_pairs(sources: Sequence[Source]) -> list[Sequence[Source]]:
    return [sources[i : i + 2] for i in range(0, len(sources), 2)]


def _winners(pairings: Sequence[Pairing]) -> list[Source]:
    return [Source(match=pairing.id) for pairing in pairings]


def _losers(pairings: Sequence[Pairing]) -> list[Source]:
    return [Source(match=pairing.id, place=1) for pairing in pairings]


def round_robin(seeds: Sequence[int]) -> list[Pairing]:
    """The circle method: one stays put while the rest go round. The top two seeds meet last."""
    circle: list[int | None] = [*seeds, *[None] * (len(seeds) % 2)]
    drawn = []
    for number in range(1, len(circle)):
        pairs = [(circle[i], circle[-1 - i]) for i in range(len(circle) // 2)]
        groups = [[Source(one), Source(other)] for one, other in pairs if None not in (one, other)]
        drawn += draw_round("league", number, f"Round {number}", groups)
        circle.insert(1, circle.pop())
    return drawn


def snake(best_first: Sequence[T], count: int) -> list[list[T]]:
    """Dealt into so many groups, forwards and then backwards."""
    groups: list[list[T]] = [[] for _ in range(count)]
    for index, each in enumerate(best_first):
        lap, step = divmod(index, count)
        groups[count - 1 - step if lap % 2 else step].append(each)
    return groups


def heats(seeds: Sequence[int], size: int, advance: int) -> list[Pairing]:
    """Rounds of heats as even in size and strength as can be, until one heat holds all who are left."""
    field = [Source(seed) for seed in seeds]
    drawn, number = [], 1
    while len(field) > size:
        groups = snake(field, ceil(len(field) / size))
        pairings = draw_round("heat", number, f"Round {number}", groups, number, advance)
        field = [
            Source(match=heat.id, place=place)
            for place in range(advance)
            for heat in pairings
            if place < len(heat.sources)
        ]
        drawn += pairings
        number += 1
    return drawn + draw_round("heat", number, "Final", [field], number)
