"""The tour's stops for seasons, schedules and webhooks."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta

from freecell_client import Repeat, SeasonSettings, TournamentSettings
from freecell_protocol import to_server
from tests.server.events.holding import enter, play_out, reference
from tests.support.racing import Club
from tests.web.browsing import Visitor

_PLAYERS = "Chestnut-breasted Whiteface 2000", "Dotterel"


async def season_tour(visitor: Visitor, club: Club) -> AsyncIterator[str]:
    """For a visitor who has been appointed the owner."""
    known = await visitor.page.evaluate("JSON.parse(localStorage['freecell.identity'])")
    owner, nights = await club.player(known["name"], token=known["token"]), []
    for first in min, max:
        settings = TournamentSettings(name="Friday race night", countdown=0)
        code = (await owner.create_tournament(settings)).code
        for name in _PLAYERS:
            await enter(club, name, code)
        nights.append(reference(await play_out(await owner.follow(code), first)))
    start = datetime.now(UTC) + timedelta(days=2)
    repeat = Repeat(first=f"{start:%Y-%m-%d}T19:30", zone="America/Argentina/Buenos_Aires")
    schedule = (await owner.events.create_schedule(nights[0], repeat)).code
    skipped = f"{start + timedelta(days=7):%Y-%m-%d}"
    await owner.events.edit(to_server.ChangeDate(schedule, skipped, skip=True))
    rules = SeasonSettings(name="Spring season", description="Everyone is welcome.", best=1)
    season = (await owner.events.create_season(rules, [*nights, f"schedule:{schedule}"])).code

    for screen, path, text in [
        ("season", f"/seasons/{season}", "2 players"),
        ("schedule", f"/schedules/{schedule}", "Skipped"),
        ("events", "/events", "Subscribe"),
        ("moderation-webhooks", "/moderation?tab=webhooks", "Add a webhook"),
    ]:
        await visitor.go(path)
        await visitor.sees(text)
        yield screen
