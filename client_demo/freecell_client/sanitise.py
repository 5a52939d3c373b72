"""Making other people's text safe to show in a terminal."""

import unicodedata

from freecell_protocol.text import plain

_MOST_MARKS = 3
# Terminals disagree on the width of the sequences that these build, which would shift the rest of a row.
_JOINING = dict.fromkeys([0x200C, 0x200D, 0x20E3, *range(0xFE00, 0xFE10), *range(0x1F3FB, 0x1F400)])


def sanitise(text: str) -> str:
    """`text` on one line, with nothing that a terminal would obey, and no towers of accents."""
    kept, marks = [], 0
    for character in plain(text).translate(_JOINING):
        marks = marks + 1 if unicodedata.category(character) in ("Mn", "Me") else 0
        if marks <= _MOST_MARKS:
            kept.append(character)
    return "".join(kept)
