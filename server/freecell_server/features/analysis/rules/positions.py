"""The positions that one racer has been in, as a tree, and what is proved of each.

A move leads to a child, undo to the parent and restart to the root. A dead end passes down the tree and a
win passes up it, so the solver is asked about few of them.
"""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct

from freecell_protocol.engine import HOME, Board, Game, Move, Solution, Steps, unpack_steps

from .examine import Lead, Question

ROOT = 0

_LEAD_WITHIN = 8
_LONGEST_LEAD = 200

_Line: TypeAlias = "tuple[Move, _Line] | None"


class Position(Struct, gc=False):
    parent: int
    steps: Steps
    """What moved, to get here from the parent."""
    cards_home: int
    dead_from: int | None = None
    """In a dead end, the first position on the way here that is proved to be one."""
    to_go: int | None = None
    line: _Line = None
    """The shortest winning line known, `to_go` long, as a linked list that positions share."""
    tried: int = 0
    """The largest budget that it has been examined with."""
    board: Board | None = None
    """Kept only once it has been needed."""

    @property
    def is_decided(self) -> bool:
        return self.to_go is not None or self.dead_from is not None


class Positions:
    """They are numbered as first reached, so a parent comes before its children."""

    def __init__(self, opening: Game) -> None:
        self.rules = opening.rules
        self._all = [Position(ROOT, b"", 0, board=opening.board)]
        self._children: dict[tuple[int, Steps], int] = {}

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, index: int) -> Position:
        return self._all[index]

    def child(self, index: int, steps: Steps) -> int:
        """The position that a move leads to."""
        child = self._children.setdefault((index, steps), len(self._all))
        if child == len(self._all):
            parent = self._all[index]
            home = parent.cards_home + sum(places & 15 >= HOME for places in steps[::2])
            self._all.append(Position(index, steps, home, parent.dead_from))
            if home == 52:
                self._won(child, None, 0)
            self.inherit(child)
        return child

    def inherit(self, index: int) -> None:
        """A position on the line that its parent was found to have needs no search of its own."""
        position = self._all[index]
        parent = self._all[position.parent]
        if not parent.tried or parent.line is None or parent.to_go is None:
            return
        if self.moves_to(index) == [parent.line[0]]:
            position.tried = max(position.tried, parent.tried)
            self._won(index, parent.line[1], parent.to_go - 1)

    def ancestors(self, index: int) -> Iterator[int]:
        """Nearest first."""
        while index != ROOT:
            yield (index := self._all[index].parent)

    def moves_to(self, index: int) -> list[Move]:
        """What a player does to get here from the parent: one move, unless this is an auto-complete."""
        steps = self._all[index].steps
        return list(unpack_steps(steps[:2] if self.rules.autoplay else steps))

    def board(self, index: int) -> Board:
        wanted = position = self._all[index]
        way = []
        while position.board is None:
            way.append(position.steps)
            position = self._all[position.parent]
        wanted.board = position.board.after(b"".join(reversed(way)))
        return wanted.board

    def winning_line(self, index: int) -> list[Move]:
        moves, line = [], self._all[index].line
        while line is not None:
            move, line = line
            moves.append(move)
        return moves

    def question(self, index: int, budget: int) -> Question:
        lead = None
        for _, earlier in zip(range(_LEAD_WITHIN), self.ancestors(index), strict=False):
            position = self._all[earlier]
            if position.tried and position.to_go is not None and position.to_go <= _LONGEST_LEAD:
                lead = Lead(self.board(earlier), tuple(self.winning_line(earlier)))
                break
        return Question(self.board(index), self.rules, budget, lead)

    def learn(self, index: int, budget: int, found: Solution) -> None:
        position = self._all[index]
        position.tried = max(position.tried, budget)
        if found.outcome == "solved":
            line: _Line = None
            for move in reversed(found.moves):
                line = move, line
            self._won(index, line, len(found.moves))
        elif found.outcome == "unsolvable" and position.dead_from is None:
            position.dead_from = index
            for later in self._all[index + 1 :]:
                if self._all[later.parent].dead_from == index:
                    later.dead_from = index

    def _won(self, index: int, line: _Line, to_go: int) -> None:
        """Keep a winning line if it is the shortest, and offer it to the positions that led here."""
        while (position := self._all[index]).to_go is None or to_go < position.to_go:
            position.line, position.to_go = line, to_go
            if index == ROOT:
                return
            for move in reversed(self.moves_to(index)):
                line, to_go = (move, line), to_go + 1
            index = position.parent
