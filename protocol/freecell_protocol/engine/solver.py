"""Whether a position can be won, and how. The same question always gets the same answer."""

from itertools import cycle
from typing import Literal, TypeAlias

from msgspec import Struct

from .board import HOME, Board, Move, step_of, unpack_steps
from .rules import Rules, Supermove, safe_steps
from .search import TO_CELL, TO_COLUMN, TO_HOME, Play, Search, Weights

Outcome: TypeAlias = Literal["solved", "unsolvable", "unknown"]

DEFAULT_BUDGET = 300_000
"""Positions that the solver may see before it answers `unknown`."""

_STANDARD = Rules()
_FIRST_TURN = 3_000
_BALANCED = Weights(card=10, blocker=6, burial=4, gap=18, column=10, cell=16, move=12)
_BROAD = _BALANCED._replace(move=30)
_DIGGING = Weights(card=2, blocker=10, burial=0, gap=0, column=4, cell=4, move=4)
_ROOMY = Weights(card=2, blocker=4, burial=0, gap=8, column=16, cell=16, move=2)


class Solution(Struct, frozen=True):
    """What the solver found."""

    outcome: Outcome
    """`unsolvable` is a proof; `unknown` means that the budget ran out."""
    moves: tuple[Move, ...]
    """The moves for a player to make, so without the automatic ones if the rules have autoplay."""
    positions: int
    """How many it saw, out of the budget."""


def solve(board: Board, rules: Rules = _STANDARD, *, budget: int = DEFAULT_BUDGET) -> Solution:
    """Look for a win from `board`, seeing at most `budget` positions."""
    # Autoplay waits for a move, so safe cards may still be out. Sending one home sets off the rest.
    opening = safe_steps(board)
    moves = list(unpack_steps(opening[:2] if rules.autoplay else opening))
    board = board.after(opening)
    if board.is_won:
        return Solution("solved", tuple(moves), 1)

    outcome, plays, positions = _search(board, rules.supermove, budget)
    if outcome != "solved":
        return Solution(outcome, (), positions)

    for play in plays:
        moves.append(move := _locate(play, board))
        board = board.after(step_of(board, move))
        automatic = safe_steps(board)
        board = board.after(automatic)
        if not rules.autoplay:
            moves += unpack_steps(automatic)
    return Solution("solved", tuple(moves), positions)


def _search(board: Board, supermove: Supermove, budget: int) -> tuple[Outcome, list[Play], int]:
    """One long search, which can prove a loss, takes turns with short ones that start afresh.

    A search can sink into a vast lost region that another, with other weights, never enters.
    """
    long_search = Search(board, supermove)
    long_weights, short_weights = cycle((_BALANCED, _BROAD, _DIGGING)), cycle((_DIGGING, _ROOMY, _BROAD))
    positions, allowance = long_search.positions, _FIRST_TURN
    while positions < budget:
        for search, weights in (long_search, long_weights), (Search(board, supermove), short_weights):
            before = search.positions
            plays = search.run(next(weights), before + min(allowance, budget - positions))
            positions += search.positions - before
            if plays is not None:
                return "solved", plays, positions
            if search.exhausted:
                return "unsolvable", [], positions
        allowance += allowance // 4
    return "unknown", [], positions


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
