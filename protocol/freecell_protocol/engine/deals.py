"""The numbered deals of Microsoft FreeCell and FreeCell Pro."""

from collections.abc import Callable, Sequence

from .board import Board
from .cards import Card

MAX_DEAL = 2**33 - 1
DRAWN_DEALS = 1_000_000
"""A drawn deal is one of the first million, because each of those is known to be winnable or not."""
UNWINNABLE = frozenset({11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948})
"""Every deal among the first million that cannot be won."""

_MULTIPLIER, _INCREMENT, _MODULUS = 214013, 2531011, 2**32


def deal(number: int) -> Board:
    """The opening position of deal `number`. Raises ValueError outside 1 to MAX_DEAL."""
    if not 1 <= number <= MAX_DEAL:
        raise ValueError(f"deals are numbered from 1 to {MAX_DEAL}")
    deck = list(range(52))
    dealt = bytearray()
    state = number % _MODULUS
    while deck:
        state = (state * _MULTIPLIER + _INCREMENT) % _MODULUS
        pick = _random_value(number, state >> 16) % len(deck)
        deck[pick], deck[-1] = deck[-1], deck[pick]
        dealt.append(deck.pop())
    return lay_out(dealt)


def lay_out(cards: Sequence[Card]) -> Board:
    """The pack dealt to the columns, row by row."""
    return Board(tuple(bytes(cards[column::8]) for column in range(8)) + (b"",) * 8)


def number_of(board: Board) -> int | None:
    """The lowest deal that opens with `board`, which is a whole pack as it is dealt."""
    picks = _picks(board)
    inverse = pow(_MULTIPLIER, -1, _MODULUS)
    for first_number, added in (0, 0), (_MODULUS, 1):
        numbers = []
        for low_bits in _low_bits([pick - added for pick in picks]):
            for state in range(low_bits, _MODULUS, 2**17):
                number = first_number + (state - _INCREMENT) * inverse % _MODULUS
                if number and _random_value(number, state >> 16) % 52 == picks[0] and deal(number) == board:
                    numbers.append(number)
        if numbers:
            return min(numbers)
    return None


def _picks(board: Board) -> list[int]:
    """Where in the deck each card was when it was dealt."""
    deck, picks = list(range(52)), []
    for index in range(52):
        picks.append(deck.index(board.columns[index % 8][index // 8]))
        deck[picks[-1]] = deck[-1]
        deck.pop()
    return picks


def _low_bits(picks: list[int]) -> list[int]:
    """What the low 17 bits of the generator's first state can be.

    They evolve without the higher bits, and each pick from an even number of cards shows the 17th.
    """
    states: Sequence[int] = range(2**17)
    multiplier, increment = 1, 0
    for index, pick in enumerate(picks):
        if index % 2 == 0:
            states = [each for each in states if ((each * multiplier + increment) >> 16) % 2 == pick % 2]
        multiplier = multiplier * _MULTIPLIER % _MODULUS
        increment = (increment * _MULTIPLIER + _INCREMENT) % _MODULUS
    return list(states)


def _random_value(number: int, top_bits: int) -> int:
    if number < 2**31:
        return top_bits & 0x7FFF
    if number < 2**32:
        return top_bits | 0x8000
    return top_bits + 1


def draw_deal(below: Callable[[int], int]) -> int:
    """A winnable deal. `below(n)` gives a random number from 0 to n - 1."""
    while (number := below(DRAWN_DEALS) + 1) in UNWINNABLE:
        pass
    return number
