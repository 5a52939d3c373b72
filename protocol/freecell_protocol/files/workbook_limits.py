"""Refusing a workbook that would cost too much to read.

Calamine unpacks whatever it is given, sets memory aside for the counts that a file claims and for every
cell between the first and the last, and copies a shared string into each cell that uses it. A few kilobytes
can so ask for gigabytes, and a failed allocation ends the process. It gets only what was measured here.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from xml.parsers import expat

from .decoding import UnreadableFile
from .rows import Notes

DAMAGED = "it is a damaged Excel workbook or zip archive; save it again as .xlsx or CSV"
TOO_LARGE = "the workbook is too large for a roster; copy the names and seeds to a new one"

_MOST_BYTES = 8 * 2**20
"""Unpacked, and again for the text that shared strings put in the cells."""
_MOST_PARTS = 200
_MOST_TAGS = 250_000
_MOST_ROWS = 20_000
_MOST_CELLS = 200_000
"""In the rectangle from A1 to a sheet's last row and last column."""
_MOST_ATTRIBUTES = 1_000_000
_DEEPEST = 32

_WORKBOOK = "xl/workbook.xml"
_NEEDED = re.compile(
    r"_rels/\.rels|xl/(_rels/workbook\.xml\.rels|(workbook|styles|sharedStrings|worksheets/[^/]+)\.xml)", re.I
)
_CELL_NAME = re.compile(r"([A-Z]{1,3})([0-9]{1,7})", re.ASCII | re.IGNORECASE)
_STRING_NUMBER = re.compile(rb"<(?:\w+:)?v>([0-9]{1,7})</")
_EMPTY_VALUE = re.compile(rb"<(?:\w+:)?v ?(?:/>|></)")


def checked_workbook(data: bytes, notes: Notes) -> io.BytesIO:
    """A workbook of only the parts that hold the cells. Raises UnreadableFile."""
    parts = _unpack(data)
    if _WORKBOOK not in parts:
        raise UnreadableFile(
            "it is a zip archive or a document, but no Excel workbook; save it as .xlsx or CSV"
        )
    if sum(part.count(b"=") for part in parts.values()) > _MOST_ATTRIBUTES:
        raise UnreadableFile(TOO_LARGE)
    meter, packed = _Meter(), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            # Calamine reads an error such as #REF! as an empty cell, which would lose its row.
            part = part.replace(b' t="e"', b' t="str"')
            meter.measure(part)
            archive.writestr(zipfile.ZipInfo(name), part)
    if meter.shared_bytes() > _MOST_BYTES:
        raise UnreadableFile(TOO_LARGE)
    if meter.unsaved_formula:
        notes.add(
            f"Some formulas, as in {meter.unsaved_formula}, have no saved value and were read as empty."
            " Open the workbook in a spreadsheet program and save it again."
        )
    packed.seek(0)
    return packed


def _unpack(data: bytes) -> dict[str, bytes]:
    parts = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            needed = [each for each in archive.infolist() if _NEEDED.fullmatch(_path(each))]
            if len(needed) > _MOST_PARTS or sum(each.file_size for each in needed) > _MOST_BYTES:
                raise UnreadableFile(TOO_LARGE)
            for entry in needed:
                # Only these two are unpacked a piece at a time.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise UnreadableFile(DAMAGED)
                with archive.open(entry) as part:
                    parts[_path(entry)] = part.read(entry.file_size + 1)
    except UnreadableFile:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError):
        raise UnreadableFile(DAMAGED) from None
    return parts


def _path(entry: zipfile.ZipInfo) -> str:
    return entry.filename.replace("\\", "/")


