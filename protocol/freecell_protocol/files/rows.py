"""The rows of a roster, and what is said about them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..errors import ErrorCode, Refusal
from .contacts import masked

SPACES, SPACE = "  ", " "
"""As separators: columns that are aligned, and words."""
MOST_NAMES = 4096
MOST_COLUMNS = 1000
"""Those further right are not looked at."""

COMMENT = re.compile(r"(#+|//)\s+(?!\d+\b)")
TOTAL = re.compile(r"(grand |sub)?totals?\b[\s:]*(\d+( \w+)?)?|\(?\d+ (players|entrants|names|rows)\)?", re.I)
SECTION = re.compile(
    r"\W*(wait(ing)?[ -]?list|reserves|reserve list|substitutes|stand-?by|late entries|not (coming|playing))"
    r"( \(\d+\))?\W*|\w.+\w:",
    re.IGNORECASE,
)
"""A heading among the names."""
PLACEHOLDERS = frozenset({"", "-", "--", "\u2013", "\u2014", "n/a", "na", "#n/a", "none", "null", "unseeded"})
"""What people write in a cell for which they have no value."""
READ_AS_HEADER = "Read as the header"
A_SECTION = "a heading, though any names below it are kept"

_RULE = re.compile(r"[-|:\s]*|(?=.*([-=_*~]) ?\1)[-=_*~+|:\s]*|```\w*")
_END = "\ufeff"
"""Decoded text never holds it, so it is swallowed only by a quote that is not closed."""
_MOST_QUOTED = 5


class Entry(NamedTuple):
    """A name and its seed, as they are written."""

    row: int
    name: str
    seed: str = ""


class Row:
    """Numbered as a spreadsheet numbers it. `line` is its text, if all of that could be one name."""

    __slots__ = ("cells", "filled", "line", "number")

    def __init__(self, number: int, cells: Iterable[str], line: str = "") -> None:
        self.number = number
        self.cells = [cell.strip() for cell in cells]
        self.filled = [cell for cell in self.cells if cell]
        self.line = line

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    header: Row | None
    above: list[Row]
    body: list[Row]


class Notes:
    """What the organiser should know about how the roster was read. It stays short for any file."""

    def __init__(self) -> None:
        self._sentences: list[str] = []
        self._rows: dict[str, list[tuple[int, str]]] = {}

    def add(self, sentence: str) -> None:
        self._sentences.append(sentence)

    def about(self, row: int, text: str, what: str) -> None:
        self._rows.setdefault(what, []).append((row, text))

    def left_out(self, kind: str, *entries: Entry) -> None:
        for entry in entries:
            self.about(entry.row, entry.name, f"Left out as {kind}")

    def without(self, entries: list[Entry], kind: str, is_such: Callable[[Entry], object]) -> list[Entry]:
        """Leaves out the entries of this kind, with a note."""
        self.left_out(kind, *filter(is_such, entries))
        return [entry for entry in entries if not is_such(entry)]

    def sentences(self) -> list[str]:
        sentences = list(self._sentences)
        for what, rows in self._rows.items():
            shown = ", ".join(f"row {row} {quoted(text)}" for row, text in rows[:_MOST_QUOTED])
            more = f" and {len(rows) - _MOST_QUOTED} more" if len(rows) > _MOST_QUOTED else ""
            sentences.append(f"{what}: {shown}{more}.")
        return sentences


def bad_roster(why: str) -> Refusal:
    return Refusal(ErrorCode.BAD_ROSTER, why)


def bad_row(row: int, why: str) -> Refusal:
    return bad_roster(f"row {row}: {why}")


def check_length(rows: int, row: int) -> None:
    """Stops the reading early if so many rows cannot be a roster, even with titles and totals among them."""
    if rows > 2 * MOST_NAMES:
        raise bad_row(row, f"a roster has at most {MOST_NAMES} names")


def shortened(text: str, longest: int = 40) -> str:
    """Without contact details."""
    text = masked(text)
    return text if len(text) <= longest else text[:longest] + "..."


def quoted(text: str) -> str:
    return repr(shortened(text))


def is_blank(text: str) -> bool:
    """Whether it is empty, or only a line drawn across the page."""
    return _RULE.fullmatch(text) is not None


def split_rows(lines: Iterable[str], separator: str, notes: Notes) -> Iterator[Row]:
    """Without the blank ones. Raises Refusal."""
    if separator == SPACES:
        lines, separator = (re.sub(r"\s{2,}", "\t", line.strip()) for line in lines), "\t"
    elif separator == SPACE:
        lines = (line.strip() for line in lines)
    number, written, cells = 0, 0, list[str]()
    ended = (f"{line}\n" for line in chain(lines, [_END]))
    try:
        for number, cells in enumerate(csv.reader(ended, delimiter=separator, skipinitialspace=True), 1):
            if _END not in (whole := "".join(cells)) and not is_blank(whole):
                written += 1
                check_length(written, number)
                if "\n" in whole and (rows := _swallowed_rows(cells, separator)):
                    notes.about(number, rows, "Quote marks make one cell of what may be other people's rows")
                yield Row(number, cells)
    except csv.Error:
        raise bad_row(number + 1, "a cell is too long, or a quote is never closed") from None
    if cells != [_END]:
        raise bad_row(number, "a quote is never closed")


def _swallowed_rows(cells: list[str], separator: str) -> str | None:
    """A cell of several lines that has a row's worth of separators, or that a ditto mark has opened."""
    for cell in cells:
        if "\n" in cell and (cell.count(separator) >= max(1, len(cells) - 1) or cell[0] in (separator, "\n")):
            return cell.strip()
    return None


def counts_from_one(cells: list[str]) -> bool:
    return {cell.lstrip("0") for cell in cells} == {str(number) for number in range(1, len(cells) + 1)}
