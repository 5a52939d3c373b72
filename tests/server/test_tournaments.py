"""Tournaments with their real rooms, through the SDK, on each store."""

import asyncio
import csv
import io
import json

import msgpack
import pytest

from freecell_client import Refusal, TournamentSettings, solve
from freecell_client.sdk.tournament_mirror import updated_tournament
from freecell_protocol.codec import decode_to_client
from freecell_protocol.draw import deal_for, seed_hash
from freecell_protocol.to_client import TournamentUpdate
from tests.compatibility.record import open_socket
from tests.support.racing import eventually, play
from tests.support.raw import http


async def evening(club, *names, roster=(), **settings):
    """The organiser's copy of a tournament that these players have entered, and each of theirs."""
    organiser = await club.player("Organiser")
    created = await organiser.create_tournament(TournamentSettings(**{"countdown": 0} | settings), roster)
    club.caster_key = created.caster_key
    entries = [await (await club.player(name)).follow(created.code) for name in names]
    for entry in entries:
        await entry.enter()
    return await organiser.follow(created.code), entries


async def go_to_room(club, entry, *, after=None):
    await entry.until(lambda: entry.me.race not in (None, after))
    return await club.clients[entry.me.name].join(entry.me.race)


async def start_game(club, *entries, after=None):
    rooms = [await go_to_room(club, entry, after=after) for entry in entries]
    for room in rooms:
        await room.ready()
    for room in rooms:
        await room.started()
    return rooms


async def win(room):
    await play(room, (await asyncio.to_thread(solve, room.game.board, room.game.rules)).moves)


async def refusal_of(request):
    with pytest.raises(Refusal) as refusal:
        await request
    return refusal.value.code


async def test_an_evening_from_entry_to_champion(club):
    desk, (wren, rook, lark) = await evening(club, "Wren", "Rook", "Lark", name="Club night")
    listed = (await club.clients["Wren"].tournaments()).tournaments
    assert [(each.name, each.entrants) for each in listed] == [("Club night", 3)]
    await desk.start()
    semi, _ = await start_game(club, lark, rook)
    await wren.until(lambda: wren.me.waiting_for == ("W1-2",))
    assert (semi.info.fixture.title, semi.info.host, semi.info.settings.spectator_delay) == (
        "Semi-final",
        None,
        60,
    )
    assert await refusal_of(club.clients["Wren"].join(semi.code)) == "not_allowed"
    await win(semi)
    final, _ = await start_game(club, wren, lark, after=semi.code)
    await win(final)
    await desk.finished()

    found = json.loads((await http(club.url, f"/api/tournaments/{desk.code}"))[2])
    assert found["phase"] == "finished"
    assert [(each["place"], each["name"]) for each in found["standings"]] == [
        (1, "Wren"),
        (2, "Lark"),
        (3, "Rook"),
    ]
    assert [(each["players"], each["winner"], each["races"]) for each in found["matches"]] == [
        (["Wren"], "Wren", []),
        (["Rook", "Lark"], "Lark", [semi.code]),
        (["Wren", "Lark"], "Wren", [final.code]),
    ]
    assert seed_hash(found["seed"]) == found["seed_hash"]
    assert [room.info.deal for room in (semi, final)] == [
        deal_for(found["seed"], room.code) for room in (semi, final)
    ]
    assert await refusal_of(final.rematch()) == "not_allowed"
    assert await club.clients["Wren"].tournament(desk.code) == desk.info
    assert (await club.clients["Wren"].tournaments()).total == 0
    for offset, length in (0, 1), (1, 0):
        page = await club.clients["Wren"].tournaments(past=True, offset=offset)
        assert (page.total, len(page.tournaments)) == (1, length)


async def test_one_who_never_turns_up_loses_at_the_no_show_deadline(club):
    desk, (_, rook) = await evening(club, "Wren", "Rook", no_show=1)
    await desk.start()
    await desk.pause()  # So that Rook is in time however slow the machine is.
    room = await go_to_room(club, rook)
    await room.ready()
    await desk.resume()
    await desk.finished()
    [match] = desk.info.matches
    assert (desk.info.champion, match.how, match.races) == ("Rook", "no_show", ())
    await room.finished()
    assert room.info.end_reason == "no_show"


async def test_when_nobody_turns_up_it_still_ends(club):
    desk, _ = await evening(club, roster=["Wren", "Rook", "Lark", "Kite"], format="double", no_show=1)
    await desk.start()
    await desk.finished()
    assert (desk.phase, desk.info.champion) == ("finished", None)


