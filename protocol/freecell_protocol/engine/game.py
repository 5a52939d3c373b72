"""One player's game: a deal, the position now, and the way back."""

from typing import Literal, Self, TypeAlias

from msgspec import Struct

from .board import Board, Move, Steps, reverse_steps, step_of, unpack_steps
from .deals import deal
from .rules import IllegalMove, Rules, can_complete, may_make_safe, safe_steps, why_illegal

Action: TypeAlias = Move | Literal["undo", "restart", "complete"]
"""Anything that a player can do to their board."""

_Turns: TypeAlias = "tuple[Steps, _Turns] | None"


class Game(Struct, frozen=True, gc=False):
    """Made by `Game.new`, and immutable: `play` returns the next game, so going back costs nothing."""

    rules: Rules
    start: Board
    board: Board
    _turns: _Turns = None
    """What undo would take back, newest first, as a linked list that games share."""

    @classmethod
    def new(cls, number: int, rules: Rules | None = None) -> Self:
        """The game of deal `number`, before its first move."""
        board = deal(number)
        return cls(rules or Rules(), board, board)

    @property
    def can_undo(self) -> bool:
        return self.rules.undo and self._turns is not None and not self.board.is_won

    def play(self, action: Action) -> "Game":
        """The game after `action`. Raises IllegalMove."""
        return advance(self, action, self.steps_for(action))

    def steps_for(self, action: Action) -> Steps:
        """What `action` would move, automatic moves included. Raises IllegalMove.

        A restart has no steps: it puts back the deal.
        """
        board = self.board
        if board.is_won:
            raise IllegalMove("the game is already won")
        if isinstance(action, tuple):
            if reason := why_illegal(board, action, self.rules.supermove):
                raise IllegalMove(reason)
            step = step_of(board, action)
            # Only before the first move can a safe card have been left where it is.
            if self.rules.autoplay and (self._turns is None or may_make_safe(board, action)):
                return step + safe_steps(board.after(step))
            return step
        if action == "undo":
            if not self.rules.undo:
                raise IllegalMove("undo is off in this room")
            if self._turns is None:
                raise IllegalMove("there is nothing to undo")
            return reverse_steps(self._turns[0])
        if action == "complete":
            if not can_complete(board):
                raise IllegalMove("auto-complete needs every column to descend in rank")
            # The lowest card left is always uncovered and always safe, so this sends every card home.
            return safe_steps(board)
        if action == "restart":
            return b""
        raise IllegalMove("that is not a move, undo, restart or complete")

    def line(self) -> list[Move]:
        """The moves from the deal to this position, with automatic ones and without undone ones."""
        newest_first = []
        turns = self._turns
        while turns is not None:
            steps, turns = turns
            newest_first.append(steps)
        return list(unpack_steps(b"".join(reversed(newest_first))))


def advance(game: Game, action: Action, steps: Steps) -> Game:
    """The game after an action whose steps are known. Nothing is checked."""
    turns: _Turns = steps, game._turns
    if isinstance(action, str):
        if action == "restart":
            return Game(game.rules, game.start, game.start)
        if action == "undo" and game._turns:
            turns = game._turns[1]
    return Game(game.rules, game.start, game.board.after(steps), turns)
