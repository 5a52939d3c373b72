"""Short ways to hold events in a test. Olga organises them, and rules on each match in place of its games."""

from freecell_client import TournamentSettings
from tests.support.racing import eventually


async def create(club, *entrants, invited=(), **settings):
    olga = await club.player("Olga")
    created = await olga.create_tournament(TournamentSettings(**{"countdown": 0} | settings), invited=invited)
    for name in entrants:
        await enter(club, name, created.code)
    return await olga.follow(created.code)


async def enter(club, name, code):
    async with await (await club.player(name)).follow(code) as own:
        await own.enter()


async def withdraw(club, name, code):
    async with await (await club.player(name)).follow(code) as own:
        await own.withdraw()


async def rule(desk, match, winner):
    """A `winner` of None makes it a draw."""
    order = winner and [next(each.entrant for each in desk.info.standings if each.name == winner)]
    preview = await desk.correct(match, order, draw=not order)
    await desk.correct(match, order, draw=not order, confirm=preview)


async def play_out(desk, winner=min):
    """`winner` picks from the names in a match."""
    if desk.phase != "running":
        await desk.start()
    while not desk.is_over:
        match = next(each for each in desk.info.matches if each.status == "playing")
        await rule(desk, match.id, winner(match.players))
    return desk


async def held(club, *names, **settings):
    """A round robin that ends with them in this order."""
    desk = await create(club, *names, **{"format": "round-robin"} | settings)
    return await play_out(desk, lambda players: min(players, key=names.index))


def names(desk):
    return [each.name for each in desk.info.standings]


async def entered(desk, *expected):
    try:
        await eventually(lambda: names(desk) == list(expected))
    except TimeoutError:
        assert names(desk) == list(expected)


def reference(desk):
    return f"tournament:{desk.code}"
