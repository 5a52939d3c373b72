"""Watching a race and its replay: the delay, the keys, and room for everyone."""

import pytest
from playwright.async_api import expect

from tests.support.racing import play, solution

pytestmark = pytest.mark.asyncio(loop_scope="session")

SMALL_DESKTOP = {"width": 1280, "height": 800}
NAMES = "Wren", "Rook", "Lark", "Kite"
IS_WHOLE = "list => list.scrollHeight <= list.clientHeight"


async def test_a_delayed_board_and_its_replay_describe_what_they_show(visit, club):
    wren, _ = await club.race(*NAMES[:2], spectator_delay=600)
    await play(wren, solution())
    viewer = await visit(f"/r/{wren.code}")
    await viewer.sees("Boards 10 min behind")
    tile = viewer.page.locator(f".tile[data-seat='{wren.seat}']")
    await expect(tile.locator(".score")).to_have_text("0/52")
    await expect(tile.locator(".verdict")).to_be_hidden()
    await expect(viewer.page.locator(".standings .won")).to_be_visible()
    await viewer.go(f"/r/{wren.code}/replay")
    await viewer.sees("its moves are shown 10 min late")
    await expect(viewer.page.locator(".readout")).to_have_count(0)


async def test_four_racers_fit_and_a_replay_keeps_its_keys_and_shows_who_gave_up(visit, club):
    wren, rook, lark, kite = await club.race(*NAMES)
    await play(rook, solution()[:3])
    await rook.forfeit()
    await play(wren, solution())
    viewer = await visit(f"/r/{wren.code}", viewport=SMALL_DESKTOP)
    page = viewer.page
    await viewer.sees("takes the lead")
    assert await page.locator(".standings").evaluate(IS_WHOLE)
    await viewer.press("Enlarge the board of Lark")
    await page.get_by_role("heading", level=1).click()
    await page.keyboard.press("Escape")
    await expect(page.locator(".spotlight")).to_be_hidden()

    await play(lark, solution()[:3])
    await lark.forfeit()
    await kite.forfeit()
    await viewer.go(f"/r/{wren.code}/replay?t=0")
    score = page.locator(f".tile[data-seat='{rook.seat}'] .score")
    await expect(score).to_have_text("0/52")
    await viewer.sees("Turning points")
    assert await page.locator(".compare").evaluate(IS_WHOLE)
    await page.get_by_role("radio", name="1\u00d7", exact=True).click()
    await page.keyboard.press("ArrowRight")
    await expect(page.get_by_role("radio", name="1\u00d7", exact=True)).to_be_checked()
    await page.keyboard.press("End")
    await page.keyboard.press("ArrowLeft")
    await expect(score).to_have_text("Forfeited")
    await expect(page.locator(f".tile[data-seat='{rook.seat}'] .verdict")).to_be_hidden()
    await page.keyboard.press("Home")
    await expect(score).to_have_text("0/52")
    await page.get_by_role("radio", name="2\u00d7").click()
    await page.keyboard.press("Space")
    await expect(score).to_have_text("Forfeited")
