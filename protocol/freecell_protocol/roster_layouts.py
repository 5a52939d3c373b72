"""Finding the names and seeds in a roster's lines, among its titles, headers and other columns."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from .errors import ErrorCode, Refusal
from .text import name_key

_SPACES, _SPACE = "  ", " "
_SEPARATORS = ("\t", ";", ",", "|", ":", _SPACES)
_HEADER_WITHIN = 12
_END = "\ufeff"
"""Decoded text never holds it, so it is swallowed only by a quote that is not closed."""

# Each kind of column's headers, likeliest first.
_NAME = (
    re.compile(r"names?"),
    re.compile(r"(full|display|your|players?|entrants?|participants?|competitors?|racers?|members?)names?"),
    re.compile(r"(player|entrant|participant|competitor)s?"),
    re.compile(r"nickname|username|gamertag|nom|nombre|nome|naam|spieler|teilnehmer|joueur|jugador"),
)
_ANY_NAME = re.compile("|".join(kind.pattern for kind in _NAME[:3]))
"""Two of these in one header leave it open which is meant. A nickname beside one does not."""
_FIRST = (re.compile(r"(first|given|fore)names?|first|vorname|prénom"),)
_LAST = (re.compile(r"(last|family|sur)name|last|nachname"),)
_SEED = (re.compile(r"seed(s|ing)?"), re.compile(r"seed(ing)?(no|nr|num|number|rank|order|position)|.+seed"))

_RULE = re.compile(r"[-=_*~+|:\s]*|```\w*")
_COMMENT = re.compile(r"(#+|//)\s+(?!\d+\b)")
_BULLET = re.compile(r"[-*+\u2013\u2014]\s+(?:\[[ xX]?\]\s+)?|[•◦▪‣·●\uf0b7]\s*")
_NUMBERED = re.compile(r"[#(]?(\d{1,4})(?:\s*[.):](?!\d)|\s+[-\u2013\u2014]\s|\t)\s*(.*)")
_BARELY_NUMBERED = re.compile(r"#?(\d{1,4})\s+(.+)")
_TITLE_WORD = re.compile(
    r"\b(roster|players|entrants|entries|participants|names|sign-?ups?|list|tournament|championships?"
    r"|club|league|cup|open|night|evening|freecell|exported|report|20\d\d)\b",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"(grand |sub)?totals?\b[\s:]*(\d+( \w+)?)?|\(?\d+ (players|entrants|names|rows)\)?", re.I
)
_ADD_HEADER = "put a header above the names, such as name or name,seed"


class Entry(NamedTuple):
    row: int
    name: str
    seed: str = ""


class _Row(NamedTuple):
    number: int
    cells: list[str]

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def bad_row(row: int, why: str) -> Refusal:
    return Refusal(ErrorCode.BAD_ROSTER, f"row {row}: {why}")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "...")


def entries(lines: Sequence[str]) -> list[Entry]:
    """In the file's order, as they are written. Raises Refusal."""
    separators: Sequence[str] = _SEPARATORS
    if declared := re.fullmatch(r'"?sep=([^"\w])"?[,;\s]*', lines[0], re.IGNORECASE):
        lines, separators = ["", *lines[1:]], [declared[1]]
    headers = [(row, separator) for separator in separators for row in _headers(lines, separator)]
    if not headers:
        headers = [(row, _SPACE) for row in _headers(lines, _SPACE) if _is_name_and_seed(row)]
    if not headers:
        return _list(_lines(lines), titled=True)
    header, separator = max(headers, key=lambda each: _likelihood(each[0]))
    if len(header.cells) > 1:
        return _table(list(_rows(lines, separator)), header)
    listed = _lines(lines)
    above = [line for line in listed if line.row < header.number]
    if len(above) > 1 and above[-1].row == header.number - 1 and not _TITLE_WORD.search(above[0].name):
        raise bad_row(
            header.number, f"{quoted(header.cells[0])} could be a header or a name; move it to the top"
        )
    below = [line for line in listed[len(above) + 1 :] if line.name != header.cells[0]]
    return _list(below, titled=False)


# Tables.


