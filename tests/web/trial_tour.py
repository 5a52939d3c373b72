"""The screens of trials that take real time to reach, for their pictures."""

from collections.abc import AsyncIterator

from playwright.async_api import expect

from freecell_client import TrialSettings
from tests.support.racing import Club
from tests.web.browsing import Visitor
from tests.web.tour import NAMES
from tests.web.trying import new_trial, take_try

_SHORTEST_WINDOW = 60


async def slow_trial_tour(visitor: Visitor, club: Club) -> AsyncIterator[str]:
    """The visitor is the club's first name."""
    page = visitor.page
    settings = TrialSettings(name="Lunch break", deals=2, window=_SHORTEST_WINDOW, countdown=0)
    short = await new_trial(club, NAMES[1], settings)
    _, line = await take_try(club, NAMES[1], short)
    for i, name in enumerate([NAMES[0], *NAMES[2:7]]):
        await take_try(club, name, short, line[: len(line) - 6 * i])
    await visitor.go(f"/trials/{short}")
    await visitor.press("Start deal 2")
    await visitor.sees("Start with less time?")
    yield "trial-short-try"

    blind = await new_trial(club, NAMES[1], TrialSettings(name="Club final", blind=True, open=False))
    await visitor.go(f"/trials/{blind}")
    await visitor.sees("needs it to invite you")
    yield "trial-uninvited"

    await visitor.go("/")
    await visitor.press("Play today's deal")
    await visitor.sees("Medium bot")
    await expect(page.locator(".countdown")).to_be_hidden()
    yield "try-daily"
    await visitor.go("/")
    await visitor.sees("Your clock is running")
    yield "home-try-running"
    await take_try(club, NAMES[0], (await club.clients[NAMES[0]].daily()).trial)
    await visitor.go("/")
    await visitor.sees("1-day streak")
    await page.locator(".daily").scroll_into_view_if_needed()
    yield "home-daily-solved"
    await visitor.follow("Standings")
    await visitor.sees("You are done")
    yield "trial-daily"

    await visitor.go(f"/trials/{short}")
    await page.get_by_role("link", name="Watch the race").wait_for(timeout=2 * _SHORTEST_WINDOW * 1000)
    yield "trial-closed"
    await visitor.follow("Watch the race")
    await visitor.sees("Splits")
    yield "trial-race"
    await visitor.press("Players")
    yield "trial-race-players"
