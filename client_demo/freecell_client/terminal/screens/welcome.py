"""Asking for a name, and for its password or a code if it is from another device."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Center, Vertical
from textual.widgets import Input

from freecell_protocol.errors import Refusal

from ...sanitise import sanitise
from .. import palette
from ..keys import Key
from ..text_layout import centre, clip, sentence, wrap
from ..widgets.canvas import Canvas
from .page import Page

_ADVICE = "Already playing in a browser? Type your name and press ctrl+p, or paste a pairing or private link."


class Welcome(Page):
    """Calls `then` once the player is signed in. `problem` says why the name they had will not do."""

    AUTO_FOCUS = "#name"

    def __init__(self, then: Callable[[], object], problem: str = "") -> None:
        super().__init__()
        self._then, self._problem = then, problem
        self._claimed: str | None = None
        """The name whose password is being asked for."""
        self._is_invited = False
        self._name_entry = Input(placeholder="Your name", id="name", max_length=1000)

    def body(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Canvas(self._greeting, classes="greeting")
            yield Center(self._name_entry)
            yield Canvas(self._advice, classes="advice")

    def title_line(self) -> tuple[Text, Text]:
        return Text("FreeCell Race", "bold"), Text(self.session.client.url, palette.MUTED)

    def keys(self) -> list[Key]:
        go_on = Key("enter", "go on", lambda: self.attempt(self._sign_in, once="sign in"))
        if self._claimed is not None:
            return [go_on, Key("escape", "back", lambda: self._ask_for(None))]
        return [
            go_on,
            Key("ctrl+p", "password or code", lambda: self._ask_for(self._name_entry.value.strip())),
            Key("escape", "quit", self.app.exit),
        ]

    def _ask_for(self, claimed: str | None) -> None:
        """That name's password, or with None a name again."""
        entry = self._name_entry
        entry.value, entry.password = self._claimed or "", claimed is not None
        entry.placeholder = "Your name" if claimed is None else ""
        entry.select_all()
        self._claimed, self._problem = claimed, ""

    async def _sign_in(self) -> None:
        if not (typed := self._name_entry.value).strip():
            return
        if self._claimed is None and self.session.take_invitation(typed):
            self._name_entry.value, self._problem, self._is_invited = "", "", True
            return
        try:
            if self._claimed is None:
                await self.session.become(typed.strip())
            else:
                await self.session.sign_in(self._claimed, typed)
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
        return [centre(line, width) for line in (*cards, *words, Text(self._prompt_words()))]

    def _prompt_words(self) -> str:
        if self._claimed is None:
            return f"{'You are invited. ' * self._is_invited}What should the others call you?"
        if not self._claimed:
            return "Your pairing or recovery code:"
        return f"The password of {clip(self._claimed, 20)}, or a pairing code:"

    def _advice(self, width: int, _: int) -> list[Text]:
        advice = Text(_ADVICE if self._claimed is None else "What you type is hidden.", palette.MUTED)
        problem = Text(sentence(sanitise(self._problem)) if self._problem else "", palette.BAD)
        return [centre(line, width) for text in (problem, advice) for line in wrap(text, width)]