def _rows(lines: Sequence[str], separator: str) -> Iterator[_Row]:
    """Numbered as a spreadsheet numbers them, without the blank ones."""
    if separator == _SPACES:
        lines, separator = [re.sub(r"\s{2,}", "\t", line.strip()) for line in lines], "\t"
    elif separator == _SPACE:
        lines = [line.strip() for line in lines]
    number, cells = 0, list[str]()
    reader = csv.reader((f"{line}\n" for line in (*lines, _END)), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if _END not in (whole := "".join(cells)) and not _RULE.fullmatch(whole):
                yield _Row(number, [cell.strip() for cell in cells])
    except csv.Error:
        raise bad_row(number + 1, "a cell is too long, or a quote is never closed") from None
    if cells != [_END]:
        raise bad_row(number, "a quote is never closed")


def _headers(lines: Sequence[str], separator: str) -> list[_Row]:
    found = []
    try:
        for row in islice(_rows(lines, separator), _HEADER_WITHIN):
            if _matching(row, _NAME) or (_matching(row, _FIRST) and _matching(row, _LAST)):
                found.append(row)
    except Refusal:
        pass  # It is raised again if this turns out to be the separator.
    return found


def _matching(header: _Row, kinds: Sequence[re.Pattern[str]]) -> list[int]:
    """The columns with the likeliest of these headers."""
    keys = [re.sub(r"\(.*\)|[\W_]", "", name_key(cell[:80])) for cell in header.cells[:1000]]
    for kind in kinds:
        if columns := [column for column, key in enumerate(keys) if kind.fullmatch(key)]:
            return columns
    return []


def _is_name_and_seed(row: _Row) -> bool:
    return len(row.cells) == 2 and bool(_matching(row, _SEED))


def _likelihood(header: _Row) -> tuple[int, ...]:
    """A title or a name can hold a header's word too, but seldom so well."""
    plainly = bool(_matching(header, _NAME[:2]) or _matching(header, _LAST))
    has_seed = bool(_matching(header, _SEED))
    return has_seed, plainly, len(header.filled) > 1, -header.number, len(header.cells)


def _column(header: _Row, kinds: Sequence[re.Pattern[str]]) -> int | None:
    columns = _matching(header, kinds)
    if len(columns) > 1:
        both = " and ".join(quoted(header.cells[column]) for column in columns[:2])
        raise bad_row(header.number, f"the columns {both} could mean the same; rename or remove one")
    return columns[0] if columns else None


def _name_columns(header: _Row) -> list[int]:
    name, first, last = (_column(header, kinds) for kinds in ((_ANY_NAME, *_NAME), _FIRST, _LAST))
    is_bare = bool(_matching(header, _NAME[:1])) or header.at(name).lower() == "nom"
    if first is not None and last is not None:
        parts = [name] if _matching(header, _NAME[:2]) else [first, last]
    elif name is None or is_bare:  # Beside a first name or a surname, `name` is the other half.
        parts = [first, name, last]
    else:
        parts = [name]
    return [column for column in parts if column is not None]


def _table(rows: list[_Row], header: _Row) -> list[Entry]:
    names, seed = _name_columns(header), _column(header, _SEED)
    width = max(column for column, cell in enumerate(header.cells, 1) if cell)
    body = [row for row in rows if row.number > header.number and row.cells != header.cells]
    if len(header.filled) == 1 and all(len(row.filled) == 1 for row in body):
        return _list([Entry(row.number, row.filled[0]) for row in body], titled=False)
    found = []
    for row in rows:
        name = " ".join(filter(None, map(row.at, names)))
        if row.number < header.number and name and row.at(seed).isdecimal():
            raise bad_row(row.number, f"{quoted(name)} stands above the header in row {header.number}")
        if row.number <= header.number or row.filled == header.filled:
            continue
        if row is rows[-1] and _TOTAL.fullmatch(row.filled[0]):
            continue
        if len(row.filled) == 1 and _COMMENT.match(row.filled[0]):
            continue
        if any(row.cells[width:]) and len(row.cells) > len(header.cells):
            raise bad_row(
                row.number, "it has more cells than the header; put quotes round a name with a comma"
            )
        if "\n" in name:
            raise bad_row(row.number, "its name runs over several lines")
        if name:
            found.append(Entry(row.number, name, row.at(seed)))
        elif len(row.filled) > 1 or not row.filled[0].isdecimal():  # A numbered place that nobody took.
            raise bad_row(row.number, "it has no name")
    return found


# Lists.


def _lines(lines: Sequence[str]) -> list[Entry]:
    """Those that say something, without what a spreadsheet puts round a lone cell."""
    found = []
    for row, line in enumerate(lines, 1):
        text = line.strip().strip(",;\t ")
        if re.fullmatch(r'"(?:[^"]|"")*+"', text):
            text = text[1:-1].replace('""', '"').strip()
        if not _RULE.fullmatch(text.replace(",", "").replace('"', "")) and not _COMMENT.match(text):
            found.append(Entry(row, text))
    return found


def _list(lines: list[Entry], *, titled: bool) -> list[Entry]:
    """With `titled` there was no header, so the first lines may be a title and the rest may be columns."""
    if len(lines) > 1 and _TOTAL.fullmatch(lines[-1].name) and any(map(str.isdecimal, lines[-1].name)):
        lines = lines[:-1]
    for marker in (_NUMBERED, _BULLET):
        marked = [line for line in lines if marker.match(line.name)]
        if len(marked) > 1 or marked == lines != []:
            return _marked(lines, marked, marker)
    if titled:
        lines = lines[_title_length(lines) :]
    numbered = [(line.row, _BARELY_NUMBERED.fullmatch(line.name)) for line in lines]
    seeded = [Entry(row, parts[2], parts[1]) for row, parts in numbered if parts]
    if len(seeded) == len(lines) > 1 and _counts_from_one([each.seed for each in seeded]):
        return seeded
    return _without_header(lines) if titled else lines


def _marked(lines: list[Entry], marked: list[Entry], marker: re.Pattern[str]) -> list[Entry]:
    """A numbered or bulleted list. Whatever stands above its first item is its title."""
    found = []
    for line in lines[lines.index(marked[0]) :]:
        if (mark := marker.match(line.name)) is None:
            raise bad_row(line.row, f"{quoted(line.name)} is not marked as the names above it are")
        name, seed = (mark[2], mark[1]) if marker is _NUMBERED else (line.name[mark.end() :], "")
        if "\t" in name:
            raise bad_row(line.row, f"it has several columns; {_ADD_HEADER}")
        if name:
            found.append(Entry(line.row, name, seed))
    if marker is _NUMBERED and lines[0] is not marked[0] and all(int(each.seed) != 1 for each in found):
        raise bad_row(lines[0].row, f"{quoted(lines[0].name)} has no number, as the names below it have")
    # Markdown lets every item be number 1.
    return [each._replace(seed="") for each in found] if len({each.seed for each in found}) == 1 else found


def _title_length(lines: list[Entry]) -> int:
    """How many of the first lines are a title."""
    for count, line in enumerate(lines[:-1][:3], 1):
        if line.name.endswith(":"):
            return count
    gaps = [count for count in range(1, len(lines)) if lines[count].row > lines[count - 1].row + 1]
    worded = [bool(_TITLE_WORD.search(line.name)) for line in lines]
    if len(lines) < 2:
        return 0
    words = [word.lower() for word in _TITLE_WORD.findall(lines[0].name)]
    if (len(words) > 1 or {"roster", "entries"} & set(words)) and not any(worded[1:]):
        return 1
    is_titular = worded[0] and len(lines[0].name.split()) > 1 and 2 * sum(worded[1:]) <= len(lines)
    if is_titular and gaps and gaps[0] <= 3 and all(worded[: gaps[0]]):
        return gaps[0]
    stands_out = gaps == [1] and len(lines[0].name.split()) > max(
        len(each.name.split()) for each in lines[1:]
    )
    if is_titular or stands_out:
        raise bad_row(lines[0].row, f"{quoted(lines[0].name)} could be a title or a name; {_ADD_HEADER}")
    return 0


def _without_header(lines: list[Entry]) -> list[Entry]:
    """Names, or names beside the seeds 1 to N. Any other columns could be anything."""
    for separator in "\t;,|":
        split = [[cell.strip(' "') for cell in line.name.split(separator)] for line in lines]
        for seed in (0, 1):
            if all(len(cells) == 2 for cells in split) and _counts_from_one([cells[seed] for cells in split]):
                pairs = zip(lines, split, strict=True)
                return [Entry(line.row, cells[1 - seed], cells[seed]) for line, cells in pairs]
    # `Finch, Zebra` is one name, but `Finch,Leeds` and `Finch, 1850` are two cells.
    for line in lines:
        if re.search(r'\t|",|,"|[,;]\s*(\d[\d.]*|\S+@\S+)\s*($|[,;])|^\d+\s*[,;]', line.name[:200]):
            raise bad_row(line.row, f"it has several columns; {_ADD_HEADER}")
    if lines and all(re.search(r"[;|]|,\S|,.*,", line.name[:200]) for line in lines):
        raise bad_row(
            lines[0].row, f"it has several columns or names; give each name a line, or {_ADD_HEADER}"
        )
    return lines


def _counts_from_one(cells: list[str]) -> bool:
    return {cell.lstrip("0") for cell in cells} == {str(number) for number in range(1, len(cells) + 1)}
