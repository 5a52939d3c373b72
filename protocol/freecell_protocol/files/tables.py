"""Taking the names and seeds from a table's rows."""

import re

from .columns import Column
from .rows import A_SECTION, COMMENT, SECTION, TOTAL, Entry, Notes, Row, Table, bad_row, quoted

# Survey sites write these under the questions.
_SECOND_HEADER = re.compile(r'Open-Ended Response|\{"ImportId":.*')


def table_entries(table: Table, names: Column, seeds: Column | None, notes: Notes) -> list[Entry]:
    """In the file's order. Raises Refusal."""
    header = table.header
    for row in table.above:
        if header and seeds and (name := names.read(row)) and seeds.read(row).isdecimal():
            raise bad_row(row.number, f"{quoted(name)} stands above the header in row {header.number}")
        notes.left_out("a title", Entry(row.number, ", ".join(row.filled)))
    width = max(column for column, cell in enumerate(header.cells, 1) if cell) if header else 0
    found = []
    for row in table.body:
        name = names.read(row)
        if kind := _other_kind(row, name, table):
            notes.left_out(kind, Entry(row.number, ", ".join(row.filled)))
        elif header and len(row.cells) > len(header.cells) and any(row.cells[width:]):
            raise bad_row(
                row.number, "it has more cells than the header; put quotes round a name with a comma"
            )
        elif "\n" in name:
            raise bad_row(row.number, "its name runs over several lines")
        elif not name:
            raise bad_row(row.number, "it has no name")
        else:
            found.append(Entry(row.number, name, seeds.read(row) if seeds else ""))
    return found


def _other_kind(row: Row, name: str, table: Table) -> str | None:
    """What the row is, if it is not a person's."""
    first, is_alone = row.filled[0], len(row.filled) == 1
    if (table.header and row.filled == table.header.filled) or _SECOND_HEADER.fullmatch(name):
        return "a second header"
    is_last = row is table.body[-1]
    if is_last and TOTAL.fullmatch(first) and (is_alone or re.search(r"\d", "".join(row.filled))):
        return "a total"
    if is_alone and COMMENT.match(first):
        return "a comment"
    if is_alone and SECTION.fullmatch(first):
        return A_SECTION
    if is_alone and not name and first.isdecimal():
        return "a place that nobody took"
    return None
