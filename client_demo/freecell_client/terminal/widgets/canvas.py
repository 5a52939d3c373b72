"""The one way that text reaches the screen."""

from collections.abc import Callable

from rich.segment import Segment
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from ...sanitise import sanitise


class Canvas(Widget):
    """Shows the lines that `draw(width, height)` gives. It reads no markup and emits no control codes."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int, int], list[Text]], *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._draw = draw
        self._lines: list[Text] = []

    def redraw(self) -> None:
        """Repaint, if anything has changed."""
        width, height = self.size
        lines = self._draw(width, height)[:height] if width and height else []
        if [(line, line.style) for line in lines] != [(line, line.style) for line in self._lines]:
            self._lines = lines
            self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def render_line(self, y: int) -> Strip:
        line = Text.assemble(self._lines[y]) if y < len(self._lines) else Text()
        base = self.rich_style
        segments = [
            Segment(_harmless(segment.text), base + segment.style)
            for segment in line.render(self.app.console)
        ]
        return Strip(segments).adjust_cell_length(self.size.width, base)


def _harmless(text: str) -> str:
    return text if text.isprintable() else "".join(sanitise(character) or " " for character in text)
