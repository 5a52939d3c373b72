"""Short ways to get a tournament going, for a browser to look at."""

from freecell_client import TournamentSettings

BIRDS = ["Wren", "Rook", "Lark", "Kite", "Heron", "Puffin", "Avocet", "Dunlin"]


async def organised(club, roster, **settings):
    """The organiser's own copy of a new tournament."""
    organiser = await club.player("Swift")
    rules = TournamentSettings(**{"countdown": 0, "no_show": 3600} | settings)
    return await organiser.follow((await organiser.create_tournament(rules, roster)).code)


async def claimed(club, tournament, name):
    """A player's own copy, once they have claimed the roster's name that is the same as theirs."""
    entry = await (await club.player(name)).follow(tournament.code)
    await entry.enter(next(claim.key for claim in await tournament.claims() if claim.name == name))
    return entry


async def award(tournament, *match_ids):
    """Give each match to whoever is first in it."""
    for match_id in match_ids:
        await tournament.until(lambda match_id=match_id: tournament.match(match_id).status == "playing")
        await tournament.correct(
            match_id, [slot.entrant for slot in tournament.match(match_id).slots], confirm=[]
        )


def card(visitor, match_id):
    return visitor.page.locator(f'[data-match="{match_id}"]')


def dialog(visitor):
    return visitor.page.get_by_role("dialog").last
