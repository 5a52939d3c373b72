"""Finding a roster's header, and with it the separator, among the first rows of its text."""

import contextlib
import re
from collections.abc import Sequence
from itertools import islice
from statistics import median_low

from ..errors import Refusal
from .contacts import is_contact
from .headers import FIRST, LAST, PLAIN_NAME, Heading
from .lists import is_like_title
from .rows import MOST_COLUMNS, PLACEHOLDERS, SPACE, SPACES, Notes, Row, split_rows

STRONG_SEPARATORS = ("\t", ";", ",", "|")
"""These split a table whatever its header says. The others need a usual header."""
SEPARATORS = (*STRONG_SEPARATORS, ":", SPACES, SPACE)

_HEADER_WITHIN = 12
_SAMPLE = 24
_NUMBER_OR_DATE = re.compile(r"[-+#]?\d[-\d.,:/ TZ+]*(?:[ap]m\b.*)?", re.IGNORECASE)


class Header:
    """A row that may be the header, with the rows round it as one separator splits them."""

    def __init__(self, rows: list[Row], index: int, separator: str, wanted: str | None) -> None:
        self.row, self.separator = rows[index], separator
        self._above, self._below = rows[:index], rows[index + 1 :]
        self._headings = [Heading(cell) for cell in self.row.filled[:MOST_COLUMNS]]
        keys = [each.key for each in self._headings]
        self.is_wanted = any(each.reads(wanted) for each in self._headings) if wanted else False
        self._has_halves = any(map(FIRST.fullmatch, keys)) and any(map(LAST.fullmatch, keys))
        self._is_plain = self._has_halves or any(map(PLAIN_NAME.fullmatch, keys))
        self._has_seed = any(each.is_seed for each in self._headings)
        self._has_other = any(each.is_other for each in self._headings)

    @property
    def is_wide(self) -> bool:
        return len(self.row.filled) > 1

    @property
    def is_certain(self) -> bool:
        """False if it could as well be the row of someone who is called `Player`."""
        return self._is_plain or self._has_other or sum(each.is_name for each in self._headings) > 1

    def likelihood(self) -> tuple[int, ...]:
        """A title or a name can hold a header's word too, but seldom so well."""
        signs = (self.is_wanted, self._has_seed, self._is_plain, self.is_wide)
        return (*signs, -self.row.number, len(self.row.cells))

    def has_usual_name(self) -> bool:
        """Whether it has the header that was asked for, or a usual one of a name column."""
        if not (self.is_wanted or self._has_halves or any(each.is_usual_name for each in self._headings)):
            return False
        if self.separator == SPACE:
            return len(self.row.cells) == 2 and self._has_seed
        return self.is_wanted or self._has_seed or not self.is_wide or not self._is_like_a_persons_row()

    def has_name(self) -> bool:
        """Whether some column's header asks for a name, in whatever words."""
        return any(each.is_name for each in self._headings)

    def has_header_words(self) -> bool:
        return (self.has_name() or self._has_other) and not any(
            map(_is_value, self.row.filled[:MOST_COLUMNS])
        )

    def stands_over_values(self) -> bool:
        """Whether it has words where the rows below have numbers, dates or contact details."""
        cells = self.row.cells[:MOST_COLUMNS]
        if any(map(_is_value, cells)):
            return False
        below = [row for row in self._below if len(row.filled) > 1]
        return len(below) > 1 and any(
            cell.lower() not in PLACEHOLDERS and all(_is_value(row.at(column)) for row in below)
            for column, cell in enumerate(cells)
        )

    def _is_like_a_persons_row(self) -> bool:
        cells = self.row.filled[:MOST_COLUMNS]
        if any(map(is_contact, cells)):
            return True
        as_wide = [row for row in self._above if len(row.filled) >= len(self.row.filled)]
        has_values = any(map(_is_value, cells))
        if self._has_other or self._has_halves:
            return bool(as_wide) and has_values and not self._is_plain
        untitled = [row for row in as_wide if not is_like_title(" ".join(row.filled))]
        if self._is_plain:
            return any(row.number == self.row.number - 1 for row in untitled)
        is_in_a_list = bool(self._above) and 2 * sum(len(row.cells) > 1 for row in self._below) < len(
            self._below
        )
        return bool(untitled) or has_values or is_in_a_list


def find_header(lines: Sequence[str], separators: Sequence[str], wanted: str | None) -> Header | None:
    """`wanted` is the name column's header, if someone has given it."""
    samples = {separator: _first_rows(lines, separator) for separator in separators}
    candidates = (
        Header(rows, index, separator, wanted)
        for separator, rows in samples.items()
        for index in range(min(len(rows), _HEADER_WITHIN))
    )
    usual = max(filter(Header.has_usual_name, candidates), key=Header.likelihood, default=None)
    first = _first_full_row(samples, wanted)
    if usual is None:
        return first if first and (first.has_header_words() or first.stands_over_values()) else None
    return first if first and not usual.is_wanted and _outranks(first, usual) else usual


def _outranks(first: Header, usual: Header) -> bool:
    """Whether the usual header is only a title, a piece of `first`, or a value under it."""
    if not first.has_header_words():
        return False
    if not usual.is_wide:
        return first.row.number != usual.row.number or not usual.is_certain
    if first.row.number == usual.row.number:
        return first.separator != usual.separator and len(first.row.filled) >= len(usual.row.filled)
    return first.row.number < usual.row.number and not usual.is_certain


def _first_full_row(samples: dict[str, list[Row]], wanted: str | None) -> Header | None:
    """The first row that is as full as most, under the separator that splits the most rows."""
    strong = [each for each in samples if each in STRONG_SEPARATORS] or list(samples)
    separator = max(strong, key=lambda each: sum(len(row.cells) > 1 for row in samples[each]))
    rows = samples[separator]
    widths = [len(row.filled) for row in rows if len(row.filled) > 1]
    if len(widths) < 2:
        return None
    usual_width = median_low(widths)
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        is_label = len(row.filled) == 2 and row.filled[0].endswith(":") and not row.filled[1].endswith(":")
        if len(row.filled) >= usual_width and not is_label:
            is_table = 2 * sum(len(each.cells) > 1 for each in rows[index:]) > len(rows[index:])
            return Header(rows, index, separator, wanted) if is_table else None
    return None


def _first_rows(lines: Sequence[str], separator: str) -> list[Row]:
    rows = []
    with contextlib.suppress(Refusal):  # It is raised again if this turns out to be the separator.
        for row in islice(split_rows(lines, separator, Notes()), _SAMPLE):
            rows.append(row)
    return rows


def _is_value(cell: str) -> bool:
    return _NUMBER_OR_DATE.fullmatch(cell) is not None or is_contact(cell)
