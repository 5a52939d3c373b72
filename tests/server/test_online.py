"""Who is online, invitations to race, and what a player has going on."""

import pytest

from freecell_client import ErrorCode, Refusal, Settings, TournamentSettings, TrialSettings
from freecell_protocol.online import Preferences
from freecell_server.features.invitations import rules
from freecell_server.features.invitations.rules import Invitation
from freecell_server.features.me import index
from tests.server.trials.playing import refused
from tests.support.racing import Club, eventually, play, solution
from tests.support.time_travel import Site

embedded = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)
MINUTE = 60_000


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    monkeypatch.setattr("freecell_server.features.online.feature._SHARED_MS", 1)
    monkeypatch.setattr("freecell_server.features.online.service._GRACE_MS", 0)


async def until_online(client, names, waiting=0):
    async def is_so():
        online = await client.online()
        return (online.total, online.names, online.waiting) == (len(names), names, waiting)

    await eventually(is_so)


async def test_people_show_while_they_have_a_connection_unless_they_hide(club):
    wren, rook, program = (
        await club.player("wren"),
        await club.player("Rook"),
        await club.player("P", bot=True),
    )
    phone, laptop, _, _ = [await each.go_online() for each in (wren, wren, rook, program)]
    await rook.queue(), await program.queue()
    await until_online(wren, ["Rook", "wren"], waiting=1)
    await rook.prefer(visible=False)
    await phone.close()
    await until_online(wren, ["wren"], waiting=1)
    await laptop.close()
    await rook.prefer(invitations="rivals"), await rook.prefer(visible=True)
    await until_online(wren, ["Rook"], waiting=1)
    assert (await rook.me()).preferences == Preferences(invitations="rivals")


@pytest.mark.parametrize("store_options", ["redis"], indirect=True)
async def test_an_invitation_crosses_nodes_and_a_player_on_two_stays_online(config, monkeypatch):
    async with Site(config, monkeypatch, nodes=2) as site, Club((await site.start()).url) as club:
        [room] = await club.room("Wren")
        here = await (await club.player("Rook")).go_online()
        there = await (await club.player("Rook", url=site.servers[1].url)).go_online()
        await here.close()
        await eventually(lambda: invited(room, "Rook"))
        await there.until(lambda: there.received)
        await until_online(club.clients["Wren"], ["Rook"])


async def invited(room, name):
    try:
        await room.invite(name)
    except Refusal:
        return False
    return True


async def test_an_invitation_is_accepted_or_declined_and_its_sender_is_told(club):
    [room] = await club.room("Wren", public=False, deal=None, spectator_delay=60)
    wren, rook, tern = [await (await club.player(name)).go_online() for name in ("Wren", "Rook", "Tern")]
    for name in "rook", "Rook", "Tern":
        await room.invite(name)
    await rook.until(lambda: rook.received)
    assert [(each.name, each.code, each.rated) for each in rook.received] == [("Wren", room.code, True)]
    await rook.accept(room.code), await tern.decline(room.code)
    await wren.until(
        lambda: {each.name: each.state for each in wren.sent} == {"Rook": "accepted", "Tern": "declined"}
    )
    await rook.until(lambda: not rook.received)
    assert "in an hour" in await refused(room.invite("Tern"), ErrorCode.LIMIT)
    await refused(wren.accept(room.code), ErrorCode.NOT_FOUND)


@embedded
async def test_who_cannot_be_invited_and_who_cannot_invite(club):
    [room] = await club.room("Wren", size=2)
    rook = await club.player("Rook")
    assert "not online" in await refused(room.invite("Rook"), ErrorCode.NOT_FOUND)
    inbox = await rook.go_online()
    await refused(room.invite("Nobody"), ErrorCode.NOT_FOUND)
    await refused(room.invite("Wren"), ErrorCode.NOT_ALLOWED)
    watching = await (await club.player("Tern")).watch(room.code)
    await refused(watching.invite("Rook"), ErrorCode.NOT_SEATED)
    for choice in "nobody", "rivals":
        await rook.prefer(invitations=choice)
        assert "not taking" in await refused(room.invite("Rook"), ErrorCode.NOT_ALLOWED)
    for each in await club.race("Wren", "Rook"):
        await each.forfeit()
    await eventually(lambda: invited(room, "Rook"))
    assert [(each.name, each.online) for each in (await club.clients["Wren"].me()).rivals] == [("Rook", True)]
    await watching.sit()
    await refused(inbox.accept(room.code), ErrorCode.ROOM_FULL)


