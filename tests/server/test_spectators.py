"""Who sees what, by every path."""

import json

import pytest

from freecell_client import Refusal
from freecell_protocol.engine import deal
from tests.support.racing import play, solution
from tests.support.raw import Raw, http


async def test_a_spectator_who_comes_mid_race_follows_moves_undos_and_restarts(club):
    wren, rook = await club.race("Wren", "Rook")
    await play(wren, solution()[:30])
    seen = await club.spectator(wren.code)
    await play(wren, ["undo"] * 25)
    await play(rook, [*solution()[:4], "restart", "3a"])
    await seen.until(lambda: seen.racers[rook.seat].moves == 6)
    assert seen.boards == {wren.seat: wren.game.board, rook.seat: rook.game.board}


async def test_a_racer_sees_a_rivals_progress_but_no_card_of_theirs(club):
    wren, rook = await club.race("Wren", "Rook", caster=True)
    async with Raw(club.url, wren.code) as raw:
        await raw.enter("join", club.clients["Wren"].token)
        [snapshot] = raw.all("snapshot")
        await play(rook, [*solution()[:30], "restart"])
        assert (await raw.ask("watch", caster_key=club.caster_key))["code"] == "still_racing"
        await raw.ask("join", since={"seq": snapshot["seq"], "stamp": snapshot["stamp"], "boards": "none"})
        await raw.ask("join", since={"seq": snapshot["seq"], "stamp": snapshot["stamp"], "boards": "live"})
    assert len(raw.all("m")) == 2 * 31
    assert max(moved["h"] for moved in raw.all("m")) > 0
    assert all(set(moved) - {"a"} == set("tqcsnh") for moved in raw.all("m"))
    assert {cards["seat"] for each in raw.all("snapshot") for cards in each["cards"]} == {wren.seat}


async def test_a_racers_second_tab_that_was_watching_before_the_start_sees_no_more_than_they_do(club):
    wren, rook = await club.room("Wren", "Rook")
    tab = await club.clients["Wren"].watch(wren.code)
    await wren.start()
    await rook.started()
    await play(rook, solution()[:3])
    await tab.until(lambda: tab.racers[rook.seat].moves == 3)
    assert set(tab.boards) == {wren.seat}


async def test_a_racer_who_has_finished_watches_the_rest(club):
    wren, rook = await club.race("Wren", "Rook")
    await play(rook, solution()[:3])
    await play(wren, solution())
    await wren.until(lambda: wren.sight == "live")
    assert wren.boards[rook.seat] == rook.game.board


async def test_no_path_shows_a_move_newer_than_the_delay_and_all_is_released_at_the_end(club):
    wren, rook = await club.race("Wren", "Rook", spectator_delay=600)
    reader = await club.player(None)
    async with Raw(club.url, wren.code) as raw:
        await raw.enter("watch")
        [first] = raw.all("snapshot")
        await play(wren, solution()[:30])
        for boards in ("delayed", "live", "none"):
            await raw.ask("watch", since={"seq": first["seq"], "stamp": first["stamp"], "boards": boards})
        assert [moved["n"] for moved in raw.all("m")] == list(range(1, 31))
        assert not any("m" in message for message in raw.seen)
        assert {tuple(c["piles"]) for each in raw.all("snapshot") for c in each["cards"]} == {deal(1).piles}
        assert (await reader.moves(wren.code)).split() == ["#1", "Wren", "#1", "Rook"]
        assert [run.actions for run in (await reader.replay(wren.code)).runs] == [[], []]
        assert (await reader.race(wren.code)).standings[0].moves == 30

        await wren.forfeit()
        await rook.forfeit()
        final = await raw.expect("snapshot", boards="live")
    assert tuple(final["cards"][0]["piles"]) == wren.game.board.piles
    assert len((await reader.replay(wren.code)).runs[0].actions) == 30


async def test_delayed_boards_follow_once_the_delay_has_passed(club, server):
    wren, rook = await club.race("Wren", "Rook", spectator_delay=1)
    early = await club.spectator(wren.code)
    await play(wren, [*solution()[:8], "undo"])
    await play(rook, ["1a", "restart", "2b"])
    final = {wren.seat: wren.game.board, rook.seat: rook.game.board}
    await early.until(lambda: early.boards == final)
    shown_at = server._node.runtime.clock.wall()
    last = (await club.clients[None].replay(wren.code)).runs[1].actions[-1]
    assert shown_at >= wren.info.starts_at + last.time_ms + 1000
    assert (await club.spectator(wren.code)).boards == final


async def test_a_room_can_keep_its_boards_until_afterwards_except_from_the_caster(club):
    wren, _ = await club.race("Wren", "Rook", spectator_delay=None, caster=True)
    stranger, caster = (
        await club.spectator(wren.code),
        await club.spectator(wren.code, caster_key=club.caster_key),
    )
    await play(wren, solution()[:5])
    await caster.until(lambda: caster.boards[wren.seat] == wren.game.board)
    await stranger.until(lambda: stranger.racers[wren.seat].moves == 5)
    assert stranger.boards == {}
    with pytest.raises(Refusal, match="not this room's caster key"):
        await club.spectator(wren.code, caster_key="guess")

    path = f"/api/races/{wren.code}/replay"
    assert (
        (await http(club.url, path))[0] == (await http(club.url, path, Authorization="Bearer no"))[0] == 403
    )
    assert (await http(club.url, f"/api/races/{wren.code}/moves.txt"))[0] == 403
    _, _, body = await http(club.url, path, Authorization=f"Bearer {club.caster_key}")
    assert len(json.loads(body)["runs"][0]["actions"]) == 5


async def test_before_the_start_nobody_gets_cards_or_a_drawn_number(club):
    wren, _ = await club.room("Wren", "Rook", deal=None, caster=True)
    caster = await club.spectator(wren.code, caster_key=club.caster_key)
    assert (caster.boards, caster.info.deal) == ({}, None)
    for part in ("moves.txt", "replay"):
        key = f"Bearer {club.caster_key}"
        assert (await http(club.url, f"/api/races/{wren.code}/{part}", Authorization=key))[0] == 409
