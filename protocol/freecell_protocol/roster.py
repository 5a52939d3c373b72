"""Reading a roster as people keep it: a list of names, or a table with a name column."""

import re
from decimal import Decimal

from .decoding import UnreadableFile, decode_text, is_guessed
from .errors import ErrorCode, Refusal
from .roster_layouts import Entry, bad_row, entries, quoted
from .sheets import from_cell
from .text import clean_name, name_key

__all__ = ["read_roster"]

LONGEST_NAME = 32
"""What a server allows unless its operator says otherwise."""
MOST_NAMES = 4096

_MOST_LINES = 100_000
# Pasting brings these along, and nobody can see them to take them out.
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")
_SEED = re.compile(r"['#]?\s*\+?(\d{1,6}(?:[.,]\d{0,9})?(?:e\+?0?\d)?)(?:st|nd|rd|th)?", re.IGNORECASE)
_UNSEEDED = frozenset({"", "-", "--", "\u2013", "\u2014", "n/a", "na", "#n/a", "none", "null", "unseeded"})
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|ERROR!)")
# What other code pages look like when read as Windows-1252: symbols, a capital within a word, all accents.
_MISREAD = re.compile(
    r"[^\x00-\x7f\xa0À-ÖØ-öø-ÿŠšŽžŒœŸ\u2018\u2019“”\u2013\u2014]|[a-z][À-ÞŠŽŒŸ]|[À-ÿ]{4}"
    r"|\w[\u2018“]|[a-z][\u2013\u2014”][a-z]"
)


def read_roster(data: bytes, *, longest: int = LONGEST_NAME) -> list[str]:
    """The names in seed order, and then the unseeded in the file's order.

    Raises a Refusal that names the row, for whatever could be read in more than one way.
    """
    try:
        text = _INVISIBLE.sub("", decode_text(data))
    except UnreadableFile as error:
        raise Refusal(ErrorCode.BAD_ROSTER, str(error)) from None
    if text.count("\n") > _MOST_LINES:
        raise Refusal(ErrorCode.BAD_ROSTER, f"it has more than {_MOST_LINES} rows")
    found = entries(text.split("\n"))
    if not found:
        raise Refusal(ErrorCode.BAD_ROSTER, "there are no names in it")
    if len(found) > MOST_NAMES:
        raise bad_row(found[MOST_NAMES].row, f"a roster has at most {MOST_NAMES} names")
    guessed = is_guessed(data)
    rows: dict[str, int] = {}
    seeded: dict[int, Entry] = {}
    unseeded = []
    for entry in found:
        name = _name(entry, longest, guessed)
        if (first := rows.setdefault(name_key(name), entry.row)) != entry.row:
            raise bad_row(entry.row, f"{quoted(name)} is also in row {first}; remove one, or tell them apart")
        if (seed := _seed(entry)) is None:
            unseeded.append(name)
        elif seed in seeded:
            raise bad_row(entry.row, f"seed {seed} is also in row {seeded[seed].row}")
        else:
            seeded[seed] = entry._replace(name=name)
    return [*(seeded[seed].name for seed in sorted(seeded)), *unseeded]


def _name(entry: Entry, longest: int, guessed: bool) -> str:
    written = from_cell(entry.name)
    if "\ufffd" in written or (guessed and _MISREAD.search(written)):
        raise bad_row(entry.row, f"{quoted(written)} seems to be in another encoding; save the file as UTF-8")
    if _SPREADSHEET_ERROR.fullmatch(entry.name):
        raise bad_row(entry.row, f"{written} is a spreadsheet's error, not a name")
    try:
        return clean_name(written, longest)
    except Refusal as refusal:
        raise bad_row(entry.row, f"{quoted(written)}: {refusal}") from None


def _seed(entry: Entry) -> int | None:
    if entry.seed.lower() in _UNSEEDED:
        return None
    written = _SEED.fullmatch(entry.seed)
    number = 0 if written is None else Decimal(written[1].replace(",", "."))
    if number < 1 or number != int(number):
        raise bad_row(entry.row, f"the seed {quoted(entry.seed)} is not a whole number from 1 up")
    return int(number)
