"""A player's figures on their page."""

import msgspec
import pytest
from playwright.async_api import expect

from freecell_protocol.reports import Stats
from tests.support.racing import eventually, play, solution
from tests.web.access import problems_of
from tests.web.browsing import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


def figures(visitor):
    return visitor.page.locator(".player-figures dd")


async def test_figures_start_with_the_first_game(visit, club):
    wren = await visit("/p/Wren", "Wren", viewport=PHONE)
    await wren.sees("No games yet")
    for moves in solution(), solution()[:1]:
        [room] = await club.race("Wren")
        await play(room, moves)
    await room.forfeit()

    async def is_counted():
        return (await club.clients["Wren"].player_page("Wren")).stats.games == 2

    await eventually(is_counted)
    await wren.go("/p/Wren")
    await expect(figures(wren)).to_contain_text(["2", "50% 1 win", "0", "1", "0:", "0:"])
    await wren.sees("A trend shows after 5 more timed wins.")


async def test_a_long_record_has_a_trend_and_a_chart_that_fit_a_phone(visit, club):
    times = [*range(190_000, 92_000, -1000), 7_200_000, 61_000]
    stats = Stats(
        games=12_345,
        wins=12_344,
        streak=3,
        best_streak=12_341,
        best_ms=61_000,
        median_ms=141_500,
        trend_ms=-12_300,
        recent_ms=times,
    )
    page = msgspec.structs.replace(await (await club.player("Wren")).player_page("Wren"), stats=stats)
    visitor = await visit(None, viewport=PHONE)
    await visitor.page.route(
        "**/api/players/Wren*", lambda route: route.fulfill(json=msgspec.to_builtins(page))
    )
    await visitor.open("/p/Wren")
    await expect(figures(visitor)).to_have_text(["12345", "99% 12344 wins", "3", "12341", "2:21.5", "1:01.0"])
    await visitor.sees("Getting faster. The last 10 timed wins were 12.3 s faster than the 10 before.")
    chart = visitor.page.get_by_role("img", name="The last 100 timed wins: fastest 1:01.0, slowest 2:00:00.0")
    await expect(chart.locator("rect")).to_have_count(100)
    await expect(chart).to_contain_text("7:05+")
    assert await problems_of(visitor.page, "figures") == []
