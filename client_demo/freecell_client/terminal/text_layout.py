"""Fitting text, other people's above all, into the cells of a terminal."""

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from ..sanitise import sanitise

_WRAPPER = Console()


def clip(text: str, width: int) -> str:
    """Tamed, and no wider than `width`."""
    text = sanitise(text)
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def fit(text: str, width: int) -> str:
    """Tamed, and exactly `width` wide."""
    return set_cell_size(clip(text, width), max(0, width))


def sentence(text: str) -> str:
    """An error's message as a sentence."""
    text = sanitise(text)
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
