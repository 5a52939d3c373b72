"""Checking a roster's names and seeds, and putting the names in order."""

import re
from decimal import Decimal

from ..errors import Refusal
from ..text import clean_name, name_key
from .contacts import without_contact
from .rows import MOST_NAMES, PLACEHOLDERS, Entry, Notes, bad_roster, bad_row, quoted
from .sheets import from_cell

_SEED = re.compile(r"['#]?\s*\+?(\d{1,6}(?:[.,]\d{0,9})?(?:e\+?0?\d)?)(?:st|nd|rd|th)?", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!|ERROR!|SPILL!|CALC!)")


def in_seed_order(entries: list[Entry], longest: int, notes: Notes) -> list[str]:
    """The unseeded come last, in the file's order. Raises Refusal."""
    if not entries:
        raise bad_roster("there are no names in it")
    if len(entries) > MOST_NAMES:
        raise bad_row(entries[MOST_NAMES].row, f"a roster has at most {MOST_NAMES} names")
    rows: dict[str, int] = {}
    seeded: dict[int, Entry] = {}
    unseeded = []
    for entry in entries:
        name = _name(entry, longest, notes)
        if (first := rows.setdefault(name_key(name), entry.row)) != entry.row:
            raise bad_row(entry.row, f"{quoted(name)} is also in row {first}; remove one, or tell them apart")
        if (seed := _seed(entry)) is None:
            unseeded.append(name)
        elif seed in seeded:
            raise bad_row(entry.row, f"seed {seed} is also in row {seeded[seed].row}")
        else:
            seeded[seed] = entry._replace(name=name)
    return [*(seeded[seed].name for seed in sorted(seeded)), *unseeded]


def _name(entry: Entry, longest: int, notes: Notes) -> str:
    written = " ".join(from_cell(entry.name).split())
    if "\ufffd" in written:
        raise bad_row(entry.row, f"{quoted(written)} seems to be in another encoding; save the file as UTF-8")
    if _SPREADSHEET_ERROR.fullmatch(entry.name):
        raise bad_row(entry.row, f"{written} is a spreadsheet's error, not a name")
    try:
        bare = without_contact(written)
        if bare != written:
            notes.about(entry.row, bare, "A contact detail was taken off the name")
        return clean_name(bare, longest)
    except Refusal as refusal:
        raise bad_row(entry.row, f"{quoted(written)}: {refusal}") from None


def _seed(entry: Entry) -> int | None:
    if entry.seed.lower() in PLACEHOLDERS:
        return None
    written = _SEED.fullmatch(entry.seed)
    number = 0 if written is None else Decimal(written[1].replace(",", "."))
    if number < 1 or number != int(number):
        raise bad_row(entry.row, f"the seed {quoted(entry.seed)} is not a whole number from 1 up")
    return int(number)
