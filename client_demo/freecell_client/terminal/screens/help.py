"""The rules and the keys, on one screen."""

from rich.text import Text
from textual.app import ComposeResult

from ..keys import Key
from ..palette import GOLD, HEADING
from ..text_layout import wrap
from ..widgets.canvas import Canvas
from .page import Page

_RULES = (
    "Get all 52 cards home, each suit from ace to king. Columns build down in alternating colours. "
    "A cell holds one card, and an empty column takes any. Free cells and empty columns let longer runs move."
)
_SECTIONS = {
    "TYPING A MOVE": {
        "3a  52  ah": "From, then to: columns 1-8, cells a-d, and h for home.",
        "33": "The same key twice makes the obvious move.",
        "83 enter": "To an empty column: enter moves the run, space one card,",
        "83v4": "and v a number of cards. Esc puts the cards back.",
    },
    "WITH THE MOUSE": {
        "click, drag": "Click a card and then its place, or drag it there.",
        "double-click": "The obvious move. So is a right-click.",
    },
    "IN A ROOM": {
        "u  r  i  f": "Undo, restart, hint, forfeit. Enter auto-completes.",
        "↑ ↓  w": "Choose a racer; see their board, if the room allows it.",
        "x  k": "Host: remove or disqualify that racer; cancel the room.",
        "t  y  m  ctrl+q": "Talk; copy the link; mute the bell; quit and keep your seat.",
        "v  g  c": "Afterwards: review; race a ghost; copy your challenge link.",
    },
}


class HelpPage(Page):
    def body(self) -> ComposeResult:
        yield Canvas(self._manual, classes="prose")

    def title_line(self) -> tuple[Text, Text]:
        return Text("How to play", "bold"), Text()

    def keys(self) -> list[Key]:
        return [Key(name, "back" if name == "escape" else "", self.dismiss) for name in ("escape", "q", "?")]

    def _manual(self, width: int, _: int) -> list[Text]:
        lines = wrap(Text(_RULES), min(width, 100))
        for heading, entries in _SECTIONS.items():
            lines += [Text(), Text(heading, HEADING)]
            lines += [Text.assemble((f"{keys:16}", GOLD), meaning) for keys, meaning in entries.items()]
        return lines
