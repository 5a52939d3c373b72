"""Taking the names from a list that has one to a line."""

import re
from collections.abc import Sequence

from .headers import Heading
from .rows import (
    COMMENT,
    READ_AS_HEADER,
    TOTAL,
    Entry,
    Notes,
    bad_row,
    check_length,
    counts_from_one,
    is_blank,
    quoted,
)

ADD_HEADER = "put a header above the names, such as name or name,seed"

_OPENING_QUOTE = re.compile(r'(?:^|[,;\t])"[^"]*+$')
_BULLET = re.compile(r"[-*+\u2013\u2014]\s+(?:\[[ xX]?\]\s+)?|[•◦▪‣·●\uf0b7]\s*")
_NUMBERED = re.compile(r"[#(]?(?P<seed>\d{1,4})(?:\s*[.):](?!\d)|\s+[-\u2013\u2014]\s|\t)\s*")
_BARELY_NUMBERED = re.compile(r"#?(?P<seed>\d{1,4})\s+(?=.)")
_TITLE_WORD = re.compile(
    r"\b(roster|players|entrants|entries|participants|names|sign-?ups?|list|tournament|championships?"
    r"|club|league|cup|open|night|evening|freecell|exported|report|20\d\d)\b",
    re.IGNORECASE,
)
# People have these in their names too, so they count only above a header.
_WEAK_TITLE_WORD = re.compile(
    r"\b((mon|tues|wednes|thurs|fri|satur|sun)day|spring|summer|autumn|winter|weekly|monthly|season|series"
    r"|event|round|race|bracket|draw|generated|created|updated|printed|source|page|sheet\d*|table)\b|:(\s|$)",
    re.IGNORECASE,
)


def is_like_title(text: str) -> bool:
    """For a line that stands above a header."""
    return bool(_TITLE_WORD.search(text) or _WEAK_TITLE_WORD.search(text) or COMMENT.match(text))


def written_lines(lines: Sequence[str], notes: Notes) -> list[Entry]:
    """Those that say something, without what a spreadsheet puts round a lone cell."""
    found = []
    unclosed = None
    for row, line in enumerate(lines, 1):
        if line.count('"') % 2:
            if unclosed is not None:
                raise bad_row(unclosed, "a cell runs over several lines")
            unclosed = row if _OPENING_QUOTE.search(line) else None
        text = line.strip().strip(",;\t ")
        if re.fullmatch(r'"(?:[^"]++|"")*+"', text):
            text = text[1:-1].replace('""', '"').strip()
        if COMMENT.match(text):
            notes.left_out("a comment", Entry(row, text))
        elif not is_blank(text.replace(",", "").replace('"', "")):
            found.append(Entry(row, text))
            check_length(len(found), row)
    return found


def without_total(lines: list[Entry], notes: Notes) -> list[Entry]:
    if len(lines) > 1 and TOTAL.fullmatch(lines[-1].name) and any(map(str.isdecimal, lines[-1].name)):
        notes.left_out("a total", lines[-1])
        return lines[:-1]
    return lines


def marked_entries(lines: list[Entry], notes: Notes) -> list[Entry] | None:
    """Those of a numbered or bulleted list, if it is one. What stands above its first item is its title."""
    for marker in _NUMBERED, _BULLET:
        items = [_item(line, marker) for line in lines]
        marked = [item for item in items if item]
        if len(marked) > 1 or len(marked) == len(lines) == 1:
            break
    else:
        return None
    if any("\t" in item.name for item in marked):
        return None
    start = items.index(marked[0])
    notes.left_out("a title", *lines[:start])
    for line, item in zip(lines[start:], items[start:], strict=True):
        if item is None:
            raise bad_row(line.row, f"{quoted(line.name)} is not marked as the names above it are")
        if not item.name:
            notes.left_out("a place that nobody took", line)
    found = [item for item in marked if item.name]
    if marker is _NUMBERED and start and all(int(each.seed) != 1 for each in found):
        raise bad_row(lines[0].row, f"{quoted(lines[0].name)} has no number, as the names below it have")
    # Markdown lets every item be number 1.
    return [each._replace(seed="") for each in found] if len({each.seed for each in found}) == 1 else found


def _item(line: Entry, marker: re.Pattern[str]) -> Entry | None:
    """The line without its marker, whose number is its seed."""
    mark = marker.match(line.name)
    return Entry(line.row, line.name[mark.end() :], mark.groupdict().get("seed", "")) if mark else None


def counted_entries(lines: list[Entry]) -> list[Entry] | None:
    """Those of a list such as `1 Wren`, `2 Rook`, if it is one."""
    seeded = [item for line in lines if (item := _item(line, _BARELY_NUMBERED)) and "\t" not in item.name]
    is_counted = len(seeded) == len(lines) > 1 and counts_from_one([each.seed for each in seeded])
    return seeded if is_counted else None


def without_title(lines: list[Entry], notes: Notes) -> list[Entry]:
    """For a list with no usual header. Raises Refusal."""
    count = 0 if _starts_with_header(lines) else _title_length(lines)
    notes.left_out("a title", *lines[:count])
    lines = lines[count:]
    if _starts_with_header(lines):
        notes.about(lines[0].row, lines[0].name, READ_AS_HEADER)
        return lines[1:]
    return lines


def _starts_with_header(lines: list[Entry]) -> bool:
    return len(lines) > 1 and Heading(lines[0].name).is_no_person


def _title_length(lines: list[Entry]) -> int:
    if len(lines) < 2:
        return 0
    for count, line in enumerate(lines[:-1][:3], 1):
        if line.name.endswith(":"):
            return count
    gaps = [count for count in range(1, len(lines)) if lines[count].row > lines[count - 1].row + 1]
    # `ann@club.org` says nothing about a club.
    texts = [" ".join(word for word in line.name.split() if "@" not in word) for line in lines]
    worded = [bool(_TITLE_WORD.search(text)) for text in texts]
    words = [word.lower() for word in _TITLE_WORD.findall(texts[0])]
    if (len(words) > 1 or {"roster", "entries"} & set(words)) and not any(worded[1:]):
        return 1
    lengths = [len(text.split()) for text in texts]
    is_titular = worded[0] and lengths[0] > 1 and 2 * sum(worded[1:]) <= len(lines)
    if is_titular and gaps and gaps[0] <= 3 and all(worded[: gaps[0]]):
        return gaps[0]
    if is_titular or (gaps == [1] and lengths[0] > max(lengths[1:])):
        raise bad_row(lines[0].row, f"{quoted(lines[0].name)} could be a title or a name; {ADD_HEADER}")
    return 0