async def test_a_forfeit_ends_the_game_and_so_does_a_disqualification(club):
    desk, (wren, rook, lark, kite) = await evening(club, "Wren", "Rook", "Lark", "Kite")
    await desk.start()
    quitter, _ = await start_game(club, wren, kite)
    await play(quitter, ["1a"])
    await quitter.forfeit()
    other, _ = await start_game(club, rook, lark)
    await desk.drop(lark.me.entrant)
    await other.finished()
    await desk.until(lambda: desk.match("W2-1").race)
    assert (other.phase, desk.match("W2-1").players) == ("finished", ("Kite", "Rook"))


async def test_a_paused_room_does_not_start_and_an_extension_reaches_it(club):
    desk, entries = await evening(club, "Wren", "Rook")
    await desk.start()
    first, second = [await go_to_room(club, entry) for entry in entries]
    await first.until(lambda: first.info.fixture.no_show_at)
    deadline = first.info.fixture.no_show_at
    await desk.extend(60, "W1-1")
    await first.until(lambda: first.info.fixture.no_show_at == deadline + 60_000)
    await desk.pause()
    await first.until(lambda: first.info.fixture.no_show_at is None)
    await first.ready()
    await second.ready()
    assert (second.phase, await refusal_of(second.leave())) == ("open", "not_allowed")
    assert not desk.match("W1-1").begun
    await desk.resume()
    await second.started()
    await desk.until(lambda: desk.match("W1-1").begun)


async def test_a_correction_is_previewed_and_calls_off_the_room_that_it_voids(club):
    desk, (wren, rook, lark) = await evening(club, "Wren", "Rook", "Lark")
    await desk.start()
    semi, _ = await start_game(club, rook, lark)
    await win(semi)
    voided = await go_to_room(club, wren)
    assert await refusal_of(lark.correct("W1-2", [lark.me.entrant])) == "not_organiser"
    await desk.appoint("lark")
    voids = await lark.correct("W1-2", [lark.me.entrant])
    assert (voids.matches, voids.reopens, lark.match("W1-2").winner) == (["W2-1"], False, "Rook")
    await lark.correct("W1-2", [lark.me.entrant], confirm=voids)
    assert (lark.info.audit[-1].by, lark.info.audit[-1].text) == (
        "Lark",
        "gave W1-2 to Lark, which voided W2-1",
    )
    await voided.finished()
    again = await go_to_room(club, wren, after=voided.code)
    assert (voided.phase, [racer.name for racer in again.standings]) == ("cancelled", ["Wren", "Lark"])


async def test_a_roster_name_is_claimed_after_the_start_and_again_from_a_new_phone_mid_race(club):
    existing = await club.player("Wren")
    desk, [rook] = await evening(club, "Rook", roster=["Wren"])
    assert await refusal_of((await existing.follow(desk.code)).claims()) == "not_organiser"
    await desk.start()
    [claim] = await desk.claims()
    theirs = await go_to_room(club, rook)
    assert await refusal_of(existing.join(theirs.code)) == "not_allowed"

    async def claim_seat(name, key):
        client = await club.player(name)
        entry = await client.follow(desk.code)
        await entry.enter(key)
        return await client.join(await anext(entry.games()))

    old = await claim_seat("Old phone", claim.key)
    await asyncio.gather(old.ready(), theirs.ready(), old.started())
    await play(old, ["1a"])
    new = await claim_seat("New phone", (await desk.reissue(claim.entrant)).key)
    assert await refusal_of(old.finished()) == "replaced"
    assert (new.me.name, new.game) == ("Wren", old.game)
    new.undo()
    await win(new)
    assert (await desk.finished())[0].name == "Wren"


async def test_anyone_can_ask_whether_a_claim_key_still_works(club):
    desk, _ = await evening(club, roster=["Wren"])
    [claim] = await desk.claims()
    stranger, owner = [await (await club.player(name)).follow(desk.code) for name in (None, "Rook")]
    assert (await stranger.check_key(claim.key)).name == "Wren"
    await owner.enter(claim.key)
    assert await owner.check_key(claim.key) == owner.me
    with pytest.raises(Refusal, match="already been used"):
        await stranger.check_key(claim.key)
    fresh = await desk.reissue(claim.entrant)
    assert (await stranger.check_key(fresh.key)).name == "Wren"
    for key in claim.key, "", "7-\u00e9":
        assert await refusal_of(stranger.check_key(key)) == "bad_key"
    await desk.cancel()
    assert await refusal_of(stranger.check_key(fresh.key)) == "wrong_phase"


async def test_a_swiss_is_paired_round_after_round(club):
    desk, _ = await evening(club, roster=["Wren", "Rook", "Lark"], format="swiss")
    await desk.start()
    for match in ("R1-1", "R2-1"):
        await eventually(lambda match=match: any(each.id == match for each in desk.info.matches))
        for unclear in {}, {"order": []}, {"order": [0], "draw": True}:
            with pytest.raises(ValueError, match="either an order"):
                await desk.correct(match, **unclear)
        await desk.correct(match, draw=True, confirm=[])
    assert sum(standing.points for standing in await desk.finished()) == 4


