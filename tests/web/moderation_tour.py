"""The tour's stops for moderators and the owner."""

import asyncio
from collections.abc import AsyncIterator

from freecell_client import Room
from freecell_protocol import to_server
from freecell_protocol.moderation import LineRef
from tests.support.racing import Club, eventually, play, solution
from tests.web.browsing import Visitor

_CHEAT, _VICTIM = "Chestnut-breasted Whiteface 2000", "Dotterel"


async def rated_duel(club: Club, winner: str, loser: str) -> list[Room]:
    """The winner plays the solver's line. It returns once the race is in their ratings."""
    racers = await club.race(winner, loser, deal=None, spectator_delay=60)
    await play(racers[0], await asyncio.to_thread(solution, racers[0].info.deal))
    if racers[1].info.phase != "finished":
        await racers[1].forfeit()
    await eventually(lambda: racers[1].ratings)
    return racers


async def moderation_tour(visitor: Visitor, club: Club) -> AsyncIterator[str]:
    """For a visitor who has been appointed the owner."""
    page = visitor.page
    known = await page.evaluate("JSON.parse(localStorage['freecell.identity'])")
    owner = await club.player(known["name"], token=known["token"])
    cheat, victim = await rated_duel(club, _CHEAT, _VICTIM)
    cheat_id, complainer = cheat.me.player, club.clients[_VICTIM]
    for racer, text in (victim, "Well played"), (cheat, "Too easy. " * 8), (victim, "No need for that"):
        await racer.say(text)
    said = await eventually(lambda: len(victim.chat) == 3 and victim.chat[1])
    await complainer.report("line", "Gloating", line=LineRef(code=victim.code, n=said.n, at=said.at))
    await complainer.report("room", "Nobody wins that fast. " * 4, player=cheat_id, code=victim.code)
    await owner.moderation.act(to_server.Mute(cheat_id, 3600, reason="Rude in three rooms tonight"))

    await visitor.go("/moderation")
    await visitor.sees("Gloating")
    yield "moderation-reports"
    await page.get_by_role("button", name="Ban").first.click()
    await page.get_by_role("dialog").get_by_role("button", name="Ban").click()
    await visitor.sees("Give a reason first")
    yield "moderation-ban"
    await visitor.press("Go back")
    await visitor.follow("Race evidence")
    await visitor.sees("Evidence decides nothing")
    yield "moderation-race"
    await visitor.follow(_CHEAT)
    await visitor.sees("Muted until")
    yield "moderation-player"
    await visitor.press("Recovery link")
    await page.get_by_label("Reason").fill("Asked in person")
    await visitor.press("Make the link")
    await visitor.sees("Copy it now")
    yield "moderation-recovery"
    for tab, text in ("log", "Rude in three"), ("players", "Find a player"), ("community", "Who may sign up"):
        await visitor.go(f"/moderation?tab={tab}")
        await visitor.sees(text)
        yield f"moderation-{tab}"
