"""Reading a moves file: a line with `#N` opens a game, and its moves follow."""

import io
import re
import sys
from array import array
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from msgspec import Struct

from . import deals, fc_solve_output
from .board import Board
from .deals import MAX_DEAL
from .notation import HOW_TO_WRITE, is_move_word, is_other_notation
from .written_board import find_board

MOST_GAMES = 200_000
"""More wins than fit in 16 MiB."""
NO_DEAL = 0

_LONGEST_GAME = 1_000_000
_SAMPLE = 30
_HEADING = re.compile(r"#([ \t]*)(-?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+))")
# Quotes and semicolons are what a spreadsheet adds; the rest are invisible and come from pasting.
_WORD = re.compile(r'[^\s,;"\u200b-\u200f\u2060\ufeff]+')


class MovesFileError(ValueError):
    """The text is not a moves file. The message says why, and on which line if there is one."""


class WrittenGame(Struct, frozen=True):
    """One game as its file has it. The words need not be moves."""

    deal: int
    """0 if the file gives a board that is no numbered deal."""
    words: tuple[str, ...]
    title: str = ""
    _by_fc_solve: bool = False
    """It is fc-solve's own output."""
    _board: Board | None = None
    """The opening position, if the file has it."""


class _Section(NamedTuple):
    """A heading and the lines below it, or what stands above the first heading."""

    line_number: int
    digits: str
    title: str
    certain: bool
    """False for a heading such as `Club night #3`, which is only a title unless moves follow."""
    lines: list[str]
    """Without comments and blank lines."""
    line_numbers: "array[int]"

    def add(self, line_number: int, line: str) -> None:
        if _WORD.search(line):
            if len(self.lines) == _LONGEST_GAME:
                raise MovesFileError(f"line {line_number}: a game has at most {_LONGEST_GAME:,} lines")
            self.lines.append(sys.intern(line))
            self.line_numbers.append(line_number)


class _Opening(NamedTuple):
    """A board that is written out above a game's moves."""

    board: Board
    line_number: int


def read_games(text: str, deal: int | None = None) -> list[WrittenGame]:
    """The games in `text`. Raises MovesFileError.

    Moves with no `#N` above them belong to `deal`, or to the board that is written above them.
    """
    top, *sections = _split(text)
    opening, top = _take_board(top)
    top_has_moves = _has_moves(top.lines)
    # A board with no moves of its own belongs to the heading below it.
    spare = None if top_has_moves else opening
    games = []
    for section in sections:
        own, section = _take_board(section)
        if section.certain or own or _has_moves(section.lines):
            games.append(_game(_deal_of(section), own or spare, section, below_title=own is not None))
            spare = None
    # Above a heading, only a line of nothing but moves is too much to pass over as a title.
    if any(map(_is_all_moves, top.lines)) if games else top_has_moves or opening:
        games.insert(0, _game(deal, opening, top, below_title=True))
    if not games:
        raise MovesFileError("there is no game in it: a line with #N opens a game, and its moves follow")
    return games


def _split(text: str) -> Iterator[_Section]:
    """What stands above the first heading, then each heading with the lines below it."""
    section, headings = _Section(0, "", "", False, [], array("L")), 0
    lines = chain.from_iterable(map(str.splitlines, io.StringIO(text)))  # Never all in memory at once.
    for line_number, line in enumerate(lines, 1):
        if not line:
            continue
        before = line.partition("#")[0]
        heading = _HEADING.search(line)
        after_moves = heading is not None and _is_all_moves(before)
        if heading is None or (after_moves and heading[1]):
            section.add(line_number, before)  # Any other `#` starts a comment.
            continue
        if after_moves:  # Two files were joined, and the first did not end its last line.
            section.add(line_number, before)
        if (headings := headings + 1) > MOST_GAMES:
            raise MovesFileError(f"line {line_number}: a file has at most {MOST_GAMES:,} games; split it")
        yield section
        certain = not heading[1] and (after_moves or not _WORD.search(line, 0, heading.start()))
        title = line[heading.end() :].strip(' \t,;"')
        section = _Section(line_number, heading[2].replace(",", ""), title, certain, [], array("L"))
    yield section