class _Meter:
    """Follows the XML of each part, and raises UnreadableFile as soon as a limit is passed."""

    def __init__(self) -> None:
        self.unsaved_formula: str | None = None
        self._tags = 0
        self._string_sizes: list[int] = []
        self._string_uses = Counter[int]()
        self._unclear_uses = 0

    def measure(self, part: bytes) -> None:
        self._part = part
        self._open: list[tuple[str, int]] = []
        """The tags that are open, each with the byte at which it starts."""
        self._has_cells = self._in_cells = self._awaits_value = False
        self._row = self._column = self._last_row = self._last_column = self._cell_row = 0
        self._cell: dict[str, str] = {}
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.StartDoctypeDeclHandler = _refuse
        try:
            self._parser.Parse(part, True)
        except expat.ExpatError:
            raise UnreadableFile(DAMAGED) from None

    def shared_bytes(self) -> int:
        """At most this much is copied into cells: the longest strings are taken to be the most used."""
        sizes = sorted(self._string_sizes, reverse=True)
        uses = sorted(self._string_uses.values(), reverse=True)
        paired = sum(size * count for size, count in zip(sizes, uses, strict=False))
        return paired + self._unclear_uses * max(sizes, default=0)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        self._tags += 1
        self._open.append((tag, self._parser.CurrentByteIndex))
        if self._tags > _MOST_TAGS or len(self._open) > _DEEPEST:
            raise UnreadableFile(TOO_LARGE)
        if self._in_cells:
            self._start_among_cells(tag, attributes)
        elif tag == "sheetData":
            if self._has_cells or len(self._open) != 2:
                _refuse()
            self._has_cells = self._in_cells = True
        elif any(len(attributes.get(each, "")) > 6 for each in ("count", "uniqueCount")):
            raise UnreadableFile(TOO_LARGE)

    def _start_among_cells(self, tag: str, attributes: dict[str, str]) -> None:
        """Rows and cells that do not say where they are follow the one before."""
        depth = len(self._open)
        if (tag == "row") != (depth == 3) or (tag == "c" and depth != 4) or tag == "sheetData":
            _refuse()
        if tag == "row":
            self._row = _position("A" + attributes["r"])[0] if "r" in attributes else self._row + 1
            self._column = 0
        elif tag == "c":
            following = self._row, self._column + 1
            self._cell_row, self._column = _position(attributes["r"]) if "r" in attributes else following
            self._cell = attributes
        elif depth == 5:  # A cell that is only formatted has no content, and takes no room.
            self._count_content(tag)

    def _count_content(self, tag: str) -> None:
        self._last_row = max(self._last_row, self._cell_row)
        self._last_column = max(self._last_column, self._column)
        if self._last_row > _MOST_ROWS or self._last_row * self._last_column > _MOST_CELLS:
            raise UnreadableFile(
                f"a sheet reaches as far as {self._cell_name()}, which is too large for a roster;"
                " delete stray cells, or copy the names and seeds to a new workbook"
            )
        at = self._parser.CurrentByteIndex
        if tag == "f":
            self._awaits_value = self._cell.get("t") != "str"
        elif not _EMPTY_VALUE.match(self._part, at):
            self._awaits_value = False
        if tag == "v" and self._cell.get("t") == "s":
            if number := _STRING_NUMBER.match(self._part, at):
                self._string_uses[int(number[1])] += 1
            else:
                self._unclear_uses += 1

    def _end(self, _name: str) -> None:
        tag, start = self._open.pop()
        if tag == "si":
            self._string_sizes.append(self._parser.CurrentByteIndex - start)
        elif tag == "sheetData":
            self._in_cells = False
        elif tag == "c" and self._awaits_value:
            self.unsaved_formula, self._awaits_value = self._cell_name(), False

    def _cell_name(self) -> str:
        return self._cell.get("r") or f"row {self._cell_row}, column {self._column}"


def _position(cell_name: str) -> tuple[int, int]:
    """The row and the column of a cell such as `AB12`, counted from 1."""
    if (parts := _CELL_NAME.fullmatch(cell_name)) is None:
        raise UnreadableFile(DAMAGED)
    column = 0
    for letter in parts[1].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(parts[2]), column


def _refuse(*_: object) -> None:
    raise UnreadableFile(DAMAGED)
