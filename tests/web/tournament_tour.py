"""A walk through a tournament's screens, for their pictures. `test_tournament.py` checks them with axe."""

from collections.abc import AsyncIterator

from playwright.async_api import expect

from freecell_client import TournamentSettings
from tests.support.racing import Club
from tests.web.browsing import Visitor
from tests.web.tour import NAMES


async def tournament_tour(visitor: Visitor, club: Club) -> AsyncIterator[str]:
    """The visitor is the club's first name, and organises eight others."""
    await visitor.go("/t/new")
    await visitor.page.get_by_text("More settings").click()
    yield "tournament-new"

    organiser = await club.player(NAMES[0])
    settings = TournamentSettings(name="Club night", seeding="rating", no_show=3600)
    tournament = await organiser.follow((await organiser.create_tournament(settings)).code)
    for name in NAMES[1:9]:
        await (await (await club.player(name)).follow(tournament.code)).enter()
    await visitor.go("/t")
    await visitor.sees("Club night")
    yield "tournament-list"
    await visitor.go(f"/t/{tournament.code}")
    await visitor.sees("8 entered")
    yield "tournament-registration"

    await tournament.start()
    await tournament.until(lambda: tournament.match("W1-1").race)
    await visitor.sees("Follow the closest match")
    yield "tournament-bracket"
    await visitor.page.get_by_role("radio", name="Standings").check()
    yield "tournament-standings"
    await visitor.go(f"/r/{tournament.match('W1-1').race}")
    await visitor.sees("is a no-show")
    yield "tournament-room"

    for match_id in [match.id for match in tournament.info.matches]:
        await tournament.until(lambda match_id=match_id: tournament.match(match_id).status == "playing")
        await tournament.correct(
            match_id, [slot.entrant for slot in tournament.match(match_id).slots], confirm=[]
        )
    await visitor.go(f"/t/{tournament.code}")
    await expect(visitor.page.locator(".podium")).to_be_visible()
    yield "tournament-finished"
