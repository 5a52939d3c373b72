import sys
from pathlib import Path

import pytest

from freecell_client import TournamentSettings
from tests.support.commands import finish, start

EXAMPLE = Path(__file__).parents[3] / "client_demo" / "examples" / "entrant.py"


@pytest.mark.parametrize(
    ("stages", "has_check_in"),
    [({}, False), ({}, True), ({"groups": 1, "starts_after": 0}, False)],
    ids=["knockout", "check-in", "groups"],
)
async def test_the_sdks_example_wins_against_someone_who_only_gets_ready(
    club, easy_deals, stages, has_check_in
):
    rook = await club.player("Rook")
    tournament = await rook.follow(
        (await rook.create_tournament(TournamentSettings(countdown=0, **stages))).code
    )
    await tournament.enter()
    example = await start(sys.executable, EXAMPLE, club.url, tournament.code, "Wren")
    try:
        await tournament.until(lambda: len(tournament.info.standings) == 2)
        if has_check_in:
            await tournament.open_check_in()
            await tournament.check_in()
            await tournament.until(lambda: all(each.checked_in for each in tournament.info.standings))
        await tournament.start()
        async for race in tournament.games():
            await (await rook.join(race)).ready()
    finally:
        ran = await finish(example)
    assert (ran.status, ran.out) == (0, "Wren\n")
