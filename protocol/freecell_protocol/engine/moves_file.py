"""Reading a moves file: a line with `#N` opens a game, and its moves follow."""

import re
from itertools import dropwhile
from typing import NamedTuple

from msgspec import Struct

from . import fc_solve_output
from .deals import MAX_DEAL
from .notation import is_move_word

_HEADING = re.compile(r"#([ \t]*)(-?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+))")
# Quotes and semicolons are what a spreadsheet adds; the rest are invisible and come from pasting.
_WORD = re.compile(r'[^\s,;"\u200b-\u200f\u2060\ufeff]+')


class MovesFileError(ValueError):
    """The text is not a moves file. The message says why, and on which line if there is one."""


class WrittenGame(Struct, frozen=True):
    """One game as its file has it. The words need not be moves."""

    deal: int
    words: tuple[str, ...]
    title: str = ""
    _by_fc_solve: bool = False
    """It is fc-solve's own output."""


class _Section(NamedTuple):
    line_number: int
    digits: str
    title: str
    lines: list[str]
    certain: bool
    """False for a heading such as `Club night #3`, which is only a title unless moves follow."""


def read_games(text: str, deal: int | None = None) -> list[WrittenGame]:
    """The games in `text`. Moves with no `#N` above them belong to `deal`. Raises MovesFileError."""
    top, *sections = _split(text)
    games = [
        _game(_deal_of(section), section.title, section.lines)
        for section in sections
        if section.certain or _has_moves(section.lines)
    ]
    # Above a heading, only a line of nothing but moves is too much to pass over as a title.
    if any(map(_is_all_moves, top.lines)) if games else _has_moves(top.lines):
        if deal is None:
            raise MovesFileError("these moves have no deal: put a line #N above them, or give --deal N")
        games.insert(0, _game(deal, "", top.lines, below_title=True))
    if not games:
        raise MovesFileError("there is no game in it: a line with #N opens a game, and its moves follow")
    return games


def _split(text: str) -> list[_Section]:
    """What stands above the first heading, then each heading with the lines below it."""
    sections = [_Section(0, "", "", [], certain=False)]
    for line_number, line in enumerate(text.splitlines(), 1):
        before = line.partition("#")[0]
        heading = _HEADING.search(line)
        after_moves = heading is not None and _is_all_moves(before)
        if heading is None or (after_moves and heading[1]):
            sections[-1].lines.append(before)  # Any other `#` starts a comment.
            continue
        if after_moves:  # Two files were joined, and the first did not end its last line.
            sections[-1].lines.append(before)
        certain = not heading[1] and (after_moves or not _WORD.search(line, 0, heading.start()))
        title = line[heading.end() :].strip(' \t,;"')
        sections.append(_Section(line_number, heading[2].replace(",", ""), title, [], certain))
    return sections


def _deal_of(section: _Section) -> int:
    if len(section.digits) > 20 or not 1 <= int(section.digits) <= MAX_DEAL:
        raise MovesFileError(f"line {section.line_number}: deals are numbered from 1 to {MAX_DEAL}")
    return int(section.digits)


def _game(deal: int, title: str, lines: list[str], *, below_title: bool = False) -> WrittenGame:
    by_fc_solve = fc_solve_output.is_solver_output(lines)
    if by_fc_solve:
        positions = fc_solve_output.shows_positions(lines)
        lines = fc_solve_output.move_lines(lines)
        if positions and not lines:
            raise MovesFileError("fc-solve printed positions but no moves: run it again with -m -snx")
    if below_title:
        lines = list(dropwhile(lambda line: not _is_mostly_moves(line), lines))
    return WrittenGame(deal, tuple(_WORD.findall(" ".join(lines))), title, by_fc_solve)


def _has_moves(lines: list[str]) -> bool:
    return any(map(_is_mostly_moves, lines)) or fc_solve_output.is_solver_output(lines)


def _is_all_moves(line: str) -> bool:
    words = _WORD.findall(line)
    return bool(words) and all(map(is_move_word, words))


def _is_mostly_moves(line: str) -> bool:
    """Tells moves with a slip in them (`5a 5x`) from a title with a number in it (`Game 24`)."""
    words = _WORD.findall(line)
    if not words:
        return False
    likely = [is_move_word(word) or (len(word) == 2 and not word.isalpha()) for word in words]
    return 2 * sum(likely) + (likely[0] or len(words[0]) <= 2) > len(words)
