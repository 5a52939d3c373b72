"""A walk through every screen, with awkward content: long names, a 19-card column and a full room."""

import asyncio
from collections.abc import AsyncIterator

from playwright.async_api import expect

from freecell_client import Room, TrialSettings
from tests.support.racing import Club, eventually, play, solution
from tests.web.account_tour import account_tour
from tests.web.browsing import LONG_COLUMN_DEAL, LONG_COLUMN_MOVES, Appoint, Visitor
from tests.web.moderation_tour import moderation_tour
from tests.web.online_tour import online_tour
from tests.web.season_tour import season_tour
from tests.web.table_tour import table_tour
from tests.web.trying import new_trial, take_try

LONG_NAME = "Greater Racket-tailed Drongo Two"
_BIRDS = "Wren Heron Kestrel Puffin Magpie Avocet Dunlin Osprey Plover Siskin Bittern Curlew Gannet Linnet"
NAMES = ["Wren", LONG_NAME, *_BIRDS.split()[1:]]
NAMES += [f"{bird} {number}" for number in range(2, 6) for bird in _BIRDS.split()]


async def tour(visitor: Visitor, club: Club, crowd: int) -> AsyncIterator[str]:
    """Takes a visitor with no name yet to each screen in turn, and names it. `crowd` fills one room."""
    page = visitor.page
    await visitor.open("/")
    await visitor.sees("No rooms are open")
    yield "home-first-visit"
    await visitor.press("Room settings")
    await visitor.sees("Deal number")
    yield "room-settings"

    rivals = await club.room(*NAMES[1:4], deal=LONG_COLUMN_DEAL, autoplay=False, hints=True, start="host")
    await rivals[1].ready()
    await rivals[0].add_bot("easy")
    await rivals[1].say("Good luck, all")
    await rivals[0].say("No undo for me tonight, I am feeling brave")
    await visitor.go(f"/r/{rivals[0].code}")
    await visitor.sees("Good luck, all")
    yield "invitation"
    await page.get_by_label("Your name").fill(NAMES[0])
    await visitor.press("Join the race")
    await expect(visitor.button("Not ready")).to_be_visible()

    await rivals[0].start()
    line = solution(LONG_COLUMN_DEAL, autoplay=False)
    for i, rival in enumerate(rivals):
        await rival.started()
        await _play_slowly(rival, line[: 60 - 18 * i])
    await visitor.sees_board(rivals[0].game.start)
    yield "race"
    await page.keyboard.type(LONG_COLUMN_MOVES + " 34")
    await visitor.sees("does not fit")
    yield "race-long-column"
    await page.keyboard.type("r")
    await visitor.sees("Restart this deal?")
    yield "confirmation"
    await page.get_by_role("dialog").get_by_role("button", name="Restart").click()
    await visitor.sees_board(rivals[0].game.start)
    await eventually(lambda: any(racer.moves == 18 for racer in rivals[0].racers.values()))
    token = await page.evaluate("JSON.parse(localStorage['freecell.identity']).token")
    elsewhere = await (await club.player(NAMES[0], token=token)).join(rivals[0].code)
    await visitor.sees("You are playing somewhere else")
    yield "replaced"
    await _play_slowly(elsewhere, line)
    await visitor.press("Play here instead")
    await visitor.sees("You finished 1st")
    yield "watch"
    for rival, made in zip(rivals[:2], (60, 42), strict=True):
        await _play_slowly(rival, line[made:])
    await rivals[2].forfeit()
    await expect(page.locator(".plot svg")).to_be_visible()
    yield "results"
    await visitor.go(f"/r/{rivals[0].code}/replay?t=700&seats=0-1")
    await visitor.sees("Compare")
    yield "replay"

    racers = await club.race(*NAMES[1 : crowd + 1], size=crowd, spectator_delay=0)
    await asyncio.gather(*(play(racer, solution()[: 3 + i * 7 % 30]) for i, racer in enumerate(racers)))
    await play(racers[2], solution()[racers[2].me.moves :])
    await racers[4].forfeit()
    await visitor.go(f"/r/{racers[0].code}")
    await visitor.sees("1 watching")
    yield "watch-crowd"
    await visitor.press(f"Enlarge the board of {LONG_NAME}")
    yield "watch-enlarged"

    await club.room(NAMES[1], hints=True)
    await visitor.go("/")
    await visitor.sees("1 of 8 seats")
    yield "home"
    await visitor.press("Create a room")
    await visitor.press("Medium")
    await visitor.sees("Medium bot")
    yield "lobby"

    [host] = await club.room(NAMES[1], countdown=60)
    await visitor.go(f"/r/{host.code}")
    await expect(visitor.button("I'm ready")).to_be_visible()
    await host.start()
    await expect(page.locator(".countdown")).to_be_visible()
    yield "countdown"

    await eventually(lambda: races_of(club, LONG_NAME))
    for name, path, text in [
        ("deal", f"/d/{LONG_COLUMN_DEAL}", LONG_NAME),
        ("rules", "/rules", "How to play"),
        ("profile", "/me", "Add a device"),
        ("missing", "/r/NOROOM", "Nothing here"),
        ("leaderboard-empty", "/leaderboard", "Nobody has a rating yet"),
    ]:
        await visitor.go(path)
        await visitor.sees(text)
        yield name
    for stops in (
        online_tour(visitor, club),
        sport_tour(visitor, club),
        trial_tour(visitor, club),
        table_tour(visitor, club, NAMES),
    ):
        async for screen in stops:
            yield screen


