"""Using the app as a person does: by keys, by the mouse, and by reading the screen."""

from contextlib import asynccontextmanager

import pytest
from rich.cells import cell_len
from textual import events
from textual.keys import _character_to_key

from freecell_client import Client, identity
from freecell_client.terminal.app import RaceApp
from freecell_protocol.engine import card_name, format_move
from tests.support.racing import eventually

_PIPS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def face(card: int) -> str:
    """As the screen writes it, such as `10♦`."""
    rank, suit = card_name(card)
    return f"{rank.replace('T', '10'):>2}{_PIPS[suit]}"


class Terminal:
    """Input is posted as the driver posts it, with no pause between events, as from a very fast typist."""

    def __init__(self, app: RaceApp, pilot) -> None:
        self.app, self.pilot = app, pilot

    @property
    def room(self):
        return self.app.last_page.room

    @property
    def lines(self) -> list[str]:
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    async def shows(self, *words: str) -> None:
        await self._until(lambda text: all(word in text for word in words), f"never showed {words}")

    async def hides(self, word: str) -> None:
        await self._until(lambda text: word not in text, f"still shows {word!r}")

    async def first_cell_holds(self, card: str) -> None:
        await self._until(lambda _: self.lines[2][:7].strip(" ╭─╮") == card, f"never had {card!r} in cell a")

    async def _until(self, holds, failure: str) -> None:
        try:
            await eventually(lambda: self._is_laid_out() and holds(self.text))
        except TimeoutError:
            pytest.fail(f"the screen {failure}:\n{self.text}")

    def _is_laid_out(self) -> bool:
        """Until then `text` mixes what is new with widgets that have gone, which no terminal is sent."""
        return all(each.display and each.is_attached for each in self.app.screen._compositor.visible_widgets)

    def type(self, text: str) -> None:
        for character in text:
            self.app.post_message(events.Key(_character_to_key(character), character))

    def press(self, *keys: str) -> None:
        for key in keys:
            self.app.post_message(events.Key(key, None))

    def paste(self, text: str) -> None:
        self.app.post_message(events.Paste(text))

    async def answer(self, prompt: str, text: str) -> None:
        await self.shows(prompt)
        self.type(text)
        await self.shows(text[-20:])
        self.press("enter")

    def type_moves(self, moves) -> None:
        game = self.room.game
        for move in moves:
            self.type(f"{format_move(move, game.board)} ")
            game = game.play(move)

    def find(self, word: str, below: int = 0) -> tuple[int, int]:
        y, line = next((y, line) for y, line in enumerate(self.lines) if y >= below and word in line)
        return cell_len(line[: line.index(word)]), y

    def drag(self, start: tuple[int, int], end: tuple[int, int], button: int = 1) -> None:
        for kind, (x, y) in ((events.MouseDown, start), (events.MouseUp, end)):
            self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))

    def click(self, at: tuple[int, int], button: int = 1) -> None:
        self.drag(at, at, button)


@asynccontextmanager
async def terminal(url: str, name: str | None = "Heron", *, size=(80, 24), watch=None, **options):
    client = Client(url, patience=None) if name is None else await identity.sign_in(url, name)
    if watch is not None:
        options["watching"] = await client.watch(watch, caster_key=options.get("caster_key"))
    app = RaceApp(client, **options)
    try:
        async with app.run_test(size=size) as pilot:
            yield Terminal(app, pilot)
    finally:
        await app.session.client.close()


@asynccontextmanager
async def racing(club, *, url=None, size=(80, 24), **settings):
    """Heron at the terminal and Magpie, the host, on the SDK, just after the start of deal 1."""
    [rival] = await club.room("Magpie", **settings)
    async with terminal(url or club.url, code=rival.code, size=size) as screen:
        await rival.until(lambda: len(rival.racers) == 2)
        await rival.start()
        await screen.shows("can move 5", "Type from and to", " 6♠")
        await rival.started()
        yield screen, rival
