"""The opening position that people and solvers write above their moves."""

import re
from itertools import chain
from typing import NamedTuple

from .board import Board
from .cards import card_name, parse_card
from .deals import lay_out
from .notation import is_move_word

_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")
_CARD = re.compile(r"(?:[2-9ATJQK]|10)[CDHS]", re.ASCII | re.IGNORECASE)
_LABEL = re.compile(r"\A\W*(?:(?:column|col|stack|row) ?)?[0-8]?:", re.IGNORECASE)
_WORD = re.compile(r'[^\s,;|"\[\]\u200b-\u200f\u2060\ufeff]+')
_LONGEST_LINE = 400
_WITHIN = 40
"""A board begins within this many lines of the start of its game."""
_COLUMN_LENGTHS = [7] * 4 + [6] * 4
_ROW_LENGTHS = [8] * 6 + [4]


class WrittenBoard(NamedTuple):
    start: int
    end: int
    """It takes up `lines[start:end]`."""
    groups: list[list[str]]
    """Its columns, or its rows."""

    def position(self) -> Board:
        """Raises ValueError, with what is wrong, unless it is a whole pack as it is dealt."""
        if strays := [name for name in chain(*self.groups) if not _CARD.fullmatch(name)]:
            raise ValueError(f"the board has {strays[0][:20]!r}, which is not a card")
        groups = [list(map(parse_card, group)) for group in self.groups]
        cards = list(chain(*groups))
        if missing := sorted(set(range(52)) - set(cards)):
            more = " and more" if missing[4:] else ""
            raise ValueError(f"the board lacks {', '.join(map(card_name, missing[:4]))}{more}")
        if len(cards) > 52:
            raise ValueError(f"the board has {card_name(max(cards, key=cards.count))} twice")
        lengths = list(map(len, groups))
        if lengths == _COLUMN_LENGTHS:
            return Board(tuple(map(bytes, groups)) + (b"",) * 8)
        if lengths in (_ROW_LENGTHS, [52]):
            return lay_out(cards)
        raise ValueError(
            "the board is no opening position: write eight lines of 7, 7, 7, 7, 6, 6, 6 and 6 cards"
        )


def find_board(lines: list[str]) -> WrittenBoard | None:
    """The first run of lines that hold cards."""
    start = next((at for at, line in enumerate(lines[:_WITHIN]) if len(_card_names(line)) >= 6), None)
    if start is None:
        return None
    groups: list[list[str]] = []
    end = start
    while end < len(lines) and sum(map(len, groups)) < 52 and (names := _card_names(lines[end])):
        parts = [part for part in map(_card_names, lines[end].split("|")) if part]
        groups += parts if list(map(len, parts)) == _COLUMN_LENGTHS else [names]
        end += 1
    # Many cards, such as 4C and AH, are moves too.
    if sum(not is_move_word(name) for name in chain(*groups)) < 13:
        return None
    return WrittenBoard(start, end, groups)


def _card_names(line: str) -> list[str]:
    """Empty, unless the line is plainly of cards. A slip among them is kept, to be named."""
    if len(line) > _LONGEST_LINE:
        return []
    words = _WORD.findall(_LABEL.sub("", line).translate(_SUITS))
    cards = list(filter(_CARD.fullmatch, words))
    is_plain = len(cards) >= max(5, len(words) - 4) and not all(map(is_move_word, cards))
    return words if cards == words or is_plain else []
