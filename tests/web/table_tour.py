"""The table's own screens: the finder, playing out a loss, and a rematch's score."""

from collections.abc import AsyncIterator

from tests.support.racing import Club, play, solution
from tests.web.browsing import SHORT_DEAL, Visitor


async def table_tour(visitor: Visitor, club: Club, names: list[str]) -> AsyncIterator[str]:
    """The visitor is the first of `names`."""
    page = visitor.page
    own, rival = await club.race(*names[:2], deal=SHORT_DEAL, grace=0, hints=True)
    await visitor.go(f"/r/{own.code}")
    await visitor.sees_board(own.game.board)
    await page.get_by_role("button", name="spades foundation").press("Enter")
    await visitor.sees("is next")
    yield "race-finder"
    await play(rival, solution(SHORT_DEAL))
    await visitor.press("Play it out")
    await visitor.sees("Off the record")
    yield "play-out"
    await visitor.press("Results")
    await visitor.press("Rematch")
    await visitor.sees("Wins so far")
    yield "rematch-lobby"
