"""Chromium, and a person at it who plays by real drags, taps and keys."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import TypeAlias

from playwright.async_api import Browser, JSHandle, Locator, Page, async_playwright, expect

from freecell_client import Client
from freecell_protocol.engine import HOME, Board, Game, Move, format_move
from freecell_protocol.engine.cards import RANKS, rank, suit
from tests.support.programs import require
from tests.support.racing import solution

PATIENCE_MS = 30_000
HOST = "race.test"
"""Chromium is told that this is the loopback address. Unlike `localhost` it is no secure context."""

PHONE = {"width": 360, "height": 740}
PHONE_ON_ITS_SIDE = {"width": 740, "height": 360}
LAPTOP = {"width": 1000, "height": 640}
DESKTOP = {"width": 1440, "height": 900}

SHORT_DEAL = 378
"""The solver wins it in about 30 moves, several of them runs."""
LONG_COLUMN_DEAL = 8
LONG_COLUMN_MOVES = "1a 12 12 5h 5b 52 52 32 1c 12 a2 b2 1a 12 71 72 82"
"""Without autoplay, these put 19 cards in column 2, which is as many as a column can hold."""

Appoint: TypeAlias = Callable[[str], Awaitable[object]]
"""Makes the player of a name the owner, as the operator does."""

_SUITS = ["clubs", "diamonds", "hearts", "spades"]
_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}

expect.set_options(timeout=PATIENCE_MS)

_BROKEN_OFF = re.compile("ERR_(CONNECTION_(RESET|CLOSED|ABORTED)|SOCKET_NOT_CONNECTED|EMPTY_RESPONSE)")
"""How Chromium words a request that was on its way when a test cut the network, by how far it had come."""
_OUTAGE = "^(WebSocket connection to|Failed to load resource: (net::ERR_|.* status of 503 ))"
"""Chromium itself logs each socket and read that fails, and a page has no way to stop it."""
_KNOW_PLAYER = """if (location.hostname && !sessionStorage.arrived) {
    sessionStorage.arrived = true;
    localStorage["freecell.identity"] = %s;
}"""


def zone_at_noon() -> str:
    """For a server whose daily deal must not close in the middle of a test."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+}"


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    path = require("chromium-headless-shell")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=flags)
        try:
            yield browser
        finally:
            await browser.close()


