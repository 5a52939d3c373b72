"""Whether a position can be won, and how. The same question always gets the same answer."""

from itertools import cycle
from typing import Literal, TypeAlias

from msgspec import Struct

from .board import HOME, Board, Move, unpack_steps
from .rules import Rules, safe_steps
from .search import TO_CELL, TO_COLUMN, TO_HOME, Play, Search, Weights

Outcome: TypeAlias = Literal["solved", "unsolvable", "unknown"]

DEFAULT_BUDGET = 300_000
"""Positions that a search may see before it answers `unknown`."""

_STANDARD = Rules()
_FIRST_ROUND = 3_000
# A deal that is slow under one set of weights is usually quick under another, so they take turns.
_WEIGHTS = (
    Weights(card=10, blocker=6, burial=4, gap=18, column=10, cell=16, move=12),
    Weights(card=8, blocker=4, burial=2, gap=2, column=4, cell=4, move=4),
    Weights(card=2, blocker=4, burial=0, gap=8, column=16, cell=16, move=2),
)


class Solution(Struct, frozen=True):
    """What the solver found."""

    outcome: Outcome
    """`unsolvable` is a proof; `unknown` means that the budget ran out."""
    moves: tuple[Move, ...]
    """The moves for a player to make, so without the automatic ones if the rules have autoplay."""
    states: int
    """How many different positions the search saw."""


def solve(board: Board, rules: Rules = _STANDARD, budget: int = DEFAULT_BUDGET) -> Solution:
    """Look for a win from `board`, seeing at most `budget` positions."""
    # Autoplay waits for a move, so safe cards may still be out. Sending one home sets off the rest.
    opening = safe_steps(board)
    moves = list(unpack_steps(opening[:2] if rules.autoplay else opening))
    board = board.after(opening)
    if board.is_won:
        return Solution("solved", tuple(moves), 1)

    search = Search(board, rules.supermove)
    turns, limit = cycle(_WEIGHTS), _FIRST_ROUND
    while (plays := search.run(next(turns), min(limit, budget))) is None:
        if search.exhausted:
            return Solution("unsolvable", (), search.states)
        if limit >= budget:
            return Solution("unknown", (), search.states)
        limit += max(_FIRST_ROUND, limit // 4)

    for play in plays:
        moves.append(move := _locate(play, board))
        board = board.after(board.step(move))
        automatic = safe_steps(board)
        board = board.after(automatic)
        if not rules.autoplay:
            moves += unpack_steps(automatic)
    return Solution("solved", tuple(moves), search.states)


def _locate(play: Play, board: Board) -> Move:
    """The move that makes `play` on a real board."""
    card, onto = play
    piles = board.piles
    source = next(place for place, pile in enumerate(piles) if card in pile)
    if onto == TO_HOME:
        target = HOME
    elif onto in (TO_COLUMN, TO_CELL):
        target = piles.index(b"", 8 if onto == TO_CELL else 0)
    else:
        target = next(place for place, pile in enumerate(piles) if onto in pile)
    return Move(source, target, len(piles[source]) - piles[source].index(card))
