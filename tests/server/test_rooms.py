"""Whole races through the SDK, on each store."""

import asyncio
import contextlib
from types import SimpleNamespace

import pytest

from freecell_client import Cancelled, Client, IllegalMove, Move, Refusal, Settings
from freecell_protocol.engine import MAX_DEAL, UNWINNABLE, Game, can_complete, deal
from freecell_server.features.lobby import service
from freecell_server.features.rooms.service import Rooms
from freecell_server.store import Append, Commit, Delete, Rank
from tests.support.racing import eventually, play, solution


async def refusal_of(request):
    with pytest.raises(Refusal) as refusal:
        await request
    return refusal.value.code


async def test_a_race_from_ready_to_podium(club):
    wren, rook = await club.room("Wren", "Rook")
    await wren.ready()
    await rook.ready()
    await rook.started()
    await play(rook, solution())
    await play(wren, ["1a", "undo", *solution()])
    standings = await wren.finished()
    assert [(r.place, r.name, r.status, r.moves) for r in standings] == [
        (1, "Rook", "finished", len(solution())),
        (2, "Wren", "finished", len(solution()) + 2),
    ]
    assert await rook.finished() == standings
    assert await club.clients["Wren"].race(wren.code) == wren.report


async def test_a_drawn_deal_is_secret_until_the_start(club):
    waiting, _ = await club.room("Wren", "Rook", deal=None, countdown=60)
    await waiting.start()
    report = await club.clients["Wren"].race(waiting.code)
    assert (report.phase, report.deal, report.settings.deal) == ("countdown", None, None)
    assert (waiting.info.deal, waiting.boards) == (None, {})
    [wren] = await club.race("Wren", deal=None)
    assert 1 <= wren.info.deal <= 1_000_000
    assert wren.info.deal not in UNWINNABLE
    assert wren.boards[wren.seat] == wren.game.board == deal(wren.info.deal)


async def test_a_host_who_picks_an_unwinnable_deal_is_warned(club):
    host = await club.player("Wren")
    assert (await host.create(Settings(deal=11982))).warning == "deal 11982 cannot be won"
    assert (await host.create(Settings(deal=11983))).warning is None


async def test_the_largest_deal_survives_the_wire_the_store_and_a_restart(club):
    [wren] = await club.race("Wren", deal=MAX_DEAL)
    await play(wren, ["1a", "restart"])
    assert wren.boards[wren.seat] == deal(MAX_DEAL)
    await wren.forfeit()
    client = club.clients["Wren"]
    [past] = await eventually(lambda: races_of(client, "Wren"))
    assert past.deal == (await client.race(wren.code)).deal == MAX_DEAL


async def races_of(client, name):
    return (await client.player_page(name)).races


async def test_the_rooms_rules_are_the_ones_enforced(club):
    [wren] = await club.race("Wren", autoplay=False, undo=False, size=1)
    for move in solution(autoplay=False):
        if can_complete(wren.game.board):
            break
        wren.play(move)
    with pytest.raises(IllegalMove, match="undo is off"):
        wren.undo()
    assert await refusal_of(wren.hint()) == "not_allowed"
    wren.complete()
    assert (await wren.finished())[0].status == "finished"


async def test_hints_lead_to_a_win_and_are_counted_in_the_open(club):
    wren, rook = await club.race("Wren", "Rook", hints=True)
    asked = 0
    while not wren.game.board.is_won:
        hint = await wren.hint()
        assert (hint.outcome, hint.after) == ("solved", asked)
        wren.play(hint.move)
        asked += 1
    await rook.until(lambda: rook.racers[wren.seat].status == "finished")
    assert rook.racers[wren.seat].hints == asked


async def test_thirty_two_racers_move_in_the_same_instant(club):
    rooms = await club.race(*(f"Racer {n}" for n in range(32)), size=32, rivals="boards")
    await asyncio.gather(*(play(room, solution()[:3]) for room in rooms))
    expected = rooms[0].game.board
    for room in rooms:
        await room.until(lambda room=room: all(racer.moves == 3 for racer in room.racers.values()))
        assert set(room.boards.values()) == {expected}


