"""A position, and the moving of cards in it. Whether a move is allowed is for `rules` to say."""

from collections.abc import Iterator
from typing import NamedTuple, Self, TypeAlias

from msgspec import Struct

from .cards import SUITS, Card, card_name, parse_card, rank, suit

COLUMNS = range(8)
CELLS = range(8, 12)
FOUNDATIONS = range(12, 16)
"""One place for each suit, in the order clubs, diamonds, hearts, spades."""
HOME = 12
"""As the target of a move: the foundation of the card's own suit."""


class Move(NamedTuple):
    """Take the last `cards` cards of the place `source` to the place `target`."""

    source: int
    target: int
    cards: int = 1


Steps: TypeAlias = bytes
"""What moved, two bytes a step: `source << 4 | target`, then the number of cards.

A step names the exact foundation, so that it can be run backwards.
"""


def unpack_steps(steps: Steps) -> Iterator[Move]:
    """The steps as moves, with every foundation that is a target written as HOME."""
    for i in range(0, len(steps), 2):
        yield Move(steps[i] >> 4, min(steps[i] & 15, HOME), steps[i + 1])


def reverse_steps(steps: Steps) -> Steps:
    """The steps that put everything back."""
    back = bytearray()
    for i in range(len(steps) - 2, -1, -2):
        back += bytes(((steps[i] & 15) << 4 | steps[i] >> 4, steps[i + 1]))
    return bytes(back)


class Board(Struct, frozen=True, gc=False):
    """Sixteen piles, buried card first: eight columns, four cells and four foundations."""

    piles: tuple[bytes, ...]

    @property
    def columns(self) -> tuple[bytes, ...]:
        return self.piles[:8]

    @property
    def cells(self) -> tuple[Card | None, ...]:
        return tuple(pile[0] if pile else None for pile in self.piles[8:12])

    @property
    def foundations(self) -> tuple[int, ...]:
        """The rank that each suit has reached, or 0."""
        return tuple(map(len, self.piles[12:]))

    @property
    def cards_home(self) -> int:
        piles = self.piles
        return len(piles[12]) + len(piles[13]) + len(piles[14]) + len(piles[15])

    @property
    def is_won(self) -> bool:
        return len(self.piles[12]) == 13 and self.cards_home == 52

    def after(self, steps: Steps) -> "Board":
        """The position once `steps` are made. Nothing is checked."""
        piles = list(self.piles)
        numbers = iter(steps)
        for places in numbers:
            source, cut = places >> 4, -next(numbers)
            pile = piles[source]
            piles[source] = pile[:cut]
            piles[places & 15] += pile[cut:]
        return Board(tuple(piles))

    def __str__(self) -> str:
        """Short text that `Board.parse` reads: foundations / cells / columns, split by `|`."""
        home = " ".join(card_name(pile[-1]) for pile in self.piles[12:] if pile)
        cells = " ".join("-" if card is None else card_name(card) for card in self.cells)
        columns = " | ".join(" ".join(map(card_name, column)) for column in self.columns)
        return " ".join(f"{home or '-'} / {cells} / {columns}".split())

    def __repr__(self) -> str:
        return f"Board.parse({str(self)!r})"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read what `str(board)` writes. Raises ValueError unless each card is there once."""
        parts = text.split("/")
        if len(parts) != 3:
            raise ValueError("a board is written as foundations / cells / columns")
        columns = [bytes(map(parse_card, column.split())) for column in parts[2].split("|")]
        cells = [b"" if word == "-" else bytes([parse_card(word)]) for word in parts[1].split()]
        if len(columns) != len(COLUMNS) or len(cells) != len(CELLS):
            raise ValueError("a board has eight columns and four cells")
        home = [b""] * len(SUITS)
        for top in (parse_card(word) for word in parts[0].split() if word != "-"):
            home[suit(top)] += bytes(range(suit(top), rank(top) * 4, 4))
        piles = (*columns, *cells, *home)
        if sorted(b"".join(piles)) != list(range(52)):
            raise ValueError("a board holds each of the 52 cards once")
        return cls(piles)


def step_of(board: Board, move: Move) -> Steps:
    """The step that carries out `move` on `board`."""
    source, target, cards = move
    if target >= HOME:
        target = HOME + suit(board.piles[source][-1])
    return bytes((source << 4 | target, cards))
