"""Careless and spiteful people in a room, over real sockets. race/outcomes.py has the rules alone."""

import asyncio

import pytest

from freecell_client import Refusal, Settings
from freecell_protocol.codec import TOKEN_HEADER
from freecell_protocol.errors import ErrorCode
from freecell_server.cli.commands import run_on
from freecell_server.features.matchmaking import rules
from freecell_server.features.results.folds import Folds
from freecell_server.features.rooms.service import Rooms
from tests.server.race.table import until_home
from tests.support.racing import eventually, play, solution
from tests.support.raw import http

pytestmark = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)

RATED = {"deal": None, "spectator_delay": 60}


@pytest.fixture(autouse=True)
def every_draw_is_deal_1(monkeypatch):
    monkeypatch.setattr("freecell_server.features.rooms.service.draw_deal", lambda _: 1)


async def hosted_without_a_seat(club, *names, **settings):
    host = await club.player("Host")
    code = (await host.create(Settings(countdown=0, **settings))).code
    rooms = [await (await club.player(name)).join(code) for name in names]
    for room in rooms:
        await room.ready()
    for room in rooms:
        await room.started()
    return await host.watch(code), *rooms


async def give_up(*rooms):
    for room in rooms:
        await room.forfeit()
    for room in rooms:
        await room.finished()


async def test_a_host_with_no_seat_cannot_hand_a_winners_rating_to_an_accomplice(club):
    host, wren, rook = await hosted_without_a_seat(club, "Wren", "Rook", **RATED)
    await play(wren, solution())
    for misdeed in (lambda: host.disqualify(wren.seat)), host.cancel:
        with pytest.raises(Refusal, match="rated"):
            await misdeed()
    await rook.forfeit()
    changes = await rook.rated()
    assert (changes[wren.seat].after, changes[rook.seat].after) == (1605, 1395)


async def test_a_ready_racer_who_has_just_gone_takes_no_part_in_a_rated_race(club):
    wren, rook = await club.room("Wren", "Rook", start="host", **RATED)
    await rook.ready()
    await rook.close()
    await eventually(lambda: wren.racers[rook.seat].player not in wren.online)
    await wren.start()
    await wren.started()
    assert [racer.ready for racer in wren.racers.values()] == [True, False]


async def test_the_last_racer_left_is_told_and_place_rating_and_rivalry_agree(club):
    wren, rook = await club.race("Wren", "Rook", **RATED)
    await play(wren, until_home(12))
    await wren.forfeit()
    await eventually(lambda: rook.info.last_left == rook.seat)
    assert [racer.name for racer in rook.standings] == ["Rook", "Wren"]
    await rook.forfeit()
    changes = await rook.rated()
    assert [(racer.place, racer.name, changes[racer.seat].after) for racer in rook.standings] == [
        (1, "Rook", 1605),
        (2, "Wren", 1395),
    ]
    [rival] = (await club.clients["Rook"].rivals("Rook")).rivals
    assert (rival.wins, rival.losses) == (1, 0)


async def test_clients_keep_the_servers_order_when_the_leader_undoes_and_replays(club):
    wren, rook = await club.race("Wren", "Rook")
    watcher, moves = await club.spectator(wren.code), until_home(3)
    await play(rook, moves)
    await asyncio.sleep(0.01)
    await play(wren, moves)
    await play(rook, ["undo", moves[-1]])
    report = await club.clients["Wren"].race(wren.code)
    for room in wren, rook, watcher:
        await eventually(lambda room=room: room.racers[rook.seat].moves == len(moves) + 2)
        assert [racer.name for racer in room.standings] == ["Rook", "Wren"]
    assert [racer.name for racer in report.standings] == ["Rook", "Wren"]


async def test_quick_race_leads_back_to_a_quick_race_that_is_running(club, monkeypatch):
    monkeypatch.setattr(rules, "_GATHER_MS", 0)
    monkeypatch.setattr(
        "freecell_server.features.matchmaking.service._SETTINGS", Settings(countdown=0, spectator_delay=60)
    )
    players = [await club.player(name) for name in ("Wren", "Rook")]
    wren, _ = await asyncio.gather(*(player.quick_race() for player in players))
    await wren.started()
    again = await (await club.player("Wren")).quick_race()
    assert (again.code, again.phase, again.seat) == (wren.code, "running", wren.seat)


