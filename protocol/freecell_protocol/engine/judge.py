"""Replaying a written game to see whether it wins."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from .board import COLUMNS, Board, Move, step_of
from .deals import deal
from .moves_file import WrittenGame
from .notation import Dialect, NotationError, is_move_word, parse_move
from .rules import Supermove, run_length, safe_steps, why_illegal

_MOST_READINGS = 200


class Judgement(Struct, frozen=True):
    """How a written game ends."""

    outcome: Literal["won", "unfinished", "illegal"]
    played: int
    """How many of its words were legal moves. Any words after a win are not looked at."""
    dialect: Dialect
    reason: str | None = None
    """Why it is not won."""

    @property
    def at(self) -> int | None:
        """Which move is illegal, counting from 1."""
        return self.played + 1 if self.outcome == "illegal" else None


def judge(
    game: WrittenGame, *, dialect: Dialect | Literal["auto"] = "auto", supermove: Supermove = "doubling"
) -> Judgement:
    """Replay `game`. With `auto`, the dialect is the one that wins, or else the one that gets further."""
    verdict = _replay(game, "fc-solve" if dialect == "auto" else dialect, supermove)
    if verdict.outcome == "won" or dialect == "catalogue":
        return verdict
    if game._by_fc_solve:
        return _win_without_counts(game, supermove) or verdict
    if dialect == "auto":
        other = _replay(game, "catalogue", supermove)
        if other.outcome == "won" or other.played > verdict.played:
            return other
    return verdict


def _opening(game: WrittenGame) -> Board:
    return game._board or deal(game.deal)


def _replay(game: WrittenGame, dialect: Dialect, supermove: Supermove) -> Judgement:
    board = _opening(game)
    for played, word in enumerate(game.words):
        try:
            move = parse_move(word, board, dialect)
        except NotationError as error:
            return Judgement("illegal", played, dialect, str(error))
        if reason := why_illegal(board, move, supermove):
            return Judgement("illegal", played, dialect, reason)
        board = board.after(step_of(board, move))
        if dialect == "catalogue":
            board = board.after(safe_steps(board))
        if board.is_won:
            return Judgement("won", played + 1, dialect)
    if game.words:
        reason = f"the moves end with {board.cards_home} of 52 cards home"
    elif game.title and all(map(is_move_word, game.title.split())):
        reason = "there are no moves: the rest of the #N line is a title, so put them on the next line"
    else:
        reason = "there are no moves"
    return Judgement("unfinished", len(game.words), dialect, reason)


def _win_without_counts(game: WrittenGame, supermove: Supermove) -> Judgement | None:
    """`fc-solve -sn` does not say how many cards go to an empty column, so follow every possible count."""
    if any(len(word) != 2 for word in game.words):
        return None
    boards = [_opening(game)]
    for played, word in enumerate(game.words, 1):
        if not boards or not is_move_word(word):
            return None
        following = dict.fromkeys(
            board.after(step_of(board, move))
            for board in boards
            for move in _readings(word, board)
            if why_illegal(board, move, supermove) is None
        )
        boards = list(following)[:_MOST_READINGS]
        if any(board.is_won for board in boards):
            return Judgement("won", played, "fc-solve")
    return None


def _readings(word: str, board: Board) -> Iterator[Move]:
    yield (move := parse_move(word, board))
    if move.target in COLUMNS and not board.piles[move.target]:
        for cards in range(2, run_length(board.piles[move.source]) + 1):
            yield move._replace(cards=cards)
