"""Cards are the numbers 0 to 51, in the order AC AD AH AS 2C ... KS."""

from typing import TypeAlias

Card: TypeAlias = int

RANKS = "A23456789TJQK"
SUITS = "CDHS"


def rank(card: Card) -> int:
    """1 for an ace to 13 for a king."""
    return (card >> 2) + 1


def suit(card: Card) -> int:
    """0 clubs, 1 diamonds, 2 hearts, 3 spades."""
    return card & 3


def is_red(card: Card) -> bool:
    return (card & 3) in (1, 2)


def stacks_on(card: Card, below: Card) -> bool:
    """Whether `card` may lie on `below` in a column: one rank lower, and the other colour."""
    return (card >> 2) + 1 == below >> 2 and (card ^ below) & 3 in (1, 2)


def card_name(card: Card) -> str:
    """The card as two characters, such as `TD`."""
    return RANKS[card >> 2] + SUITS[card & 3]


def parse_card(name: str) -> Card:
    """Read `TD`, `td` or `10D`. Raises ValueError for anything else."""
    text = name.upper().replace("10", "T")
    if len(text) != 2 or text[0] not in RANKS or text[1] not in SUITS:
        raise ValueError(f"{name!r} is not a card")
    return RANKS.index(text[0]) * 4 + SUITS.index(text[1])
