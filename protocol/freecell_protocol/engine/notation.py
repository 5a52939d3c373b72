"""Moves as text: source then destination, with columns `1`-`8`, cells `a`-`d` and `h` for home."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, TypeAlias

from .board import COLUMNS, HOME, Board, Move, step_of
from .cards import rank
from .deals import deal
from .rules import run_length

Dialect: TypeAlias = Literal["fc-solve", "catalogue"]

PLACES = "12345678abcdh"
MOVES_PER_LINE = 10

# A count is one hexadecimal digit. No run is longer than 13, so 10 to 13 can only be decimal.
_MOVE = re.compile(r"([1-8a-dh])([1-8a-dh])(?:v(?:([1-9a-d])|(1[0-3])))?", re.ASCII | re.IGNORECASE)
_LONGEST_QUOTE = 20
HOW_TO_WRITE = "write source then destination (1-8, a-d, h), as in 3a, 5h or 83v4"

# Other programs name the card, or spell the move out: `5S to temp`, `AH out`, `12. Move column 3 -> cell a`.
_CARD = r"(?:[2-9atjqk]|10)[cdhs♣♦♥♠]\ufe0f?|(?:the )?\w+ of (?:club|diamond|heart|spade)s"
_PLACE = r"(?:col(?:umn)?|stack|pile|tableau|cascade|(?:free ?)?cell|[cft]) ?\w"
_OTHER_NOTATION = re.compile(
    rf"\W*(?:(?:move |step )?\d+[.):] ?)?(?:move:? )?"
    rf"(?:{_CARD}|{_PLACE}|(?:a|\d+) cards?|[1-8a-d](?= ?[-=>→]))"
    r"(?: (?:to|onto|on|from) \w| (?:out|home)\b| ?(?:[-=]*>|→) ?\w|-[1-8a-dh]\b(?!-))",
    re.IGNORECASE,
)


class NotationError(ValueError):
    """The text is no move at all, as opposed to a move that the rules forbid."""


def is_move_word(word: str) -> bool:
    """Whether `parse_move` can read `word`."""
    return _MOVE.fullmatch(word) is not None


def is_other_notation(line: str) -> bool:
    """Whether `line` starts with a move as some other program writes it."""
    return _OTHER_NOTATION.match(" ".join(line[:200].split())) is not None


def parse_move(word: str, board: Board, dialect: Dialect = "fc-solve") -> Move:
    """The move that `word` means on `board`, whether or not it is legal. Raises NotationError."""
    match = _MOVE.fullmatch(word)
    if match is None:
        shown = word if len(word) <= _LONGEST_QUOTE else word[:_LONGEST_QUOTE] + "..."
        what = "a card, not a move" if re.fullmatch(_CARD, word, re.IGNORECASE) else "not a move"
        raise NotationError(f"{shown!r} is {what}: {HOW_TO_WRITE}")
    source, target = PLACES.index(match[1].lower()), PLACES.index(match[2].lower())
    if match[3] or match[4]:
        return Move(source, target, int(match[3], 16) if match[3] else int(match[4]))
    return Move(source, target, _implied_count(board, source, target, dialect))


def _implied_count(board: Board, source: int, target: int, dialect: Dialect) -> int:
    pile, onto = board.piles[source], board.piles[target]
    if source not in COLUMNS or target not in COLUMNS or not pile:
        return 1
    if not onto:
        return min(run_length(pile), board.cells.count(None) + 1) if dialect == "catalogue" else 1
    # Capacity is left to the rules, so that a run that is too long is refused as just that.
    reaching = rank(onto[-1]) - rank(pile[-1])
    return reaching if 1 <= reaching <= run_length(pile) else 1


def format_move(move: Move, board: Board) -> str:
    """`move`, about to be made on `board`, in the fc-solve dialect."""
    source, target = min(move.source, HOME), min(move.target, HOME)
    word = PLACES[source] + PLACES[target]
    return f"{word}v{move.cards:x}" if move.cards > 1 and not board.piles[target] else word


def format_moves(moves: Sequence[Move], board: Board) -> list[str]:
    """A line of play from `board` as words. `moves` has the automatic moves written out."""
    return list(_as_words(moves, board))


def _as_words(moves: Sequence[Move], board: Board) -> Iterator[str]:
    for move in moves:
        yield format_move(move, board)
        board = board.after(step_of(board, move))


def format_game(deal_number: int, moves: Sequence[Move], title: str = "") -> str:
    """One game of a moves file in the fc-solve dialect, ending in a newline.

    `moves` has the automatic moves written out, as `Game.line` gives them. Line breaks and other
    unprintable characters in `title` become spaces, so a title cannot add moves or games.
    """
    return "".join(game_lines(deal_number, moves, title))


def game_lines(deal_number: int, moves: Sequence[Move], title: str) -> Iterator[str]:
    """As `format_game`, a line at a time."""
    words = _as_words(moves, deal(deal_number))
    printable = "".join(character if character.isprintable() else " " for character in title)
    line = [f"#{deal_number}", *printable.split()]
    while line:
        yield " ".join(line) + "\n"
        line = list(islice(words, MOVES_PER_LINE))
