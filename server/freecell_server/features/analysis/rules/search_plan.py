"""Which of a racer's positions the solver should look at next."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from .history import RacerHistory
from .positions import ROOT, Positions

QUICK, DEEP = 15_000, 150_000
"""Budgets, in positions: a fraction of a second, and enough to prove that deal 11982 cannot be won."""
_FAILURES = 2
"""With one budget, in looking for one losing move."""


class Search(NamedTuple):
    urgency: int
    """Lower goes first, among all of a race's racers."""
    position: int
    budget: int


def for_spectators(history: RacerHistory) -> Search | None:
    """The newest position, then the move that lost it if it is lost. Deep searches come last."""
    here = history.visited[-1]
    for urgency, budget in ((0, QUICK), (2, DEEP)):
        if (index := _next_on_line(history.positions, here, budget)) is not None:
            return Search(urgency + (index != here), index, budget)
    return None


def for_review(history: RacerHistory) -> Iterator[Search | None]:
    """Everything about the actions so far, losing moves first. Answer each search before taking the next.

    None says that a position needed no search, so that the caller can pause.
    """
    positions = history.positions
    count = len(positions)
    parents = {positions[index].parent for index in range(1, count)}
    # Every position is on the way to one of these, so their lines hold every losing move.
    ends = [index for index in reversed(range(count)) if index not in parents]
    for urgency, budget in enumerate((QUICK, DEEP)):
        for end in ends:
            while (index := _next_on_line(positions, end, budget)) is not None:
                yield Search(urgency, index, budget)
            yield None
        # A line that is known only from the racer's own later moves may wander.
        for stay in list(history.stays()):
            if not positions[before := positions[stay.position].parent].tried:
                yield Search(urgency, before, QUICK)
    for index in range(count):
        if index != ROOT:
            positions.inherit(index)
        yield Search(2, index, QUICK) if _is_open(positions, index, QUICK) else None


def _is_open(positions: Positions, index: int, budget: int) -> bool:
    """Whether a search could tell more. A known win gets one quick look, for a shorter line."""
    position = positions[index]
    if position.dead_from is not None or position.to_go == 0:
        return False
    return position.tried < (budget if position.to_go is None else QUICK)


def _next_on_line(positions: Positions, end: int, budget: int) -> int | None:
    """The end of a line of play; and if that is a dead end, the middle of where it may have begun."""
    if (first := positions[end].dead_from) is None:
        return end if _is_open(positions, end, budget) else None
    gap = list(takewhile(lambda index: not positions[index].is_decided, positions.ancestors(first)))
    untried = [index for index in gap if positions[index].tried < budget]
    return untried[len(untried) // 2] if untried and len(gap) - len(untried) < _FAILURES else None
