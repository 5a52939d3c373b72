"""The cells of an .xlsx workbook, as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .decoding import UnreadableFile
from .rows import Notes
from .workbook_limits import DAMAGED, TOO_LARGE, checked_workbook

_MOST_SHEETS = 4
"""How many are searched for the roster."""
_LONGEST_CELL = 200
"""More than a name or a header needs. The rest of a long answer is not read."""
_MOST_TEXT = 2**20


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]
    """From row 1 and column A."""
    others: list[str]
    """The names of the workbook's other sheets."""


def read_sheets(data: bytes, notes: Notes) -> Iterator[Sheet]:
    """The first visible sheets that are not empty. Raises UnreadableFile."""
    checked = checked_workbook(data, notes)
    with _calamine_errors():
        workbook = CalamineWorkbook.from_filelike(checked)
    names = [
        each.name
        for each in workbook.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
    ]
    length = 0
    for name in names[:_MOST_SHEETS]:
        with _calamine_errors():
            cells = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows = [["" if cell == "" else _text(cell) for cell in row] for row in cells]
        length += sum(len("".join(row)) for row in rows)
        if length > _MOST_TEXT:
            raise UnreadableFile(TOO_LARGE)
        if rows:
            yield Sheet(name, rows, [each for each in names if each != name])


@contextmanager
def _calamine_errors() -> Iterator[None]:
    try:
        yield
    except (CalamineError, OverflowError, ValueError):
        raise UnreadableFile(DAMAGED) from None
    except BaseException as error:
        # A panic in Rust arrives as a class that cannot be imported and is no Exception.
        if type(error).__name__ != "PanicException":
            raise
        raise UnreadableFile(DAMAGED) from None


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # As a spreadsheet shows it: 1984, not 1984.0.
    return str(cell)[:_LONGEST_CELL].replace("\r", "").strip()
