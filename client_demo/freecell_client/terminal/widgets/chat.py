"""A room's chat, newest at the bottom."""

from rich.text import Text

from ...sanitise import sanitise
from ...sdk.room import Room
from ..palette import GOOD, HEADING, MUTED
from ..text_layout import clip, wrap
from .canvas import Canvas


class Chat(Canvas):
    def __init__(self, room: Room) -> None:
        super().__init__(self._tail)
        self._room = room
        self._back = 0
        self._wrapped: list[Text] = []
        self._wrapped_for: object = None

    def on_mouse_scroll_up(self) -> None:
        self._back += 1
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self._back -= 1
        self.redraw()

    def _tail(self, width: int, height: int) -> list[Text]:
        chat = self._room.chat
        if not chat:
            return [Text("CHAT", HEADING), Text("Nothing said yet.", MUTED)]
        if self._wrapped_for != (width, *chat):  # A moderator can hide any line, or put it back.
            self._wrapped_for, self._wrapped, self._back = (width, *chat), [], 0
            for line in chat:
                name = f"{clip(line.name, max(8, width // 3))}: "
                first, *rest = wrap(Text.assemble((name, f"bold {GOOD}"), sanitise(line.text)), width - 1)
                # Indented, so that the rest of a line cannot pass for someone else's.
                self._wrapped += [first, *(Text.assemble(" ", each) for each in rest)]
        self._back = max(0, min(self._back, len(self._wrapped) - height + 1))
        end = len(self._wrapped) - self._back
        return [Text("CHAT", HEADING), *self._wrapped[max(0, end - height + 1) : end]]
