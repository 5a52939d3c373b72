"""Short ways to get a tournament going, for a browser to look at."""

from freecell_client import TournamentSettings

BIRDS = ["Wren", "Rook", "Lark", "Kite", "Heron", "Puffin", "Avocet", "Dunlin"]


async def organised(club, roster, **settings):
    """The organiser's own copy of a new tournament."""
    organiser = await club.player("Swift")
    rules = TournamentSettings(**{"countdown": 0, "no_show": 3600} | settings)
    return await organiser.follow((await organiser.create_tournament(rules, roster)).code)


async def claimed(club, desk, name):
    """A player's own copy, once they have claimed the roster's name that is the same as theirs."""
    entry = await (await club.player(name)).follow(desk.code)
    await entry.enter(next(claim.key for claim in await desk.claims() if claim.name == name))
    return entry


async def award(desk, *match_ids):
    """Give each match to whoever is first in it."""
    for match_id in match_ids:
        await desk.until(lambda match_id=match_id: desk.match(match_id).status == "playing")
        await desk.correct(match_id, [slot.entrant for slot in desk.match(match_id).slots], confirm=[])


def card(visitor, match_id):
    return visitor.page.locator(f'[data-match="{match_id}"]')


def dialog(visitor):
    return visitor.page.get_by_role("dialog").last