def _deal_of(section: _Section) -> int:
    if len(section.digits) > 20 or not 1 <= int(section.digits) <= MAX_DEAL:
        raise MovesFileError(f"line {section.line_number}: deals are numbered from 1 to {MAX_DEAL}")
    return int(section.digits)


def _take_board(section: _Section) -> tuple[_Opening | None, _Section]:
    """The board that the section opens with, if any, and what follows it."""
    written = find_board(section.lines)
    above = section.lines[: written.start] if written else []
    if written is None or any(map(_is_all_moves, above)) or any(map(fc_solve_output.is_search_trace, above)):
        return None, section
    line_number = section.line_numbers[written.start]
    try:
        opening = _Opening(written.position(), line_number)
    except ValueError as error:
        raise MovesFileError(f"line {line_number}: {error}") from None
    if fc_solve_output.shows_positions(section.lines[written.end :]):
        return opening, section  # Telling its moves from its boards takes the whole of it.
    rest = slice(written.end, None)
    return opening, section._replace(lines=section.lines[rest], line_numbers=section.line_numbers[rest])


def _game(deal: int | None, opening: _Opening | None, section: _Section, *, below_title: bool) -> WrittenGame:
    lines = section.lines
    by_fc_solve = fc_solve_output.is_solver_output(lines)
    if by_fc_solve:
        positions = fc_solve_output.shows_positions(lines)
        lines = fc_solve_output.move_lines(lines)
        if positions and not lines:
            raise MovesFileError("fc-solve printed positions but no moves: run it again with -m -snx")
    else:
        _check_notation(section)
    if below_title:
        lines = list(dropwhile(lambda line: not _is_mostly_moves(line), lines))
    # Few words differ, so sharing them makes a large file take little memory.
    words = tuple(sys.intern(word[0]) for word in islice(_WORD.finditer(" ".join(lines)), _LONGEST_GAME + 1))
    if len(words) > _LONGEST_GAME:
        raise MovesFileError(f"line {section.line_numbers[0]}: a game has at most {_LONGEST_GAME:,} moves")
    return WrittenGame(_number(deal, opening), words, section.title, by_fc_solve, opening and opening.board)


def _number(named: int | None, opening: _Opening | None) -> int:
    """The game's deal, on which its heading and its board have to agree."""
    if opening is None:
        if named is None:
            raise MovesFileError("these moves have no deal: put a line #N above them, or give --deal N")
        return named
    if named is not None and deals.deal(named) == opening.board:
        return named
    found = deals.number_of(opening.board)
    if named is not None:
        actual = f"deal {found}" if found else "no numbered deal"
        raise MovesFileError(f"line {opening.line_number}: the board is not deal {named}; it is {actual}")
    return found or NO_DEAL


def _check_notation(section: _Section) -> None:
    """A remark among the moves can read like another notation, so most of the first lines have to."""
    lines = section.lines[:_SAMPLE]
    others = [at for at, line in enumerate(lines) if is_other_notation(line)]
    if len(others) > sum(_is_mostly_moves(line) and not is_other_notation(line) for line in lines):
        shown = " ".join(lines[others[0]][:40].split())
        raise MovesFileError(
            f"line {section.line_numbers[others[0]]}: {shown!r} is another solver's notation; {HOW_TO_WRITE}"
        )


def _has_moves(lines: list[str]) -> bool:
    """In any notation."""
    is_other = sum(map(is_other_notation, lines[:_SAMPLE])) > 1
    return any(map(_is_mostly_moves, lines)) or is_other or fc_solve_output.is_solver_output(lines)


def _is_all_moves(line: str) -> bool:
    return bool(_WORD.search(line)) and all(is_move_word(word[0]) for word in _WORD.finditer(line))


def _is_mostly_moves(line: str) -> bool:
    """Tells moves with a slip in them (`5a 5x`) from a title with a number in it (`Game 24`)."""
    words = [word[0] for word in islice(_WORD.finditer(line), 1000)]
    if not words:
        return False
    likely = [is_move_word(word) or (len(word) == 2 and not word.isalpha()) for word in words]
    return 2 * sum(likely) + (likely[0] or len(words[0]) <= 2) > len(words)
