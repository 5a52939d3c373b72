"""The numbered deals of Microsoft FreeCell and FreeCell Pro."""

from collections.abc import Callable

from .board import Board

MAX_DEAL = 2**33 - 1
DRAWN_DEALS = 1_000_000
"""A drawn deal is one of the first million, because each of those is known to be winnable or not."""
UNWINNABLE = frozenset({11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948})
"""Every deal among the first million that cannot be won."""


def deal(number: int) -> Board:
    """The opening position of deal `number`. Raises ValueError outside 1 to MAX_DEAL."""
    if not 1 <= number <= MAX_DEAL:
        raise ValueError(f"deals are numbered from 1 to {MAX_DEAL}")
    deck = list(range(52))
    dealt = bytearray()
    state = number & 0xFFFFFFFF
    while deck:
        state = (state * 214013 + 2531011) & 0xFFFFFFFF
        pick = _random_value(number, state >> 16) % len(deck)
        deck[pick], deck[-1] = deck[-1], deck[pick]
        dealt.append(deck.pop())
    return Board(tuple(bytes(dealt[column::8]) for column in range(8)) + (b"",) * 8)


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
