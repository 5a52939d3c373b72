"""Carrying a player to and from a browser, and changing names."""

from rich.text import Text
from textual.app import ComposeResult

from freecell_protocol.links import private_link

from ...sanitise import sanitise
from ..keys import Key
from ..palette import GOLD, HEADING, MUTED
from ..text_layout import wrap
from ..widgets.canvas import Canvas
from .page import Page


class IdentityPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._revealed = False

    def body(self) -> ComposeResult:
        yield Canvas(self._explanation, classes="prose")

    def title_line(self) -> tuple[Text, Text]:
        return Text("Your identity", "bold"), Text(self.session.client.url, MUTED)

    def keys(self) -> list[Key]:
        return [
            Key("s", "hide link" if self._revealed else "show link", self._toggle),
            Key("y", "copy link", lambda: self.copy(self._link)),
            Key("p", "paste a link", lambda: self.ask("Private link:", self._become)),
            Key("n", "another name", lambda: self.ask("Name:", self._become)),
            Key("q", "back", self.dismiss),
            Key("escape", "", self.dismiss),
        ]

    @property
    def _link(self) -> str:
        return private_link(self.session.share_url, self.session.client.token or "")

    def _toggle(self) -> None:
        self._revealed = not self._revealed

    def _become(self, typed: str) -> None:
        async def become() -> None:
            await self.session.become(typed)
            self._revealed = False
            self.tell(f"You are now {self.session.player_name}.")

        self.attempt(become, once="sign in")

    def _explanation(self, width: int, _: int) -> list[Text]:
        link = self._link if self._revealed else private_link(self.session.share_url, "•" * 12)
        paragraphs = [
            Text.assemble("You are ", (self.session.player_name, f"bold {GOLD}"), "."),
            Text(),
            Text("TO A BROWSER", HEADING),
            Text("Open your private link there. Anyone who has it can play as you."),
            Text(sanitise(link), GOLD),
            Text(),
            Text("FROM A BROWSER", HEADING),
            Text("Copy your private link or a pairing link there, then press p and paste it."),
            Text(),
            Text("ANOTHER NAME", HEADING),
            Text("Press n. Each name is a player with races of its own, and this one stays yours."),
        ]
        return [line for paragraph in paragraphs for line in wrap(paragraph, width)]
