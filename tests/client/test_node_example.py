from pathlib import Path

from freecell_client import Settings
from tests.support.commands import finish, start
from tests.support.programs import require, require_packages

CLIENT = Path(__file__).parents[2] / "client_demo"


async def example(club, **settings):
    rook = await club.player("Rook")
    room = await rook.join(
        (await rook.create(Settings(deal=1, size=2, countdown=0, grace=0, **settings))).code
    )
    await room.ready()
    script = require_packages(CLIENT) / "examples" / "racer.mjs"
    return room, await start(require("node"), script, club.url, room.code, "Wren")


async def test_the_javascript_example_wins_its_race_as_a_bot(club):
    room, process = await example(club, hints=True)
    ran = await finish(process)
    assert (ran.status, ran.err, sorted(ran.out.splitlines())) == (0, "", ["1 Wren", "2 Rook"])
    winner = (await room.finished())[0]
    assert (winner.name, winner.status, winner.bot) == ("Wren", "finished", True)


async def test_it_says_so_when_a_room_gives_no_hints(club):
    ran = await finish((await example(club, hints=False))[1])
    assert (ran.status, "hints" in ran.err) == (1, True)


async def test_it_ends_when_its_room_is_cancelled(club):
    room, process = await example(club, start="host")
    await room.until(lambda: [each.ready for each in room.standings] == [True, True])
    await room.cancel()
    ran = await finish(process)
    assert (ran.status, "cancelled" in ran.err) == (1, True)