class Visitor:
    """One browser profile with one tab."""

    def __init__(self, page: Page, server_url: str) -> None:
        self.page = page
        self.url = server_url.replace("127.0.0.1", HOST)
        self._complaints: list[str] = []
        self._excused: list[str] = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self._complaints.append(error.stack or str(error)))
        page.on("console", self._note)

    @property
    def errors(self) -> list[str]:
        """What its console has complained of, and no test has excused."""
        return [each for each in self._complaints if not any(re.search(it, each) for it in self._excused)]

    def _note(self, line) -> None:
        """Chromium itself logs each poll or prefetch that is cut off, and each code that is no trial's."""
        url = line.location["url"]
        is_look_up = "status of 404" in line.text and "/api/trials/" in url and url.endswith("?limit=1")
        is_cut_off = "net::ERR_" in line.text and ("/static/" in url or _BROKEN_OFF.search(line.text))
        if line.type == "error" and not (url.endswith("/healthz") or is_look_up or is_cut_off):
            self._complaints.append(f"{line.text} ({url})")

    @classmethod
    async def arrive(cls, browser: Browser, server_url: str, as_: Client | None = None, **options):
        """`as_` is a player whom the browser already knows. `options` are Playwright's, for the profile."""
        page = await (await browser.new_context(**options)).new_page()
        if as_ is not None:  # Playwright's `storage_state` would load a page of its own to do this.
            known = json.dumps({"token": as_.token, "name": as_.player.name})
            await page.add_init_script(_KNOW_PLAYER % json.dumps(known))
        return cls(page, server_url)

    def excuse(self, pattern: str) -> None:
        """Errors that match, and later ones too: a request may still be on its way when a test ends."""
        self._excused.append(pattern)

    def excuse_outage(self) -> None:
        """For a test that broke the network, the server or its store. What a page throws still counts."""
        self.excuse(_OUTAGE)

    def excuse_refusals(self, status: int) -> None:
        """Chromium itself logs each read that the server refuses."""
        self.excuse(f"status of {status} .*/api/")

    async def open(self, path: str) -> None:
        await self.page.goto(self.url + path)

    async def go(self, path: str) -> None:
        """Move within the site, as the forward button does, without loading it again."""
        await self.page.evaluate(
            "path => { history.pushState(null, '', path); dispatchEvent(new PopStateEvent('popstate')) }",
            path,
        )

    async def registry(self) -> JSHandle:
        """The page's own `registry.js`, whose `run(name)` gives a module that has arrived."""
        return await self.page.evaluate_handle(
            'import(new URL("../registry.js", document.querySelector("script").src))'
        )

    @property
    def code(self) -> str:
        """Of the room in the address bar."""
        return self.page.url.split("/r/")[1][:6]

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    async def press(self, name: str) -> None:
        await self.button(name).click()

    async def follow(self, name: str) -> None:
        await self.page.get_by_role("link", name=name, exact=True).first.click()

    async def sees(self, text: str) -> None:
        await expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    async def sees_board(self, board: Board) -> None:
        """Wait until the table tells a screen reader of exactly this position."""
        await self.page.wait_for_function(
            """wanted => [...document.querySelectorAll('.pile')]
                .map(pile => pile.ariaLabel?.split(': ')[1]).join('|') === wanted""",
            arg="|".join(_pile_in_words(board, place) for place in range(16)),
            polling=50,  # By default it looks at every frame, and so has the page make sixty a second.
        )

    async def spots(self, board: Board, move: Move) -> list[tuple[float, float]]:
        """Where to take hold of a move's cards, and where to put them: just inside a card's top edge."""
        boxes = await self.page.evaluate(
            "places => places.map(n => document.querySelectorAll('.pile')[n].getBoundingClientRect())",
            [move.source, move.target],
        )
        spots = []
        for box, place, cards in zip(boxes, (move.source, move.target), (move.cards, 1), strict=True):
            length = len(board.piles[place]) if place < 8 else 1
            step = (box["height"] - box["width"] * 1.4) / max(1, length - 1)
            spots.append((box["x"] + box["width"] / 2, box["y"] + max(0, length - cards) * step + 6))
        return spots

    async def drag(self, board: Board, move: Move) -> None:
        start, end = await self.spots(board, move)
        await self.page.mouse.move(*start)
        await self.page.mouse.down()
        await self.page.mouse.move(*end)
        await self.page.mouse.up()

    async def tap(self, board: Board, move: Move) -> None:
        for spot in await self.spots(board, move):
            await self.page.touchscreen.tap(*spot)

    async def double_tap(self, board: Board, place: int) -> None:
        """The touches carry their own times, so a busy machine cannot pull them apart."""
        (x, y), _ = await self.spots(board, Move(place, place))
        device, now = await self.page.context.new_cdp_session(self.page), time.time()
        for i, (kind, points) in enumerate([("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])] * 2):
            touch = {"type": kind, "touchPoints": points, "timestamp": now + i * 0.04}
            await device.send("Input.dispatchTouchEvent", touch)

    async def type(self, board: Board, move: Move) -> None:
        word = format_move(move, board)
        to_empty_column = move.target < 8 and not board.piles[move.target]
        await self.page.keyboard.type(f"{word} " if to_empty_column else word)

    async def confirm(self, name: str) -> None:
        """Press a button, and then its namesake in the question that it asks."""
        await self.press(name)
        await self.page.get_by_role("dialog").last.get_by_role("button", name=name).click()

    async def look_again(self) -> None:
        """Come back to the tab, so that a page that reads every few seconds reads now."""
        await self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    async def forfeit(self) -> None:
        await self.confirm("Forfeit")

    async def win(self, deal: int) -> None:
        """Wait for a race on this deal to start, and type a whole solution."""
        await self.type_all(Game.new(deal), await asyncio.to_thread(solution, deal))

    async def type_all(self, game: Game, line: Sequence[Move]) -> None:
        """Wait for this game's position, and type the moves."""
        await self.sees_board(game.board)
        for move in line:
            await self.type(game.board, move)
            game = game.play(move)


def _pile_in_words(board: Board, place: int) -> str:
    cards = board.piles[place] if place < HOME else board.piles[place][-1:]
    ranks = [RANKS[rank(card) - 1] for card in cards]
    words = [f"{_RANKS.get(r, r)} of {_SUITS[suit(card)]}" for r, card in zip(ranks, cards, strict=True)]
    return ", ".join(reversed(words)) or "empty"
