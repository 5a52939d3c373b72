"""One question for the solver, as a worker process answers it.

Two searches from neighbouring positions can differ by twenty moves. So a line that won a moment ago is
tried first, and "moves to go" changes by about as much as the position did.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from freecell_protocol.engine import CELLS, HOME, Board, Card, Game, IllegalMove, Move, Rules, Solution, solve
from freecell_protocol.engine.board import step_of
from freecell_protocol.engine.search import TO_CELL, TO_COLUMN, TO_HOME, Play


class Lead(NamedTuple):
    """An earlier position of the same racer, and moves that win from it."""

    board: Board
    moves: tuple[Move, ...]


class Question(NamedTuple):
    board: Board
    rules: Rules
    budget: int
    lead: Lead | None = None


def examine(question: Question) -> Solution:
    """The same question always gets the same answer."""
    board, rules, budget, lead = question
    adapted = None if lead is None else _adapt(Game(rules, board, board), lead)
    if lead is not None and adapted is not None and len(adapted) < len(lead.moves):
        return Solution("solved", adapted, 0)
    found = solve(board, rules, budget=budget)
    if adapted is not None and (found.outcome != "solved" or len(adapted) <= len(found.moves)):
        return Solution("solved", adapted, found.positions)
    return found


def _adapt(game: Game, lead: Lead) -> tuple[Move, ...] | None:
    """The lead's line from here: as it is, or else after putting back the cards that have moved since."""
    plays = list(_plays(Game(game.rules, lead.board, lead.board), lead.moves))
    back = [
        (card, onto) for card in range(52) if (onto := _under(lead.board, card)) != _under(game.board, card)
    ]
    for attempt in plays, back + plays, back[::-1] + plays:
        if (moves := _follow(game, attempt)) is not None:
            return moves
    return None


def _plays(game: Game, moves: Iterable[Move]) -> Iterator[Play]:
    """The moves by card, so that it does not matter which cell or empty column a racer chose."""
    for move in moves:
        card = game.board.piles[move.source][-move.cards]
        yield card, _under(game.board.after(step_of(game.board, move)), card)
        game = game.play(move)


def _follow(game: Game, plays: Iterable[Play]) -> tuple[Move, ...] | None:
    """The moves that make those of the plays that are still to be made, if they are legal and win."""
    moves = []
    for card, onto in plays:
        board = game.board
        if _under(board, card) in (onto, TO_HOME):
            continue
        if (target := _target(board, onto)) is None:
            return None
        source = _place(board, card)
        moves.append(Move(source, target, len(board.piles[source]) - board.piles[source].index(card)))
        try:
            game = game.play(moves[-1])
        except IllegalMove:
            return None
    return tuple(moves) if game.board.is_won else None


def _place(board: Board, card: Card) -> int:
    return next(place for place, pile in enumerate(board.piles) if card in pile)


def _under(board: Board, card: Card) -> int:
    """The card that it lies on, or the kind of place that it is in."""
    if (place := _place(board, card)) >= CELLS.start:
        return TO_CELL if place in CELLS else TO_HOME
    depth = board.piles[place].index(card)
    return board.piles[place][depth - 1] if depth else TO_COLUMN


def _target(board: Board, onto: int) -> int | None:
    if onto == TO_HOME:
        return HOME
    if onto == TO_CELL:
        return next((cell for cell in CELLS if not board.piles[cell]), None)
    top = b"" if onto == TO_COLUMN else bytes([onto])
    return next((place for place, column in enumerate(board.columns) if column[-1:] == top), None)
