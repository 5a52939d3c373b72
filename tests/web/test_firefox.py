"""The main race, in Firefox."""

import pytest

from freecell_client import Settings
from freecell_protocol.engine import Board, Game, Move
from tests.support.racing import solution
from tests.web.browsing import LAPTOP, PHONE, SHORT_DEAL
from tests.web.firefox import Spot, Window, firefox

pytestmark = pytest.mark.asyncio(loop_scope="session")

_BOXES = "(...places) => places.map(n => document.querySelectorAll('.pile')[n].getBoundingClientRect())"


async def spots(window: Window, board: Board, move: Move) -> list[Spot]:
    """Just inside the top edge of the first card to move, and of the pile that it goes to."""
    source, target = await window.evaluate(_BOXES, move.source, move.target)
    length = len(board.piles[move.source]) if move.source < 8 else 1
    step = (source["height"] - source["width"] * 1.4) / max(1, length - 1)
    depths = (length - move.cards) * step, 0
    return [
        (box["x"] + box["width"] / 2, box["y"] + depth + 6)
        for box, depth in zip((source, target), depths, strict=True)
    ]


async def test_two_racers_join_by_a_link_and_click_and_drag_to_the_results(club, tmp_path):
    host = await club.player("Kestrel")
    code = (await host.create(Settings(deal=SHORT_DEAL, countdown=0, grace=0))).code
    line = solution(SHORT_DEAL)
    async with firefox(tmp_path / "firefox") as browser:
        wren = await browser.window(f"{club.url}/r/{code}", LAPTOP)
        heron = await browser.window(f"{club.url}/r/{code}", PHONE)
        for window, name in (wren, "Wren"), (heron, "Heron"):
            await window.press("", ".join-form input")
            await window.type(name)
            await window.press("Join the race")

        for window, moves in (heron, line[:3]), (wren, line):
            await window.sees("", ".board.is-dealt")
            await window.press("No thanks")
            game = Game.new(SHORT_DEAL)
            for i, move in enumerate(moves):
                await (window.drag if i % 2 else window.click)(*await spots(window, game.board, move))
                game = game.play(move)
        await wren.sees("You win!", "h1")
        await heron.sees("Wren wins", "h1")
        await heron.sees("", ".plot svg")
    assert browser.errors == []
    standings = (await host.race(code)).standings
    assert [(racer.name, racer.moves) for racer in standings] == [("Wren", len(line)), ("Heron", 3)]
