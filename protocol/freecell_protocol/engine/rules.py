"""Which moves are legal, and which cards go home by themselves."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, TypeAlias

from msgspec import Struct

from .board import CELLS, COLUMNS, HOME, Board, Move, Steps
from .cards import RANKS, Card, card_name, is_red, rank, stacks_on, suit

Supermove: TypeAlias = Literal["doubling", "linear"]


class Rules(Struct, frozen=True, kw_only=True, gc=False):
    """The rules on which rooms differ."""

    supermove: Supermove = "doubling"
    autoplay: bool = True
    undo: bool = True


class IllegalMove(ValueError):
    """The rules forbid this. The message is a reason to show to the player."""


def capacity(board: Board, supermove: Supermove = "doubling", *, to_empty_column: bool = False) -> int:
    """How many cards can move as one run."""
    free = board.piles[8:12].count(b"")
    empty = max(0, board.piles[:8].count(b"") - to_empty_column)
    return (1 + free) * (2**empty if supermove == "doubling" else 1 + empty)


def run_length(pile: bytes) -> int:
    """How many cards at the end of `pile` descend in alternating colours."""
    length = min(1, len(pile))
    while length < len(pile) and stacks_on(pile[-length], pile[-length - 1]):
        length += 1
    return length


def place_name(place: int) -> str:
    """`column 3`, `cell b` or `the foundation`."""
    if place in COLUMNS:
        return f"column {place + 1}"
    return f"cell {'abcd'[place - 8]}" if place in CELLS else "the foundation"


def why_illegal(board: Board, move: Move, supermove: Supermove = "doubling") -> str | None:
    """The reason that `move` is illegal, or None if it is legal. Every path to a move ends here."""
    source, target, cards = move
    if not (0 <= source < 16 and 0 <= target <= HOME):
        return "there is no such place"
    if source >= HOME:
        return "a card cannot leave its foundation"
    if source == target:
        return "the card is already there"
    pile = board.piles[source]
    if not pile:
        return f"{place_name(source)} is empty"
    if cards != 1 and (reason := _why_not_a_run(pile, move)):
        return reason
    card = pile[-cards]
    if target == HOME:
        wanted = len(board.piles[HOME + suit(card)]) * 4 + suit(card)
        return None if card == wanted else f"{card_name(card)} cannot go home before {card_name(wanted)}"
    onto = board.piles[target]
    if target >= 8:
        return f"{place_name(target)} already holds {card_name(onto[0])}" if onto else None
    if onto and not stacks_on(card, onto[-1]):
        return f"{card_name(card)} does not fit on {card_name(onto[-1])}, {_what_fits(onto[-1])}"
    if cards > 1 and cards > (most := capacity(board, supermove, to_empty_column=not onto)):
        return f"that run is {cards} cards; you can move {most}"
    return None


def _why_not_a_run(pile: bytes, move: Move) -> str | None:
    if move.cards < 1:
        return "a move takes at least one card"
    if move.cards > len(pile):
        return f"{place_name(move.source)} has only {len(pile)} card{'s' * (len(pile) > 1)}"
    if move.target >= 8:
        return "cards go home one at a time" if move.target == HOME else "a cell holds one card"
    if move.cards > run_length(pile):
        return f"those {move.cards} cards are not a run: a run goes down in alternating colours"
    return None


def _what_fits(card: int) -> str:
    if rank(card) == 1:
        return "which takes nothing"
    name = {"A": "ace", "T": "10", "J": "jack", "Q": "queen"}.get(lower := RANKS[rank(card) - 2], lower)
    return f"which takes a {'black' if is_red(card) else 'red'} {name}"


def legal_moves(board: Board, supermove: Supermove = "doubling") -> Iterator[Move]:
    """Every legal move, pointless ones included."""
    for source in range(HOME):
        for cards in range(1, run_length(board.piles[source]) + 1):
            for target in range(HOME + 1 if cards == 1 else 8):
                if why_illegal(board, move := Move(source, target, cards), supermove) is None:
                    yield move


def is_stuck(board: Board) -> bool:
    """No legal move is left. A position that is not stuck may still be lost."""
    # The supermove rules differ only when a column is empty, and then there is a move under both.
    return not board.is_won and next(legal_moves(board), None) is None


def safe_steps(board: Board) -> Steps:
    """Send home every card that is safe, and those that this makes safe."""
    *piles, clubs, diamonds, hearts, spades = board.piles
    home = [len(clubs), len(diamonds), len(hearts), len(spades)]
    steps, before = b"", -1
    while len(steps) != before:
        before = len(steps)
        for source, pile in enumerate(piles):
            if pile and home[(card := pile[-1]) & 3] == card >> 2 and _is_spare(card, home):
                piles[source] = pile[:-1]
                home[card & 3] += 1
                steps += bytes((source << 4 | HOME + (card & 3), 1))
    return steps


def _is_spare(card: Card, home: list[int]) -> bool:
    """Horne's rule: aces, twos, and cards that no card of the other colour still needs."""
    others = min(home[0], home[3]) if is_red(card) else min(home[1], home[2])
    return rank(card) <= max(2, others + 1)


def may_make_safe(board: Board, move: Move) -> bool:
    """Whether a legal move fills a foundation or uncovers the next card for one. Others make no card safe."""
    source, target, cards = move
    pile = board.piles[source]
    if target == HOME:
        return True
    return len(pile) > cards and len(board.piles[HOME + ((card := pile[~cards]) & 3)]) == card >> 2


def can_complete(board: Board) -> bool:
    """Whether the game plays itself out: no card lies on one of lower rank."""
    return not board.is_won and all(
        rank(below) >= rank(above) for column in board.columns for below, above in pairwise(column)
    )