def attempt(theirs, by, at, *, are_rivals=False):
    new = Invitation(f"ROOM-{at}", by, "wren", at, False, are_rivals)
    try:
        rules.check(new, "Wren", "anyone", [], rules.kept(theirs, at))
    except Refusal:
        return False
    theirs.append(new)
    return True


def test_a_pest_gets_through_rarely_whatever_names_they_use_and_shuts_out_no_rival():
    theirs = []
    assert [at for at in range(60) if attempt(theirs, "pest", at * MINUTE)] == [0, 10, 20]
    theirs = []
    assert sum(attempt(theirs, f"name {at}", at * 1000) for at in range(3600)) == 3
    assert attempt(theirs, "friend", 3_599_000, are_rivals=True)


async def activities(client):
    return [(each.kind, each.name, each.text, each.urgent) for each in (await client.me()).activities]


async def test_a_players_open_rooms_and_events_are_found_from_any_device_and_then_forgotten(club, server):
    wren = await club.player("Wren")
    hosted = (await wren.create(Settings(public=False))).code
    cup = await wren.follow((await wren.create_tournament(TournamentSettings(name="Cup"))).code)
    rook, seat = await club.race("Rook", "Wren", public=False)
    trial = await club.clients["Rook"].create_trial(TrialSettings(name="Week", deals=2, countdown=0))
    attempt = await wren.trial(trial.code).play()
    await attempt.started()
    elsewhere = await club.player("Wren")
    assert await activities(elsewhere) == [
        ("room", "Week: Deal 1 of 2", "Your clock is running", True),
        ("room", "Rook's room", "Your clock is running", True),
        ("room", f"Room {hosted}", "You are the host", False),
        ("trial", "Week", "It is still open", False),
        ("tournament", "Cup", "You are organising", False),
    ]
    await cup.enter(), await cup.open_check_in()
    assert (await activities(wren))[3] == ("tournament", "Cup", "Check in now", True)
    await play(seat, solution())
    await attempt.forfeit(), await cup.cancel(), await (await wren.watch(hosted)).leave()
    await club.clients["Rook"].trial(trial.code).cancel()
    assert await activities(elsewhere) == []
    await rook.forfeit()

    async def is_forgotten():
        keys = [index.rooms_key(each.player.id) for each in club.clients.values()]
        keys.append(index.events_key(wren.player.id))
        return not any([await server._node.runtime.store.count(key) for key in keys])

    await eventually(is_forgotten)
    await refused((await club.player(None)).me(), ErrorCode.NO_NAME)


@embedded
async def test_an_appointment_shows_only_once_the_appointee_acts(club):
    wren, pest = await club.player("Wren"), await club.player("Pest")
    trial = pest.trial((await pest.create_trial(TrialSettings(name="Rude"))).code)
    cup = await pest.follow((await pest.create_tournament(TournamentSettings(name="Rude"))).code)
    await trial.appoint("Wren"), await cup.appoint("Wren")
    assert await activities(wren) == []
    await wren.trial(trial.code).extend(60), await (await wren.follow(cup.code)).open_check_in()
    assert [text for _, _, text, _ in await activities(wren)] == ["You are organising"] * 2


@embedded
async def test_a_rematch_shows_the_running_score(club):
    rooms = await club.race("Wren", "Rook", grace=0)
    assert rooms[0].info.score == []
    for winner, expected in (0, None), (1, {"Wren": 1, "Rook": 1}), (1, {"Rook": 2, "Wren": 1}):
        await play(rooms[winner], solution())
        await rooms[0].finished()
        assert expected is None or {each.name: each.wins for each in rooms[0].info.score} == expected
        code = (await rooms[0].rematch()).code
        rooms = [await club.clients[name].join(code) for name in ("Wren", "Rook")]
        for room in rooms:
            await room.ready()
        for room in rooms:
            await room.started()
    assert [(each.name, each.wins) for each in rooms[1].info.score] == [("Rook", 2), ("Wren", 1)]
