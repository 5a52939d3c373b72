"""Telling a list from a table, and both from the titles above them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from . import lists
from .columns import is_only_column
from .contacts import has_contact
from .header_search import SEPARATORS, STRONG_SEPARATORS, Header, find_header
from .rows import READ_AS_HEADER, Entry, Notes, Row, Table, bad_roster, bad_row, quoted, split_rows
from .workbook import Sheet

_MOST_LINES = 100_000
# Pasting brings these along, and nobody can see them to take them out.
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\w])"?[,;\s]*', re.IGNORECASE)
# `Finch, Zebra` is one name, but `Finch,Leeds` and `Finch, 1850` are two cells.
_SURELY_CELLS = re.compile(r'\t|",|,"|[,;|]\s*(\d[\d.]*|[^\s@]+@\S+)\s*($|[,;|])|^\d+\s*[,;|]')
_PERHAPS_CELLS = re.compile(r"[;|]|,\S|,.*,")
_LOOKED_AT = 200
"""How much of a line shows whether it has cells."""


def layout_of_text(text: str, wanted: str | None, notes: Notes) -> Table | list[Entry]:
    """`wanted` is the name column, if someone has given it. Raises Refusal."""
    lines = _lines(text)
    separators: Sequence[str] = SEPARATORS
    if declared := _DECLARED_SEPARATOR.fullmatch(lines[0]):
        lines[0], separators = "", [declared[1]]
    return _layout(lines, find_header(lines, separators, wanted), wanted, notes)


def layout_of_workbook(sheets: Iterable[Sheet], wanted: str | None, notes: Notes) -> Table | list[Entry]:
    """That of the first sheet with a name column, or else of the first. Raises Refusal."""
    searched = []
    for sheet in sheets:
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(sheet.rows)
        lines = _lines(text.getvalue())
        header = find_header(lines, ["\t"], wanted)
        merit = (header.is_wanted, header.has_name()) if header else (False, False)
        searched.append((merit, sheet, lines, header))
        if header and (header.is_wanted if wanted else header.has_name()):
            break
    if not searched:
        return []
    _, sheet, lines, header = max(searched, key=lambda each: each[0])
    if sheet.others:
        others = ", ".join(map(quoted, sheet.others[:5])) + (" and more" if sheet.others[5:] else "")
        notes.add(f"Only the sheet {quoted(sheet.name)} was read, and not {others}.")
    return _layout(lines, header, wanted, notes)


def _lines(text: str) -> list[str]:
    if text.count("\n") > _MOST_LINES:
        raise bad_roster(f"it has more than {_MOST_LINES} rows")
    return _INVISIBLE.sub("", text).split("\n")


def _layout(lines: list[str], header: Header | None, wanted: str | None, notes: Notes) -> Table | list[Entry]:
    if header is None:
        layout = _without_header(lines, notes)
        if wanted and not isinstance(layout, Table) and not is_only_column(wanted):
            raise bad_roster(f"it is a list of names, with no column {quoted(wanted)}")
        return layout
    if not header.is_certain:
        notes.about(header.row.number, ", ".join(header.row.filled), READ_AS_HEADER)
    if len(header.row.cells) > 1:
        rows = list(split_rows(lines, header.separator, notes))
        above = [row for row in rows if row.number < header.row.number]
        body = rows[len(above) + 1 :]
        if header.is_wide or any(len(row.filled) > 1 for row in body):
            return Table(header.row, above, body)
    if wanted and not header.is_wanted and not is_only_column(wanted):
        raise bad_roster(f"it has no column {quoted(wanted)}, only {quoted(header.row.filled[0])}")
    return _under_lone_header(lines, header, notes)


def _under_lone_header(text: list[str], header: Header, notes: Notes) -> Table | list[Entry]:
    lines = lists.written_lines(text, notes)
    number, title = header.row.number, header.row.filled[0]
    above = [line for line in lines if line.row < number]
    if above and not header.is_wanted and not _is_title(above, header):
        raise bad_row(
            number,
            f"{quoted(title)} could be a header or a name; remove the rows above it, or {lists.ADD_HEADER}",
        )
    notes.left_out("a title", *above)
    below = [line for line in lines if line.row > number]
    below = notes.without(below, "a second header", lambda line: line.name == title)
    below = lists.without_total(below, notes)
    entries = lists.marked_entries(below, notes) or lists.counted_entries(below)
    return entries or (_split(below, text) if any("\t" in line.name for line in below) else below)


def _is_title(above: list[Entry], header: Header) -> bool:
    """Whether the lines above a lone header are a title, and not the first names of a list."""
    if header.row.filled[0].endswith(":"):
        return True
    is_set_apart = above[-1].row < header.row.number - 1
    if lists.is_like_title(above[0].name):
        return is_set_apart or len(above) <= 3
    is_nobody = header.is_certain or header.row.filled[0].lower().endswith("s")
    signs = [is_set_apart, is_nobody, " " in above[0].name]
    return len(above) == 1 and sum(signs) >= 2


def _without_header(text: Sequence[str], notes: Notes) -> Table | list[Entry]:
    lines = lists.without_total(lists.written_lines(text, notes), notes)
    if (entries := lists.marked_entries(lines, notes)) is not None:
        return entries
    if not _starts_with_cells(lines):
        lines = lists.without_title(lines, notes)
    if entries := lists.counted_entries(lines):
        return entries
    if not _has_cells(lines):
        return lines
    if len(lines) == 1 and not has_contact(lines[0].name) and not re.search(r"\d", lines[0].name):
        raise bad_row(
            lines[0].row, f"it has several columns or names; give each name a line, or {lists.ADD_HEADER}"
        )
    return _split(lines, text)


def _split(lines: list[Entry], text: Sequence[str]) -> Table:
    """A table with no header. `text` has the lines as they were, with their empty first cells."""
    separator = max(STRONG_SEPARATORS, key=lambda each: sum(each in line.name for line in lines))
    rows = []
    for line in lines:
        try:
            [cells] = csv.reader([text[line.row - 1]], delimiter=separator, skipinitialspace=True)
        except csv.Error:
            raise bad_row(line.row, "a cell is too long") from None
        if (row := Row(line.row, cells, "" if "\t" in line.name else line.name)).filled:
            rows.append(row)
    return Table(None, [], rows)


def _starts_with_cells(lines: list[Entry]) -> bool:
    """Whether the first line is a row like the next, and so no title."""
    if len(lines) < 2 or has_contact(lines[0].name):
        return True
    return lines[1].row == lines[0].row + 1 and _has_cells(lines[:1]) and _has_cells(lines[1:2])


def _has_cells(lines: list[Entry]) -> bool:
    starts = [line.name[:_LOOKED_AT] for line in lines]
    return bool(starts) and (
        any(map(_SURELY_CELLS.search, starts)) or all(map(_PERHAPS_CELLS.search, starts))
    )
