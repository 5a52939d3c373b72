"""A round robin in groups, and the knockout that it may feed."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.tournaments import MOST_QUALIFIERS, TournamentSettings

from . import brackets
from .events import Pairing

_USUAL_BREAK = 60


def letter(group: int) -> str:
    return chr(ord("A") + group)


def check(settings: TournamentSettings) -> None:
    if settings.groups is None:
        return
    if settings.format not in ("single", "double", "round-robin"):
        raise Refusal(ErrorCode.MALFORMED, "groups are for single or double elimination, or a round robin")
    if not 2 <= settings.groups * settings.advance <= MOST_QUALIFIERS:
        raise Refusal(ErrorCode.MALFORMED, f"from 2 to {MOST_QUALIFIERS} players can go on from the groups")


def stages(settings: TournamentSettings, code: str) -> tuple[TournamentSettings, TournamentSettings]:
    """Those of the group stage, which has this code, and of its knockout."""
    knockout = replace(
        settings,
        name=f"{settings.name[:70]}: knockout",
        open=False,
        size=None,
        groups=None,
        starts_at=None,
        check_in=0,
        qualify_from=f"tournament:{code}",
        qualify_top=(settings.groups or 1) * settings.advance,
        starts_after=_USUAL_BREAK if settings.starts_after is None else settings.starts_after,
    )
    waits = settings.starts_after if settings.qualify_from else None
    return replace(settings, format="round-robin", third_place=False, starts_after=waits), knockout


def draw(seeds: Sequence[int], most: int) -> tuple[tuple[int, ...], ...]:
    """As even in size and strength as can be. With too few players there are fewer, so that none is alone."""
    return tuple(map(tuple, brackets.snake(seeds, max(1, min(most, len(seeds) // 2)))))


def pairings(groups: Sequence[Sequence[int]]) -> list[Pairing]:
    every = [(each, number) for number, group in enumerate(groups) for each in brackets.round_robin(group)]
    every.sort(key=lambda pair: pair[0].round)
    return [
        replace(each, id=f"R{turn}-{index}", title=f"Group {letter(group)}, round {turn}")
        for turn, pairs in groupby(every, key=lambda pair: pair[0].round)
        for index, (each, group) in enumerate(pairs, 1)
    ]
