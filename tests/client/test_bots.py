"""`freecell-race bots`, the demo and the SDK's examples, as real processes."""

import json
import sys
from pathlib import Path

from tests.support.commands import BIN, finish, freecell_race, start
from tests.support.racing import play, solution
from tests.support.redis_server import free_port

CLIENT_DEMO = Path(__file__).parents[2] / "client_demo"


async def test_bots_can_race_again_and_again_on_one_server(club):
    for _ in range(2):
        ran = await freecell_race("bots", "--url", club.url, "--count", 3, "--deal", 7, "--pace", 0, "--json")
        first, result = ran.objects
        assert (ran.status, first) == (0, {"race": result["race"]})
        assert (result["phase"], result["deal"]) == ("finished", 7)
        assert [(racer["status"], racer["bot"]) for racer in result["standings"]] == [("finished", True)] * 3


async def test_the_race_id_is_printed_at_once(club):
    process = await start(BIN / "freecell-race", "bots", "--url", club.url, "--pace", 60, "--json")
    seen = await club.spectator(json.loads(await process.stdout.readline())["race"])
    await seen.started()
    assert [racer.moves for racer in seen.standings] == [0] * 4
    process.terminate()
    await finish(process)


async def test_bots_keep_to_their_pace(club):
    ran = await freecell_race("bots", "--url", club.url, "--pace", 0.02, "--deal", 1, "--json")
    assert all(racer["time_ms"] >= racer["moves"] * 18 for racer in ran.objects[-1]["standings"])


async def test_bots_join_a_named_room_and_play_by_its_rules(club):
    [wren] = await club.room("Wren", autoplay=False, supermove="linear", min_racers=3)
    await wren.ready()
    process = await start(
        BIN / "freecell-race",
        "bots",
        "--url",
        club.url,
        "--room",
        wren.code.lower(),
        "--count",
        2,
        "--pace",
        0,
    )
    await wren.started()
    await wren.forfeit()
    ran = await finish(process)
    assert [racer.status for racer in await wren.finished()] == ["finished", "finished", "forfeited"]
    assert ran.out.splitlines()[-1].split()[:3] == ["3rd", "Wren", "forfeited"]


async def test_bots_that_do_not_all_fit_give_their_seats_back(club):
    [wren] = await club.room("Wren", size=2)
    ran = await freecell_race("bots", "--url", club.url, "--room", wren.code, "--count", 2)
    assert (ran.status, ran.err) == (1, "freecell-race: every seat in this room is taken\n")
    await wren.until(lambda: len(wren.racers) == 1)


async def test_bots_give_up_a_deal_that_cannot_be_won(club):
    ran = await freecell_race("bots", "--url", club.url, "--count", 2, "--deal", 11982, "--json")
    assert "cannot be won" in ran.err
    assert [racer["status"] for racer in ran.objects[-1]["standings"]] == ["unfinished", "forfeited"]


async def test_a_wrong_address_or_code_gets_one_line(club):
    for arguments, said in [
        (["--url", f"127.0.0.1:{free_port()}"], "is the server running?"),
        (["--url", "ftp://localhost"], "not a server's address"),
        (["--url", club.url, "--room", "NOSUCH"], "there is no room NOSUCH"),
    ]:
        ran = await freecell_race("bots", *arguments)
        [line] = ran.err.splitlines()
        assert ran.status != 0
        assert said in line


async def test_the_examples_race_and_watch(club):
    for _ in range(2):  # The second time, the bot must get its name back.
        [wren] = await club.room("Wren")
        await wren.ready()
        spectator = await start(sys.executable, CLIENT_DEMO / "examples/spectator.py", club.url, wren.code)
        await wren.until(lambda room=wren: room.spectators)
        racer = await start(
            sys.executable, CLIENT_DEMO / "examples/racer.py", club.url, wren.code, "Example bot"
        )
        await wren.until(lambda room=wren: any(each.status == "finished" for each in room.standings))
        await play(wren, solution())
        assert [line.split()[:2] for line in (await finish(racer)).out.splitlines()] == [
            ["1", "Example"],
            ["2", "Wren"],
        ]
        assert "finished [('Example bot', 52), ('Wren', 52)]" in (await finish(spectator)).out


async def test_the_demo_ends_with_a_podium():
    ran = await finish(await start(sys.executable, CLIENT_DEMO / "demo.py"))
    assert ran.status == 0
    assert ran.out.splitlines()[-5].split() == ["Place", "Racer", "Result", "Moves"]
    assert ran.out.splitlines()[-4].startswith("1st")
