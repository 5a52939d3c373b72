"""Where each card lies in a space of a given size."""

from typing import NamedTuple

from freecell_protocol.engine import COLUMNS, Board

_SPREAD_FROM, _LARGE_FROM = 29, 37
"""The heights from which a covered card shows two rows, and a whole card five."""


class Spot(NamedTuple):
    place: int
    cards: int
    """From this card to the end of its pile."""


class Face(NamedTuple):
    """The rows of a card that show."""

    top: int
    height: int


class BoardLayout:
    """Cells and foundations, a row of column numbers, then the columns.

    48 by 21 holds any board. The cells shrink to one row only when a column needs the space.
    """

    def __init__(self, board: Board, width: int, height: int) -> None:
        large = height >= _LARGE_FROM
        self.card_height = 5 if large else 3
        self.pitch = max(6, min((width - 1) // 8, 12 if large else 10))
        self.card_width = self.pitch - (1 if self.pitch == 6 else 2)
        self.is_tight = max(map(len, board.columns)) > height - self.card_height - 3
        self.top_row = Face(0, 1) if self.is_tight else Face(1, self.card_height)
        """The row of cells and foundations."""
        self.numbers = 1 if self.is_tight else self.card_height + 2
        self._board, self._height = board, height
        self._margin = max(1, (width - 7 * self.pitch - self.card_width) // 2)
        self._step = 2 if height >= _SPREAD_FROM else 1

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

    def spot_at(self, x: int, y: int) -> Spot | None:
        """A gap counts for the nearer pile, and the space under a column for its last card."""
        slot = (x - self._margin + (self.pitch - self.card_width + 1) // 2) // self.pitch
        if slot not in COLUMNS or not 0 <= y < self._height:
            return None
        if y < self.numbers:
            return Spot(8 + slot, 1)
        cards = len(self._board.piles[slot])
        return Spot(slot, max(1, sum(y < face.top + face.height for face in self.faces(cards))))