async def test_a_host_who_does_not_play_can_remove_start_and_disqualify(club):
    host = await club.player("Host")
    code = (await host.create(Settings(deal=1, countdown=0, start="host"))).code
    desk = await host.watch(code)
    wren, rook, lark = [await (await club.player(name)).join(code) for name in ("Wren", "Rook", "Lark")]
    assert (desk.is_host, desk.seat, await refusal_of(wren.start())) == (True, None, "not_host")
    waiting = asyncio.create_task(lark.started())
    await desk.remove(lark.seat)
    assert await refusal_of(waiting) == "not_seated"
    assert await refusal_of(lark.sit()) == await refusal_of(lark.say("let me in")) == "removed"
    await desk.start()
    await wren.started()
    await desk.disqualify(rook.seat)
    await play(wren, solution())
    assert [(r.name, r.status) for r in await desk.finished()] == [
        ("Wren", "finished"),
        ("Rook", "disqualified"),
    ]


async def test_a_cancelled_room_tells_those_who_wait_and_has_no_result(club):
    wren, rook = await club.room("Wren", "Rook", deal=None)
    await wren.cancel()
    with pytest.raises(Cancelled):
        await rook.started()
    assert (rook.info.end_reason, rook.info.deal) == ("host", None)
    assert await refusal_of(rook.ready()) == "wrong_phase"


async def test_a_host_who_leaves_is_replaced(club):
    wren, rook = await club.room("Wren", "Rook")
    await wren.leave()
    await rook.until(lambda: rook.is_host)
    assert (wren.seat, list(rook.racers)) == (None, [rook.seat])


@pytest.mark.config(host_grace_seconds=1)
async def test_a_host_who_vanishes_is_replaced_but_keeps_their_seat(club):
    wren, rook = await club.room("Wren", "Rook")
    await wren.close()
    await rook.until(lambda: rook.is_host)
    assert rook.racers[wren.seat].name == "Wren"


async def test_when_everyone_disconnects_the_race_still_ends_and_is_stored(club):
    wren, rook = await club.race("Wren", "Rook", time_limit=1)
    await asyncio.gather(wren.close(), rook.close())
    # The history is read without touching the room, so only the server's own deadline can have ended it.
    [past] = await eventually(lambda: races_of(club.clients["Wren"], "Wren"))
    assert (past.race, past.result.status, past.ended_at) == (
        wren.code,
        "unfinished",
        wren.info.starts_at + 1000,
    )


async def test_everyone_who_asks_for_a_rematch_gets_the_same_room(club):
    wren, rook = await club.race("Wren", "Rook", supermove="linear")
    assert await refusal_of(wren.rematch()) == "wrong_phase"
    await wren.forfeit()
    await rook.forfeit()
    first, second = await asyncio.gather(wren.rematch(), rook.rematch())
    assert first.code == second.code != wren.code
    await wren.until(lambda: wren.info.rematch == first.code)
    again = await club.clients["Wren"].join(first.code)
    assert (again.phase, again.info.settings.supermove) == ("open", "linear")
    assert await refusal_of((await (await club.player("Lark")).watch(wren.code)).rematch()) == "not_seated"


async def test_a_server_bot_is_labelled_plays_by_itself_and_comes_to_the_rematch(club):
    [wren] = await club.room("Wren", rivals="boards")
    await wren.add_bot("hard")
    await wren.ready()
    await wren.until(lambda: wren.racers[1].moves > 0)
    bot = wren.racers[1]
    assert (bot.name, bot.bot, bot.strength) == ("Hard bot", True, "hard")
    assert wren.boards[1] != Game.new(1).board
    await wren.forfeit()
    again = await club.clients["Wren"].join((await wren.rematch()).code)
    assert [racer.name for racer in again.racers.values()] == ["Hard bot", "Wren"]


async def test_chat_reaches_everyone_as_plain_text_and_waits_for_latecomers(club):
    wren, rook = await club.room("Wren", "Rook")
    await wren.say("good\x1b[31m\nluck\u202e")
    await rook.until(lambda: rook.chat)
    late = await club.spectator(wren.code)
    await late.until(lambda: late.chat)
    assert [(line.name, line.text) for line in late.chat] == [("Wren", "good[31m luck")]
    assert await refusal_of(late.say("hello")) == "no_name"
    assert await refusal_of(wren.say("x" * 501)) == "limit"


@pytest.mark.parametrize("kept", [0, 1], ids=["expired", "lost its tail"])
async def test_chat_goes_on_after_its_log_has_shrunk(club, server, kept):
    [wren] = await club.room("Wren")
    host, key = server._node.runtime, f"chat:{wren.code}"
    for text in ("one", "two"):
        await wren.say(text)
    await wren.until(lambda: len(wren.chat) == 2)
    left = (await host.store.read_log(key))[:kept]
    await host.writer.commit(Commit([Delete(key), *(Append(key, entry.data) for entry in left)]))
    await wren.say("three")
    await eventually(lambda: len(wren.chat) > 2)
    assert [line.text for line in wren.chat] == ["one", "two", "three"]
    late = await club.spectator(wren.code)
    await late.until(lambda: late.chat)
    assert [line.text for line in late.chat] == [*["one"][:kept], "three"]


