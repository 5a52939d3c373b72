"""Racing a recorded run."""

import asyncio

import pytest

from freecell_client import Refusal
from freecell_protocol.rooms import Ghost
from freecell_server.cli.commands import run_on
from freecell_server.features.results.folds import Folds
from tests.support.racing import play, solution


async def against(club, name, code, seat):
    client = await club.player(name)
    room = await client.join((await client.race_ghost(code, seat)).code)
    await room.ready()
    await room.started()
    return room


async def test_a_ghost_makes_every_action_at_its_time_and_enters_no_record(club, server):
    [wren] = await club.race("Wren", autoplay=False, supermove="linear")
    moves = [solution(autoplay=False)[0], "undo"]
    await play(wren, moves)
    await asyncio.sleep(0.05)  # So that the run has a pace.
    await play(wren, ["restart", *solution(autoplay=False)])
    await wren.finished()

    rook = await against(club, "Rook", wren.code.lower(), wren.seat)
    assert (rook.info.deal, rook.info.settings.rules) == (1, wren.info.settings.rules)
    await rook.until(lambda: rook.racers[0].status == "finished")
    ghost = rook.racers[0]
    assert (ghost.name, ghost.ghost, ghost.time_ms) == ("Wren", Ghost(wren.code, 0), wren.me.time_ms)
    assert rook.boards.keys() == {rook.seat}
    await play(rook, solution(autoplay=False))
    await rook.finished()

    client = club.clients["Rook"]
    assert (await client.replay(rook.code)).runs[0] == (await client.replay(wren.code)).runs[0]
    await server._node.get(Folds).run()
    assert [(best.name, best.race) for best in (await client.deal_page(1)).best] == [
        ("Wren", wren.code),
        ("Rook", rook.code),
    ]
    page = await client.player_page("Wren")
    assert (page.total, page.rivalries.total) == (1, 0)

    rematch = await client.join((await rook.rematch()).code)
    of_the_ghost = await client.watch((await client.race_ghost(rook.code, 0)).code)
    assert rematch.racers[0].ghost == of_the_ghost.racers[0].ghost == Ghost(wren.code, 0)


async def test_your_own_ghost_can_be_raced_and_follows_a_rename(club, server):
    [wren] = await club.race("Wren")
    await play(wren, solution()[:3])
    await wren.forfeit()
    again = await against(club, "Wren", wren.code, 0)
    assert [racer.name for racer in again.racers.values()] == ["Wren", "Wren"]
    await run_on(server._node, ["rename", "Wren", "Lark"])
    await again.until(lambda: again.racers[0].name == "Lark")


async def test_only_a_finished_run_with_moves_has_a_ghost(club):
    wren, rook = await club.race("Wren", "Rook", spectator_delay=None)
    await play(wren, solution())
    client = club.clients["Rook"]
    with pytest.raises(Refusal, match="only a finished race"):
        await client.race_ghost(wren.code, wren.seat)
    await rook.forfeit()
    for code, seat, why in (
        (wren.code, rook.seat, "made no move"),
        (wren.code, 7, "nobody raced in seat 7"),
        ("NOSUCH", 0, "no room NOSUCH"),
    ):
        with pytest.raises(Refusal, match=why):
            await client.race_ghost(code, seat)
