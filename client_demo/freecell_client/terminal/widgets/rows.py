"""A list that scrolls, with a cursor that stays on its item when the list changes."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual import events

from ..keys import Key
from ..palette import CHOSEN, GOLD, MUTED
from ..text_layout import wrap
from .canvas import Canvas

T = TypeVar("T")
_PAGE = 10


class Rows(Canvas, Generic[T]):
    """`row(item, width)` draws an item, and `identify` tells items apart. The heading takes one line.

    A click moves the cursor, and a click on the cursor's row calls `activate`. The row for which
    `pinned` is true stays in sight.
    """

    def __init__(
        self,
        items: Callable[[], Sequence[T]],
        row: Callable[[T, int], Text],
        identify: Callable[[T], Hashable],
        *,
        heading: Callable[[int], Text],
        empty: Callable[[], str] = str,
        activate: Callable[[T], object] | None = None,
        pinned: Callable[[T], bool] | None = None,
        classes: str = "",
    ) -> None:
        super().__init__(self._list, classes=classes)
        self.cursor: Hashable | None = None
        self._items, self._row, self._identify = items, row, identify
        self._heading, self._empty, self._activate, self._pinned = heading, empty, activate, pinned
        self._first = 0
        self._visible: Sequence[T] = []

    @property
    def chosen(self) -> T | None:
        """The item under the cursor, which is the first until it is moved."""
        items = self._items()
        return items[self._index(items)] if items else None

    def keys(self) -> list[Key]:
        return [
            Key("up", "", lambda: self.step(-1)),
            Key("down", "", lambda: self.step(1)),
            Key("pageup", "", lambda: self.step(-_PAGE)),
            Key("pagedown", "", lambda: self.step(_PAGE)),
        ]

    def step(self, by: int) -> None:
        if items := self._items():
            self.cursor = self._identify(items[max(0, min(len(items) - 1, self._index(items) + by))])
            self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.step(1)

    def on_mouse_scroll_up(self) -> None:
        self.step(-1)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or not 1 <= at.y <= len(self._visible):
            return
        item = self._visible[at.y - 1]
        if self._activate is not None and item == self.chosen:
            self._activate(item)
        self.cursor = self._identify(item)
        self.redraw()

    def _index(self, items: Sequence[T]) -> int:
        return next((n for n, item in enumerate(items) if self._identify(item) == self.cursor), 0)

    def _list(self, width: int, height: int) -> list[Text]:
        items = self._items()
        lines = [Text.assemble("  ", self._heading(width - 2))]
        if not items:
            self._visible = []
            return lines + [Text.assemble("  ", line) for line in wrap(Text(self._empty(), MUTED), width - 2)]
        index = self._index(items)
        room = len(items) if len(items) < height else max(1, height - 2)
        self._visible = self._window(items, index, room)
        for item in self._visible:
            here = item is items[index]
            line = Text.assemble(("▸ " if here else "  ", GOLD), self._row(item, width - 2))
            line.truncate(width, pad=True)
            if here:
                line.stylize_before(CHOSEN)
            lines.append(line)
        if hidden := len(items) - len(self._visible):
            lines.append(Text(f"  ↑↓ {hidden} more", MUTED))
        return lines

    def _window(self, items: Sequence[T], index: int, room: int) -> list[T]:
        self._first = max(0, index - room + 1, min(self._first, index, len(items) - room))
        shown = list(range(self._first, self._first + room))
        pin = next((n for n, item in enumerate(items) if self._pinned and self._pinned(item)), None)
        if pin is not None and pin not in shown and room > 1:
            shown[0 if index == shown[-1] else -1] = pin
        return [items[n] for n in sorted(shown)]