@pytest.mark.config(host_grace_seconds=1)
async def test_a_dead_nodes_people_vanish(club, server):
    [wren] = await club.race("Wren")
    host, topic = server._node.runtime, f"presence:{wren.code}"
    briefly_alive = [Rank("nodes", "other", host.clock.now() + 1500), Rank(topic, "other 3 someone", 0)]
    await host.writer.commit(Commit(briefly_alive, wakes=[topic]))
    await wren.until(lambda: (wren.spectators, wren.online) == (3, {wren.me.player, "someone"}))
    await wren.until(lambda: (wren.spectators, wren.online) == (0, {wren.me.player}))


async def test_presence_counts_racers_and_spectators(club):
    wren, rook = await club.room("Wren", "Rook")
    await club.spectator(wren.code)
    await wren.until(lambda: (len(wren.online), wren.spectators) == (2, 1))
    await rook.close()
    await wren.until(lambda: wren.online == {wren.me.player})


async def test_the_room_list_is_pushed_and_leaves_out_unlisted_rooms(club):
    async with contextlib.aclosing((await club.player(None)).rooms()) as lists:

        async def until(expected):
            async for rooms in lists:
                assert {room.host for room in rooms} <= {"Wren"}
                if [(room.phase, room.racers) for room in rooms] == expected:
                    return

        await until([])
        await club.room("Lark", public=False)
        wren, _ = await club.room("Wren", "Rook")
        await until([("open", 2)])
        await wren.start()
        await until([("running", 2)])
        await wren.cancel()
        await until([])


async def test_a_late_sign_of_life_does_not_rank_a_race_among_the_open_rooms(club, server):
    wren, _ = await club.room("Wren", "Rook")
    host = server._node.runtime

    async def ranked_after(race, guard):
        await host.writer.commit(Commit([Delete("lobby:open")]))
        service.KeepListed(host, SimpleNamespace(log=SimpleNamespace(state=race, guard=guard))).on_heartbeat()
        await host.writer.commit(Commit())
        return [ranked.member for ranked in await host.store.ranking("lobby:open")]

    async with server._node.get(Rooms).logs.open(wren.code) as room:
        while_open = room.state, room.guard
        assert await ranked_after(*while_open) == [wren.code]
        await wren.start()
        assert await ranked_after(*while_open) == []


async def test_a_name_is_one_players_in_any_case_or_form(club):
    first = await club.player("Caf\u00e9")
    assert await refusal_of(club.player("CAFE\u0301", token="t" * 32)) == "name_taken"
    assert (await club.player("caf\u00e9")).player == first.player
    async with Client(club.url, token=first.token) as again:
        assert again.player == first.player


async def test_of_two_who_take_a_name_at_once_one_gets_it(club):
    attempts = [club.player("Wren", token=letter * 32) for letter in "abcd"]
    outcomes = await asyncio.gather(*attempts, return_exceptions=True)
    assert sorted(getattr(each, "code", "ok") for each in outcomes) == [*["name_taken"] * 3, "ok"]


async def test_the_store_holds_no_token_or_caster_key_and_no_name_in_a_race(club, server):
    [wren] = await club.race("Wren", caster=True)
    await play(wren, [Move(0, 8)])
    stored = {item[0]: repr(item) async for item in server._node.runtime.store.scan() if len(item) == 3}
    everything = " ".join(stored.values())
    assert "Wren" in everything
    assert club.clients["Wren"].token not in everything
    assert club.caster_key not in everything
    assert "Wren" not in stored[f"race:{wren.code}"]


async def test_the_rematch_of_an_unlisted_room_gives_away_neither_its_code_nor_a_caster_key(club):
    wren, rook = await club.race("Wren", "Rook", public=False, caster=True)
    await wren.forfeit()
    await rook.forfeit()
    following = await rook.rematch()
    stranger = await club.spectator(wren.code)
    assert (stranger.info.has_rematch, stranger.info.rematch, following.caster_key) == (True, None, None)
    assert (await wren.rematch()).code == following.code
    assert (await club.spectator(following.code, caster_key=club.caster_key)).phase == "open"
