"""Fitting text, other people's above all, into the cells of a terminal."""

import unicodedata

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from freecell_protocol.text import plain

_WRAPPER = Console()
_MOST_MARKS = 3
# Terminals disagree on the width of the sequences that these build, which would shift the rest of a row.
_JOINING = dict.fromkeys([0x200C, 0x200D, 0x20E3, *range(0xFE00, 0xFE10), *range(0x1F3FB, 0x1F400)])


def tame(text: str) -> str:
    """`text` on one line, with nothing that a terminal would obey, and no towers of accents."""
    kept, marks = [], 0
    for character in plain(text).translate(_JOINING):
        marks = marks + 1 if unicodedata.category(character) in ("Mn", "Me") else 0
        if marks <= _MOST_MARKS:
            kept.append(character)
    return "".join(kept)


def clip(text: str, width: int) -> str:
    """Tamed, and no wider than `width`."""
    text = tame(text)
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def fit(text: str, width: int) -> str:
    """Tamed, and exactly `width` wide."""
    return set_cell_size(clip(text, width), max(0, width))


def sentence(text: str) -> str:
    """An error's message as a sentence."""
    text = tame(text)
    text = text if text.startswith("http") else text[:1].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) else f"{text}."


def wrap(text: Text, width: int) -> list[Text]:
    return list(text.wrap(_WRAPPER, max(1, width)))


def centre(text: Text, width: int) -> Text:
    return Text.assemble(" " * max(0, (width - text.cell_len) // 2), text)


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end of a line. It is `left` that gives way."""
    left = left.copy()
    left.truncate(max(1, width - right.cell_len - 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)