async def test_names_stay_text_in_the_spreadsheets(club):
    names = ["=1+1", "@kite", "+44", "007", "May 4", 'Rook, "the" elder;=2', "Gr\u00e8be"]
    desk, _ = await evening(club, roster=names, format="round-robin")
    await desk.start()
    _, headers, body = await http(club.url, f"/api/tournaments/{desk.code}/standings.csv")
    assert body.startswith(b"\xef\xbb\xbf")
    assert "attachment" in headers["Content-Disposition"]
    expected = [f"'{name}" for name in names[:5]] + names[5:]
    assert [row["name"] for row in csv.DictReader(io.StringIO(body.decode("utf-8-sig")))] == expected
    _, _, body = await http(club.url, f"/api/tournaments/{desk.code}/matches.csv")
    rows = list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))
    assert (len(rows), {row[f"player_{n}"] for row in rows for n in (1, 2)}) == (21, set(expected))


@pytest.mark.parametrize(
    ("settings", "roster", "said"),
    [
        ({"best_of": 2}, [], "odd number"),
        ({"format": "heats", "advance": 3}, [], "half of a heat"),
        ({"starts_at": 5}, [], "in the future"),
        ({"size": 257}, [], "at most 256"),
        ({"format": "round-robin"}, [f"Racer {n}" for n in range(33)], "room for 32"),
        ({}, ["Wren", "WREN"], "twice"),
        ({}, ["Wren", "\x1b[2J"], "name 2 of the roster"),
    ],
)
async def test_a_tournament_that_cannot_work_is_refused_with_why(club, settings, roster, said):
    with pytest.raises(Refusal, match=said):
        await evening(club, roster=roster, **settings)


async def test_a_name_claimed_by_mistake_is_switched_also_in_its_open_room(club):
    desk, _ = await evening(club, roster=["Wren", "Rook"])
    wrong, own = await desk.claims()
    await desk.start()
    entry = await (await club.player("Phone")).follow(desk.code)
    await entry.enter(wrong.key)
    room = await club.clients["Phone"].join(await anext(entry.games()))
    await room.ready()
    await entry.enter(own.key)
    room = await club.clients["Phone"].join(room.code)
    assert (entry.me.name, room.me.name, await desk.claims()) == ("Rook", "Rook", [wrong])
    assert [racer.ready for racer in room.standings] == [False, False]


async def test_a_name_that_could_mean_two_people_appoints_neither(club):
    await club.player("Dev")
    desk, _ = await evening(club, roster=["Dev"])
    assert await refusal_of(desk.appoint(0)) == "not_found"
    entrant = await (await club.player("Dev 417")).follow(desk.code)
    await entrant.enter((await desk.claims())[0].key)
    assert await refusal_of(desk.appoint("dev")) == "name_taken"
    await desk.appoint(entrant.me.entrant)
    await desk.appoint("Dev", outsider=True)
    assert [each.name for each in desk.info.organisers] == ["Organiser", "Dev 417", "Dev"]


async def test_an_edit_reaches_the_list_and_a_reinstated_player_gets_a_new_room(club):
    desk, (wren, _) = await evening(club, "Wren", "Rook", name="Clbu")
    await desk.edit(name="Club")
    assert [each.name for each in (await club.clients["Wren"].tournaments()).tournaments] == ["Club"]
    await desk.edit(public=False)
    assert (await club.clients["Wren"].tournaments()).total == 0
    await desk.start()
    first = await go_to_room(club, wren)
    await desk.drop(wren.me.entrant)
    [dropped] = await desk.dropped()
    preview = await desk.reinstate(dropped.entrant)
    assert (preview.matches, preview.effects[0]) == (["W1-1"], "Rook is no longer champion.")
    await desk.reinstate(dropped.entrant, confirm=preview)
    assert (await go_to_room(club, wren, after=first.code)).me.name == "Wren"


async def test_the_sdk_gets_patches_and_gives_its_users_what_a_released_client_gets(club):
    desk, _ = await evening(club, roster=list("ABCDEF"), format="swiss")
    await desk.start()
    await desk.until(lambda: desk.info.matches and all(match.race for match in desk.info.matches))
    heard = []
    desk.listen(heard.append)
    async with open_socket(club.url, f"/ws/tournaments/{desk.code}") as released:
        for message in {"t": "hello"}, {"t": "follow"}:
            await released.send(msgpack.packb(message))
        _, whole, _ = [decode_to_client(await released.recv()) for _ in range(3)]
        await desk.correct("R1-1", [0], confirm=[])
        update = decode_to_client(await released.recv())
    assert (whole.whole, update.tournament.standings[0].waiting_for) == (True, ("R1-2", "R1-3"))
    assert [each for each in heard if isinstance(each, TournamentUpdate)] == [update]
    assert desk.info == updated_tournament(whole.tournament, update)
