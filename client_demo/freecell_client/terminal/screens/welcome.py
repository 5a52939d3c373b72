"""Asking for a name."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Center, Vertical
from textual.widgets import Input

from freecell_protocol.errors import Refusal

from ...sanitise import sanitise
from .. import palette
from ..keys import Key
from ..text_layout import centre, sentence, wrap
from ..widgets.canvas import Canvas
from .page import Page


class Welcome(Page):
    """Calls `then` once the player is signed in. `problem` says why the name they had will not do."""

    AUTO_FOCUS = "#name"

    def __init__(self, then: Callable[[], object], problem: str = "") -> None:
        super().__init__()
        self._then, self._problem = then, problem
        self._name_entry = Input(placeholder="Your name", id="name", max_length=1000)

    def body(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Canvas(self._greeting, classes="greeting")
            yield Center(self._name_entry)
            yield Canvas(self._advice, classes="advice")

    def title_line(self) -> tuple[Text, Text]:
        return Text("FreeCell Race", "bold"), Text(self.session.client.url, palette.MUTED)

    def keys(self) -> list[Key]:
        return [
            Key("enter", "go on", lambda: self.attempt(self._sign_in, once="sign in")),
            Key("escape", "quit", self.app.exit),
        ]

    async def _sign_in(self) -> None:
        if not (typed := self._name_entry.value.strip()):
            return
        try:
            await self.session.become(typed)
        except (Refusal, OSError) as error:
            self._problem = str(error)
            self._name_entry.select_all()
        else:
            self._then()

    def _greeting(self, width: int, _: int) -> list[Text]:
        red = f"bold {palette.RED_INK} on {palette.RED_CARD}"
        black = f"bold {palette.BLACK_INK} on {palette.BLACK_CARD}"
        aces = list(zip("♠♥♣♦", (black, red, black, red), strict=True))
        cards = [
            Text("  ").join(Text(row.format(pip), style) for pip, style in aces)
            for row in (" A{}   ", "      ", "   A{} ")
        ]
        words = [Text(), Text("Same deal. First to get every card home wins.", "bold"), Text()]
        return [centre(line, width) for line in (*cards, *words, Text("What should the others call you?"))]

    def _advice(self, width: int, _: int) -> list[Text]:
        advice = Text("Already playing in a browser? Paste your private link.", palette.MUTED)
        problem = Text(sentence(sanitise(self._problem)) if self._problem else "", palette.BAD)
        return [centre(line, width) for text in (problem, advice) for line in wrap(text, width)]