@pytest.mark.parametrize("part", ["replay", "moves.txt", "analysis"])
async def test_a_racer_is_refused_the_moves_of_their_own_race_until_they_are_done(club, part):
    wren, _ = await club.race("Wren", "Rook")
    path, token = f"/api/races/{wren.code}/{part}", {TOKEN_HEADER: club.clients["Wren"].token}
    status, _, body = await http(club.url, path, **token)
    assert (status, b"still_racing" in body) == (403, True)
    await wren.forfeit()
    assert b"still_racing" not in (await http(club.url, path, **token))[2]


async def test_only_a_new_hint_that_was_delivered_counts(club, server, monkeypatch):
    async def busy(*_, **__):
        raise Refusal(ErrorCode.UNAVAILABLE, "busy")

    [wren] = await club.race("Wren", hints=True)
    with monkeypatch.context() as patched:
        patched.setattr(server._node.get(Rooms).solver, "solve", busy)
        with pytest.raises(Refusal, match="busy"):
            await wren.hint()
    assert (await club.clients["Wren"].race(wren.code)).standings[0].hints == 0
    for _ in range(3):
        hint = await wren.hint()
    await play(wren, [hint.move])
    await wren.hint()
    assert (await club.clients["Wren"].race(wren.code)).standings[0].hints == 2


async def test_a_rematch_that_a_racer_opens_keeps_its_host_and_says_that_it_is_rated(club):
    host, wren, rook = await hosted_without_a_seat(club, "Wren", "Rook", caster=True, **RATED)
    await give_up(wren, rook)
    code = (await wren.rematch()).code
    wren = await club.clients["Wren"].join(code)
    assert (wren.info.host.name, wren.info.unrated) == ("Host", None)
    await club.clients["Host"].join(code)
    await eventually(lambda: wren.info.unrated == "caster")
    await host.close()


async def test_a_disqualified_racer_does_not_host_the_rematch_and_the_removed_stay_out(club):
    wren, rook, lark = await club.room("Wren", "Rook", "Lark")
    await wren.remove(lark.seat)
    await wren.start()
    await rook.started()
    await wren.disqualify(rook.seat)
    await give_up(wren)
    await wren.close()
    await rook.finished()
    code = (await rook.rematch()).code
    assert (await club.spectator(code)).info.host.name == "Wren"
    with pytest.raises(Refusal, match="removed"):
        await club.clients["Lark"].join(code)


async def test_a_rematch_that_was_closed_can_be_opened_anew(club):
    wren, rook = await club.race("Wren", "Rook")
    await give_up(wren, rook)
    first = await club.clients["Wren"].join((await wren.rematch()).code)
    await first.cancel()
    second = await club.clients["Rook"].join((await rook.rematch()).code)
    assert (second.phase, (await wren.rematch()).code) == ("open", second.code)


@pytest.mark.config(host_grace_seconds=0.3)
async def test_a_passer_by_loses_their_seat_so_that_the_race_starts_and_is_not_barred(club):
    wren, rook, passer = await club.room("Wren", "Rook", "Lark")
    await passer.close()
    await wren.ready()
    await rook.ready()
    await wren.started()
    assert [racer.name for racer in wren.racers.values()] == ["Wren", "Rook"]
    with pytest.raises(Refusal, match="has started"):
        await club.clients["Lark"].join(wren.code)


async def test_renaming_a_player_does_not_double_their_chat_lines(club, server):
    wren, rook = await club.room("Wren", "Rook")
    await wren.say("hello")
    await eventually(lambda: rook.chat)
    await run_on(server._node, ["rename", "Wren", "Finch"])
    await eventually(lambda: rook.racers[0].name == "Finch")
    await rook.say("welcome back")
    await eventually(lambda: rook.chat[-1].text == "welcome back")
    assert [line.text for line in rook.chat] == ["hello", "welcome back"]


@pytest.mark.parametrize(("racers", "rivals"), [(16, 15), (17, 0)])
async def test_a_crowd_makes_no_rivalries(club, server, racers, rivals):
    rooms = await club.race(*(f"Racer {n}" for n in range(racers)), size=racers)
    await give_up(*rooms)
    await server._node.get(Folds).run()
    assert (await club.clients["Racer 0"].rivals("Racer 0")).total == rivals
