"""Where each card lies in a space of a given size."""

from typing import NamedTuple

from freecell_protocol.engine import COLUMNS, Board

LONGEST_COLUMN = 19
"""A king dealt last on a column of seven, and a queen down to an ace on top of it."""


class Spot(NamedTuple):
    place: int
    cards: int
    """From this card to the end of its pile."""


class Face(NamedTuple):
    """The rows of a card that show."""

    top: int
    height: int


class BoardLayout:
    """Cells and foundations, a row of column numbers, then the columns. It needs 48 by 21."""

    def __init__(self, width: int, height: int) -> None:
        spare = height - LONGEST_COLUMN - 2
        self.card_height = 3 if spare < 16 else 5
        self.pitch = max(6, min((width - 1) // 8, 10 if spare < 16 else 12))
        self.card_width = self.pitch - (1 if self.pitch == 6 else 2)
        self.shelf = Face(1, self.card_height) if spare >= 5 else Face(0, 1 + min(2, max(0, spare)))
        """The row of cells and foundations."""
        self.numbers = self.shelf.top + self.shelf.height + (spare >= 4)
        self._height = height
        self._margin = max(1, (width - 7 * self.pitch - self.card_width) // 2)
        self._step = 2 if spare >= 10 else 1

    def left(self, place: int) -> int:
        return self._margin + place % 8 * self.pitch

    def faces(self, cards: int) -> list[Face]:
        """For a column of this many cards. They close up when they would not fit."""
        top = self.numbers + 1
        room = self._height - top
        step = self._step if (cards - 1) * self._step + 2 <= room else 1
        covered = [Face(top + n * step, step) for n in range(cards - 1)]
        used = len(covered) * step
        return [*covered, Face(top + used, max(1, min(self.card_height, room - used)))]

    def spot_at(self, board: Board, x: int, y: int) -> Spot | None:
        """A gap counts for the nearer pile, and the space under a column for its last card."""
        slot = (x - self._margin + (self.pitch - self.card_width + 1) // 2) // self.pitch
        if slot not in COLUMNS or not 0 <= y < self._height:
            return None
        if y < self.numbers:
            return Spot(8 + slot, 1)
        cards = len(board.piles[slot])
        return Spot(slot, max(1, sum(y < face.top + face.height for face in self.faces(cards))))