async def community_tour(visitor: Visitor, club: Club, appoint: Appoint) -> AsyncIterator[str]:
    """It makes the visitor the owner, and leaves them with no name, so it comes last."""
    await appoint(await visitor.page.evaluate("JSON.parse(localStorage['freecell.identity']).name"))
    await visitor.open("/")
    for stops in moderation_tour(visitor, club), season_tour(visitor, club), account_tour(visitor, club):
        async for screen in stops:
            yield screen


async def sport_tour(visitor: Visitor, club: Club) -> AsyncIterator[str]:
    """Ratings, ghosts and the quick-race queue, for a visitor who is the club's first name."""
    page = visitor.page
    # The ghost on offer is from a race that the visitor was not in.
    for names in NAMES[3:5], NAMES[2::-1], [LONG_NAME, NAMES[0]], NAMES[:3]:
        racers = await _rated_race(club, names)
    code = racers[0].code
    await visitor.go(f"/r/{code}")
    await expect(page.locator(".podium .shift")).to_have_count(3)
    await expect(page.locator(".chart-space svg")).to_be_visible()
    yield "results-rated"
    await visitor.go("/leaderboard")
    await visitor.sees("Your rating")
    yield "leaderboard"
    await visitor.go(f"/p/{NAMES[0]}")
    await expect(page.locator(".rating-chart svg")).to_be_visible()
    yield "player"

    await visitor.go(f"/ghost/{code}/{racers[0].seat}")
    await visitor.sees("Time to beat")
    yield "challenge"
    await visitor.press("Race the ghost")
    await expect(page.locator(".side .score.won")).to_be_visible()
    await visitor.confirm("Stop")
    await visitor.sees("The time to beat is")
    yield "results-ghost"

    await visitor.go("/quick")
    await expect(visitor.button("Race the ghost")).to_be_visible()
    yield "quick"
    async with await club.clients[LONG_NAME].queue():
        await visitor.sees("to arrive")
    yield "quick-lobby"


async def trial_tour(visitor: Visitor, club: Club) -> AsyncIterator[str]:
    """An open trial, for a visitor who is the club's first name."""
    page = visitor.page
    await visitor.go("/trials/new")
    await page.get_by_label("By invitation only").check()
    await page.get_by_text("More settings").click()
    yield "trial-new"

    settings = TrialSettings(name="Weekend trial", deals=3, tries=2, countdown=0)
    code = await new_trial(club, NAMES[0], settings)
    game, line = await take_try(club, LONG_NAME, code)
    for name, share in (NAMES[2], 0.8), (NAMES[3], 0.5):
        await take_try(club, name, code, line[: int(len(line) * share)])
    await take_try(club, "Solver", code, line, bot=True)
    await visitor.go("/trials")
    await visitor.sees("Weekend trial")
    yield "trial-list"
    await page.get_by_role("link", name="Weekend trial").click()
    await visitor.press("Start deal 1")
    await visitor.sees("Gave up")
    yield "try"
    await visitor.type_all(game, line)
    await visitor.sees("so far")
    yield "try-result"
    await visitor.follow("Back to the trial")
    await visitor.sees("You solved 1 of 3")
    yield "trial"
    await visitor.press("Grant a try")
    yield "trial-grant"


async def _rated_race(club: Club, names: list[str]) -> list[Room]:
    """They end in this order."""
    racers = await club.race(*names, deal=None, spectator_delay=60)
    line = await asyncio.to_thread(solution, racers[0].info.deal)
    for place, racer in enumerate(racers):
        await play(racer, line[: len(line) // (place + 1)])
        if place:
            await racer.forfeit()
    return racers


async def _play_slowly(racer: Room, moves) -> None:
    """One at a time, so that the moves have different times on a chart."""
    for move in moves:
        await play(racer, [move])


async def races_of(club: Club, name: str) -> int:
    """A result reaches a player's page a moment after the race ends."""
    return (await club.clients[name].player_page(name)).total
