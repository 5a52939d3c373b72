"""The tour's stops for being online: the front page with people on it, invitations, and the wait."""

from collections.abc import AsyncIterator

from playwright.async_api import expect

from tests.support.racing import Club
from tests.web.browsing import Visitor

_FLAG = "\N{REGIONAL INDICATOR SYMBOL LETTER N}\N{REGIONAL INDICATOR SYMBOL LETTER Z}"
_PEOPLE = ["Black-throated Little Shrikebill", f"{_FLAG} Kea", "Tui"]


async def online_tour(visitor: Visitor, club: Club) -> AsyncIterator[str]:
    """For a visitor who has a name."""
    name = await visitor.page.evaluate("JSON.parse(localStorage['freecell.identity']).name")
    inboxes = [await (await club.player(each)).go_online() for each in _PEOPLE]
    await visitor.go("/quick")
    await visitor.press("Practise")
    await visitor.page.locator(".race").wait_for()
    [host] = await club.room(_PEOPLE[0], public=False)
    await host.invite(name)
    await expect(visitor.button("Accept")).to_be_visible()
    yield "invited-in-a-race"
    await visitor.go("/")
    await visitor.sees("Your clock is running")
    await expect(visitor.button("Invite Tui")).to_be_visible()
    yield "home-with-people"
    await visitor.press("Decline")
    await visitor.press("Leave the queue")
    for inbox in inboxes:
        await inbox.close()
