"""The bottom line: the keys that work now, each of which can also be clicked."""

from collections.abc import Callable

from rich.text import Text
from textual import events

from ..keys import Key
from ..palette import GOLD
from .canvas import Canvas


class KeyBar(Canvas):
    def __init__(self, keys: Callable[[], list[Key]]) -> None:
        super().__init__(self._bar)
        self._keys = keys
        self._spans: list[tuple[range, Key]] = []

    def _bar(self, width: int, _: int) -> list[Text]:
        keys = [key for key in self._keys() if key.label]
        needed = sum(len(key.cap) + 1 + len(key.label) for key in keys)
        gap = " " * max(1, min(3, (width - needed) // max(1, len(keys) - 1)))
        line, self._spans = Text(), []
        for key in keys:
            start = line.cell_len
            line.append(key.cap, f"bold {GOLD}").append(f" {key.label}")
            self._spans.append((range(start, line.cell_len), key))
            line.append(gap)
        return [line]

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        for span, key in self._spans:
            if at is not None and at.x in span and key.label in [each.label for each in self._keys()]:
                key.press()
