"""A backup made by an earlier version is still restored and served."""

import pytest

from freecell_server import serve
from freecell_server.backup import check, restore
from freecell_server.cli.commands import run_on
from freecell_server.store import open_store
from tests.compatibility.community import check_community
from tests.compatibility.record import FIXTURES
from tests.support.evening import TOKENS
from tests.support.racing import Club, eventually

MOVES = 60
BOARDS = {
    "format-1": [("Lark", 1605, 1), ("Tern", 1585, 2), ("Swift", 1415, 2), ("Rook", 1395, 1)],
    "format-2": [("Tern", 1686, 2), ("Lark", 1605, 1), ("Rook", 1395, 1), ("Swift", 1314, 2)],
}
"""Both racers give up the quick race. Format 1 rated that as a draw, and since then the later one wins."""


@pytest.mark.config(trusted_proxies=("127.0.0.1",))  # So it calls no stored webhook on this machine.
@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-*.backup")), ids=lambda path: path.stem)
async def test_its_players_races_and_tournament_are_all_there(config, store_options, path):
    store = await open_store(**store_options, to_restore=True)
    try:
        await restore(store, check(path))
    finally:
        await store.close()
    async with serve(config) as server, Club(server.url) as club:
        wren = await club.player(None, token=TOKENS["Wren"])
        assert wren.player.name == "Wren"

        [best] = (await wren.deal_page(1)).best
        assert (best.name, best.moves) == ("Wren", MOVES)
        replay = await wren.replay(best.race)
        assert [(racer.name, racer.place, racer.moves) for racer in replay.report.standings] == [
            ("Wren", 1, MOVES),
            ("Rook", 2, 7),
        ]
        assert [len(run.actions) for run in replay.runs] == [MOVES, 7]
        assert (await wren.watch(best.race)).standings[0].cards_home == 52

        # Found through its game, because a tournament that is left idle for long drops off the list.
        [played] = (await wren.player_page("Lark")).races
        semi_final = await wren.race(played.race)
        assert [racer.name for racer in semi_final.standings] == ["Lark", "Rook"]
        tournament = await wren.follow(semi_final.fixture.tournament)
        assert (semi_final.fixture.name, tournament.is_organiser) == ("Club night", True)
        assert {entrant.name for entrant in tournament.info.standings} == set(TOKENS)
        match = tournament.match(semi_final.fixture.match)
        assert (match.winner, list(match.races)) == ("Lark", [played.race])

        # The race that was running has met its time limit since, and joins the history when that is noticed.
        async def all_three():
            races = (await wren.player_page("Rook")).races
            return len(races) == 3 and races

        running, *earlier = await eventually(all_three)
        assert [past.race for past in earlier] == [played.race, best.race]
        standings = (await wren.race(running.race)).standings
        assert {racer.name: racer.moves for racer in standings} == {"Wren": 12, "Rook": 5}

        for _ in ("as stored", "as rebuilt"):
            board = [(row.name, row.rating, row.races) for row in (await wren.leaderboard()).players]
            assert board == BOARDS[path.stem]
            against_ghost, quick, corrected = [
                await wren.race(past.race) for past in (await wren.player_page("Tern")).races
            ]
            assert (corrected.ruling, quick.quick, len(quick.ratings)) == ("corrected", True, 2)
            assert against_ghost.standings[0].ghost.race == corrected.race
            await run_on(server._node, ["rebuild"])

        if path.stem != "format-1":
            await check_community(club)
