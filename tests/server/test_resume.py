"""Pipelining, resends, reconnects and takeovers."""

import asyncio

import pytest

from freecell_client import Refusal, Unreachable
from freecell_client.sdk import wire
from freecell_protocol.errors import CloseCode
from tests.support.network import Relay
from tests.support.racing import eventually, play, solution
from tests.support.raw import Raw


@pytest.fixture
async def seat(club):
    """Wren's seat in a running race against Rook, held by a raw connection."""
    wren, rook = await club.race("Wren", "Rook")
    async with Raw(club.url, wren.code) as raw:
        raw.token, raw.rook = club.clients["Wren"].token, rook
        await raw.enter("join", raw.token)
        raw.epoch = raw.all("seat")[0]["epoch"]
        yield raw


@pytest.fixture
async def wifi(club):
    async with Relay(club.url) as relay:
        yield relay


@pytest.fixture
def quick_heartbeat(monkeypatch):
    monkeypatch.setattr(wire, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(wire, "PONG_SECONDS", 0.5)


async def test_a_move_is_acknowledged_by_a_diff_of_at_most_40_bytes(seat):
    await seat.send("act", epoch=seat.epoch, n=1, action=[0, 8, 1])
    moved = await seat.expect("m")
    assert (moved["s"], moved["n"], moved["h"], moved["m"]) == (0, 1, 0, bytes([0x08, 1]))
    assert seat.sizes[-1] <= 40


async def test_a_resent_move_is_applied_once(seat):
    for n, action in [(1, [0, 8, 1]), (1, [0, 8, 1]), (2, [1, 9, 1])]:
        await seat.send("act", epoch=seat.epoch, n=n, action=action)
    await seat.ask("say", text="done")
    assert [moved["n"] for moved in seat.all("m")] == [1, 2]
    assert seat.all("ack") == [{"t": "ack", "n": 1}]


async def test_legal_illegal_legal_names_the_refused_move_and_drops_what_followed(seat):
    for n, action in enumerate([[0, 8, 1], [1, 8, 1], [1, 9, 1]], 1):
        await seat.send("act", epoch=seat.epoch, n=n, action=action)
    refused = await seat.expect("refused")
    assert (refused["n"], refused["code"], refused["message"]) == (
        2,
        "illegal_move",
        "cell a already holds 6S",
    )
    await seat.send("act", epoch=seat.epoch, n=2, action=[2, 10, 1])
    await seat.send("act", epoch=refused["epoch"], n=2, action=[3, 11, 1])
    await seat.ask("join")
    assert seat.all("seat")[-1]["actions"] == [[0, 8, 1], [3, 11, 1]]
    assert len(seat.all("refused")) == 1


@pytest.mark.parametrize("action", [[12, 0, 1], [15, 8, 1], [0, 13, 1], [-1, 8, 1], [0, 8, 0], [0, 1, 2**40]])
async def test_no_shape_of_move_gets_past_the_engine(seat, action):
    await seat.send("act", epoch=seat.epoch, n=1, action=action)
    assert (await seat.expect("refused"))["code"] == "illegal_move"


async def test_a_skipped_number_is_refused(seat):
    await seat.send("act", epoch=seat.epoch, n=2, action=[0, 8, 1])
    assert (await seat.expect("refused"))["code"] == "out_of_order"


@pytest.mark.config(max_actions=3)
async def test_the_sdk_rolls_back_what_the_server_refuses(club):
    [wren] = await club.race("Wren")
    await play(wren, solution()[:6])
    assert wren.me.moves == 3
    assert wren.game.board == wren.boards[wren.seat]


async def test_joining_twice_gives_one_seat_and_a_full_answer_each_time(seat):
    assert (await seat.ask("join"))["t"] == "ok"
    first, second = seat.all("seat")
    assert (first["seat"], second["seat"], len(seat.all("snapshot"))) == (0, 0, 2)
    assert len(seat.all("snapshot")[-1]["racers"]) == 2
    await seat.send("act", epoch=second["epoch"], n=1, action=[0, 8, 1])
    await seat.expect("m", n=1)


async def test_a_reload_keeps_the_board_the_undo_history_and_the_clock(club):
    before, _ = await club.race("Wren", "Rook")
    await play(before, solution()[:20])
    await before.close()
    after = await (await club.player("Wren")).join(before.code)
    assert (after.game, after.info.starts_at) == (before.game, before.info.starts_at)
    await play(after, ["undo"] * 20)
    assert after.boards[after.seat] == after.game.start


async def test_a_second_tab_takes_over_and_the_first_does_not_fight_back(club, wifi):
    original, rook = await club.race("Wren", "Rook")
    first = await (await club.player("Wren", url=wifi.url)).join(original.code)
    attempts = wifi.attempts
    second = await (await club.player("Wren")).join(first.code)
    with pytest.raises(Refusal, match="somewhere else"):
        await first.finished()
    await play(second, solution()[:2])
    assert (first.connection, wifi.attempts, len(rook.racers)) == ("closed", attempts, 2)


async def test_a_tab_that_was_offline_during_a_takeover_yields_when_it_returns(club, wifi):
    original, _ = await club.race("Wren", "Rook")
    laptop = await (await club.player("Wren", url=wifi.url)).join(original.code)
    wifi.cut()
    laptop.play("1a")
    phone = await (await club.player("Wren")).join(original.code)
    wifi.restore()
    with pytest.raises(Refusal, match="somewhere else"):
        await laptop.settled()
    await play(phone, ["2a"])
    assert phone.me.moves == 1


async def test_resuming_while_the_old_socket_looks_open_stays_online_when_that_one_closes(club, seat):
    new = await (await club.player("Wren")).join(seat.rook.code)
    assert await seat.close_code() == CloseCode.REPLACED
    await club.spectator(new.code)
    await seat.rook.until(lambda: seat.rook.spectators == 1)
    assert new.me.player in seat.rook.online
    await play(new, ["1a"])
    assert new.me.moves == 1


async def test_nothing_that_a_spectator_sees_signs_in(club):
    wren, _ = await club.race("Wren", "Rook")
    async with Raw(club.url, wren.code) as raw:
        await raw.enter("watch")
        visible = {text for text in strings(raw.seen) if len(text) <= 200}
    assert wren.me.player in visible
    async with Raw(club.url, wren.code) as raw:
        for text in visible:
            assert (await raw.ask("hello", token=text))["code"] == "bad_token"
        assert (await raw.ask("hello", name="Wren", token=wren.me.player * 2))["code"] == "name_taken"
        assert (await raw.enter("join", client=wren.me.player))["code"] == "no_name"


def strings(value):
    if isinstance(value, dict | list):
        return [
            text for each in (value.values() if isinstance(value, dict) else value) for text in strings(each)
        ]
    return [value] if isinstance(value, str) else []


async def test_play_goes_on_offline_and_catches_up(club, wifi):
    original, rook = await club.race("Wren", "Rook", rivals="boards")
    wren = await (await club.player("Wren", url=wifi.url)).join(original.code)
    await play(wren, solution()[:5])
    wifi.cut()
    await wren.until(lambda: wren.connection == "reconnecting")
    for move in solution()[5:]:
        wren.play(move)
    await play(rook, solution()[:7])
    assert (wren.game.board.is_won, wren.pending) == (True, len(solution()) - 5)
    wifi.restore()
    await wren.until(lambda: wren.me.status == "finished")
    assert (wren.me.moves, wren.boards[rook.seat]) == (len(solution()), rook.game.board)


@pytest.mark.usefixtures("quick_heartbeat")
async def test_moves_whose_acknowledgements_were_lost_count_once(club, wifi):
    original, rook = await club.race("Wren", "Rook")
    wren = await (await club.player("Wren", url=wifi.url)).join(original.code)
    wifi.silence(upward=False)
    await play(wren, solution()[:10])
    await play(wren, solution()[10:12])
    await rook.until(lambda: rook.racers[wren.seat].moves == 12)
    assert wren.boards[wren.seat] == wren.game.board


async def test_a_seat_is_kept_while_offline_across_the_start(club, wifi):
    rook, original = await club.room("Rook", "Wren", size=2)
    wren = await (await club.player("Wren", url=wifi.url)).join(original.code)
    wifi.cut()
    await rook.until(lambda: rook.online == {rook.me.player})
    with pytest.raises(Refusal, match="every seat"):
        await (await club.player("Lark")).join(rook.code)
    await rook.start()
    wifi.restore()
    await wren.started()
    await play(wren, solution())
    assert wren.me.status == "finished"


async def test_moves_made_offline_are_dropped_if_the_race_ended_meanwhile(club, wifi):
    rook, original = await club.race("Rook", "Wren", grace=0)
    wren = await (await club.player("Wren", url=wifi.url)).join(original.code)
    wifi.cut()
    wren.play("1a")
    await play(rook, solution())
    wifi.restore()
    await wren.finished()
    await wren.settled()
    assert (wren.me.moves, wren.game.board) == (0, wren.game.start)


async def test_a_client_gives_up_when_its_patience_ends(club, wifi):
    [original] = await club.race("Wren")
    wren = await (await club.player("Wren", url=wifi.url, patience=0.3)).join(original.code)
    attempts = wifi.attempts
    wifi.cut()
    with pytest.raises(Unreachable, match="gave up"):
        await wren.finished()
    assert wifi.attempts - attempts <= 5


async def test_a_resume_gets_the_missed_diffs_or_else_a_snapshot(club):
    wren, _ = await club.race("Wren", "Rook")
    async with Raw(club.url, wren.code) as raw:
        await raw.enter("watch")
        [snapshot] = raw.all("snapshot")
    since = {key: snapshot[key] for key in ("seq", "stamp", "boards", "stream")}

    async def resume(**changes):
        async with Raw(club.url, wren.code) as raw:
            await raw.enter("watch", since=since | changes)
            return len(raw.all("snapshot")), [moved["n"] for moved in raw.all("m")]

    await play(wren, solution()[:3])
    assert await resume() == await resume(stream=None) == (0, [1, 2, 3])
    assert await resume(stream=since["stream"] + 1) == (1, [])
    assert await resume(stamp=since["stamp"] + 1) == await resume(seq=10**6) == (1, [])
    await play(wren, ["undo", solution()[2]] * 130)
    assert await resume() == (1, [])


async def test_a_silent_spectator_who_answers_pings_is_kept(club, server):
    [wren] = await club.room("Wren")
    others = set(server._node.gateway.connections)
    async with Raw(club.url, wren.code, ping_interval=None) as quiet:
        await quiet.enter("watch")
        [connection] = set(server._node.gateway.connections) - others
        await eventually(lambda: wren.spectators == 1)
        for sweeps, is_sent_something in (4, False), (3, True):
            for _ in range(sweeps):
                await server._node.gateway.connections.sweep()
            if is_sent_something:
                await wren.say("hello")
            await eventually(lambda: connection._silent_sweeps == 0)
        assert not connection.is_ending


async def test_dead_and_nameless_connections_are_dropped(club, server, wifi):
    wren, rook = await club.room("Wren", "Rook")
    await wren.close()
    async with Raw(wifi.url, rook.code, ping_interval=None) as dead, Raw(club.url) as nameless:
        await dead.enter("join", club.clients["Wren"].token)
        await rook.until(lambda: len(rook.online) == 2)
        wifi.silence()
        for _ in range(8):
            await server._node.gateway.connections.sweep()
            await rook.ready(False)
            await asyncio.sleep(0)
        assert await nameless.close_code() == CloseCode.NO_HELLO
        await eventually(lambda: rook.online == {rook.me.player})
        assert rook.connection == "online"
