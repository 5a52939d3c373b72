"""A drawing that is taller than the screen."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from ..keys import Key
from ..palette import MUTED
from .canvas import Canvas

_STEP = 2


class Scroll(Canvas):
    """Until it is scrolled, it keeps the first line that holds `mark` in sight."""

    def __init__(self, lines: Callable[[int], list[Text]], *, mark: str) -> None:
        super().__init__(self._window)
        self._source, self._mark = lines, mark
        self._top, self._last_top = 0, 0
        self._following = True

    def keys(self) -> list[Key]:
        page = max(1, self.size.height - 3)
        steps = {"up": -_STEP, "down": _STEP, "pageup": -page, "pagedown": page}
        steps |= {"home": -self._last_top, "end": self._last_top}
        return [Key(name, "", partial(self._move, by)) for name, by in steps.items()]

    def follow_mark(self) -> None:
        self._following, self._top = True, 0

    def on_mouse_scroll_down(self) -> None:
        self._move(_STEP)

    def on_mouse_scroll_up(self) -> None:
        self._move(-_STEP)

    def _move(self, by: int) -> None:
        self._following, self._top = False, self._top + by
        self.redraw()

    def _window(self, width: int, height: int) -> list[Text]:
        lines = self._source(width)
        room = height if len(lines) <= height else height - 1
        if self._following:
            marked = next((n for n, line in enumerate(lines) if self._mark in line.plain), None)
            if marked is not None and not self._top <= marked < self._top + room - 2:
                self._top = marked - room // 2
        self._last_top = max(0, len(lines) - room)
        top = self._top = max(0, min(self._top, self._last_top))
        more = [f"{arrow} {n} more" for arrow, n in (("↑", top), ("↓", self._last_top - top)) if n]
        return [*lines[top : top + room], Text(f" {'   '.join(more)}", MUTED)]
