"""The tour's stops for keeping a name, reporting, and the community."""

from collections.abc import AsyncIterator

from playwright.async_api import expect

from freecell_protocol import to_server
from tests.support.racing import Club
from tests.web.browsing import Visitor

_TROLL = "Black-faced Cuckooshrike the 3rd"
_RULES = "Be kind to each other.\nNo solvers in rated races.\n\nAsk a moderator if you are not sure."


async def account_tour(visitor: Visitor, club: Club) -> AsyncIterator[str]:
    """For a visitor who is the owner. It ends with them signed out."""
    page = visitor.page
    known = await page.evaluate("JSON.parse(localStorage['freecell.identity'])")
    owner = await club.player(known["name"], token=known["token"])
    [troll] = await club.room(_TROLL)
    await troll.say("You will never beat me")
    await visitor.go(f"/r/{troll.code}?watch")
    await visitor.press(_TROLL)
    await expect(visitor.button("Hide this line")).to_be_visible()
    yield "chat-menu"
    await visitor.press("Report this line")
    await visitor.sees("What is wrong?")
    yield "report"

    await owner.account.block(troll.me.player)
    name = "The Thursday Night Patience Society"
    await owner.moderation.act(to_server.SetCommunity(name, _RULES, reason="A fresh start"))
    await owner.moderation.act(to_server.Mute(troll.me.player, 3600, reason="Taunting newcomers"))
    await visitor.go("/community")
    await visitor.sees("No solvers")
    yield "community"
    await visitor.go("/me")
    await visitor.press("Add a device")
    await visitor.sees("Scan this")
    yield "pairing"
    await visitor.press("Close")

    await visitor.go(f"/link#token={club.clients[_TROLL].token}")
    await visitor.press("Switch player")
    await visitor.sees("Taunting newcomers")
    await visitor.go("/me")
    await visitor.sees("Your data")
    yield "profile-muted"
    await visitor.confirm("Sign out")
    await visitor.follow("Sign in")
    await visitor.sees("With a code")
    yield "sign-in"
    await visitor.go("/join#invitation=ABCD-EFGH")
    await visitor.sees("You are invited")
    yield "join"
