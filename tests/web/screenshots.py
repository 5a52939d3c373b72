"""Pictures of the browser client, taken against a real server.

`python -m tests.web.screenshots` writes the README's picture.
`python -m tests.web.screenshots FOLDER` writes every screen at three sizes and in both themes there.
"""

import asyncio
import os
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import Browser

from tests.support.commands import freecell_server
from tests.support.racing import Club, play, solution
from tests.support.server_process import ServerProcess
from tests.web.access import problems_of
from tests.web.browsing import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, Appoint, Visitor, chromium
from tests.web.tour import community_tour, tour
from tests.web.tournament_tour import tournament_tour
from tests.web.trial_tour import slow_trial_tour

README_PICTURE = Path(__file__).parents[2] / "docs" / "screenshot.png"
_DEAL = 617
_CLOCK_SECONDS = 47
"""The clock in the picture is the real one, and should show a time that a person could have taken."""


async def readme_picture(browser: Browser, club: Club) -> None:
    racers = await club.race("Wren", "Heron", "Kestrel", "Puffin", "Avocet", deal=_DEAL, hints=True)
    line = solution(_DEAL)
    for racer, share in zip(racers, (0.7, 0.9, 0.6, 0.8, 0.45), strict=True):
        await play(racer, line[: int(len(line) * share)])
    await asyncio.sleep(_CLOCK_SECONDS)
    await racers[2].say("Who buried the three of hearts?")
    await racers[1].say("Try clearing column five")
    await club.spectator(racers[0].code)
    visitor = await Visitor.arrive(browser, club.url, club.clients["Wren"], viewport=DESKTOP)
    await visitor.open(f"/r/{racers[0].code}")
    await visitor.sees_board(racers[0].game.board)
    await visitor.sees("1 watching")
    await visitor.page.screenshot(path=README_PICTURE, animations="disabled")
    print(README_PICTURE)


async def _every_stop(visitor: Visitor, club: Club, appoint: Appoint) -> AsyncIterator[str]:
    for stops in (
        tour(visitor, club, crowd=64),
        tournament_tour(visitor, club),
        slow_trial_tour(visitor, club),
        community_tour(visitor, club, appoint),
    ):
        async for screen in stops:
            yield screen


async def every_screen(browser: Browser, club: Club, folder: Path) -> None:
    visitor = await Visitor.arrive(browser, club.url, viewport=DESKTOP)
    page, problems = visitor.page, []

    def appoint(name: str):
        return freecell_server("appoint", name, "--data-dir", os.environ["FREECELL_CONFIG_DIR"])

    device = await page.context.new_cdp_session(page)
    async for screen in _every_stop(visitor, club, appoint):
        for size in PHONE, PHONE_ON_ITS_SIDE, DESKTOP:
            await device.send("Emulation.setTouchEmulationEnabled", {"enabled": size is not DESKTOP})
            await page.set_viewport_size(size)
            for theme in "dark", "light":
                await page.emulate_media(color_scheme=theme)
                await page.locator(f"html[data-theme={theme}]").wait_for()
                path = folder / f"{screen}-{size['width']}x{size['height']}-{theme}.png"
                await page.screenshot(path=path, animations="disabled")
        problems += await problems_of(page, screen)
        await page.set_viewport_size(DESKTOP)
        print(folder / f"{screen}-*.png")
    if problems or visitor.errors:
        sys.exit("\n".join([*problems, *visitor.errors]))


@asynccontextmanager
async def studio() -> AsyncIterator[tuple[Browser, Club]]:
    """A browser, and a server with nothing of the developer's own in it."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in [name for name in os.environ if name == "REDIS_URL" or name.startswith("FREECELL_")]:
            del os.environ[name]
        os.environ["FREECELL_CONFIG_DIR"] = scratch
        with ServerProcess("--public-url", "https://race.example.org", data_dir=Path(scratch)) as server:
            async with chromium() as browser, Club(server.url) as club:
                yield browser, club


async def main(folder: Path | None) -> None:
    async with studio() as (browser, club):
        await (every_screen(browser, club, folder) if folder else readme_picture(browser, club))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]) if len(sys.argv) > 1 else None))
