"""The released server fills a store and is stopped in mid-race, and today's goes on from there."""

import asyncio
import io
import os
import subprocess
import tarfile
from contextlib import aclosing
from pathlib import Path

import pytest

from freecell_client import Refusal
from freecell_server.store import open_store
from tests.support.commands import finish
from tests.support.evening import hold_evening, play_game
from tests.support.racing import Club, eventually, play, solution
from tests.support.server_process import ServerProcess

RELEASED = "6be0246"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The variables with which Python runs that commit."""
    command = ["git", "archive", RELEASED, "protocol", "server", "client_demo/freecell_client"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy has no git history, so lacks commit {RELEASED}")
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return {
        "PYTHONPATH": os.pathsep.join(str(folder / each) for each in ("protocol", "server", "client_demo"))
    }


async def contents(store_options):
    """Without the times of expiry, which Redis gives only to within a millisecond."""
    store = await open_store(**store_options, upgrade=False)
    try:
        async with aclosing(store.scan()) as things:
            return sorted([repr(thing[:2]) async for thing in things])
    finally:
        await store.close()


async def test_a_race_and_a_tournament_go_on_and_the_released_server_then_keeps_off(store_options, released):
    with ServerProcess(**store_options, released=released) as server:
        async with Club(server.url) as club:
            evening = await hold_evening(club)
            wren, rook = [await club.clients[name].join(evening.running) for name in ("Wren", "Rook")]
            before = await club.clients["Wren"].leaderboard()
            await asyncio.to_thread(server.stop)
            for move in solution()[12:20]:
                wren.play(move)

            server.released = None
            await asyncio.to_thread(server.start)
            await play(wren, solution()[20:])
            await rook.forfeit()
            reader = club.clients["Lark"]
            standings = (await reader.race(evening.running)).standings
            assert [(each.name, each.moves) for each in standings] == [("Wren", len(solution())), ("Rook", 5)]
            assert await reader.leaderboard() == before
            assert (await reader.replay(evening.finished)).runs[0].actions[-1].cards_home == 52
            await play_game(club, evening.tournament, "Wren", "Lark")

            async def has_a_title():
                return (await reader.events.of_player("Wren")).total_titles

            await eventually(has_a_title)
            with pytest.raises(Refusal, match="looks"):
                await club.player("R00k")
        server.stop()

        migrated = await contents(store_options)
        server.released = released
        refused = await finish(
            await asyncio.create_subprocess_exec(
                *server.command, env=server.environment, stdout=-1, stderr=-1
            )
        )
        assert (refused.status, "holds data in format 2" in refused.err) == (1, True)
        assert await contents(store_options) == migrated
