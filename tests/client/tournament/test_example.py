import sys
from pathlib import Path

from freecell_client import TournamentSettings
from tests.support.commands import finish, start

EXAMPLE = Path(__file__).parents[3] / "client_demo" / "examples" / "entrant.py"


async def test_the_sdks_example_wins_against_someone_who_only_gets_ready(club):
    rook = await club.player("Rook")
    desk = await rook.follow((await rook.create_tournament(TournamentSettings(countdown=0))).code)
    await desk.enter()
    example = await start(sys.executable, EXAMPLE, club.url, desk.code, "Wren")
    try:
        await desk.until(lambda: len(desk.info.standings) == 2)
        await desk.start()
        await (await rook.join(await anext(desk.games()))).ready()
    finally:
        ran = await finish(example)
    assert (ran.status, ran.out) == (0, "Wren\n")
