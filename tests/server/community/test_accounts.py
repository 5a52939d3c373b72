"""Passwords, pairing, devices, and what a player can do to their own name."""

import json
from urllib.parse import quote

import pytest
import structlog

from freecell_client import Client, Refusal, TrialSettings
from freecell_protocol import to_server as msg
from freecell_protocol.moderation import LineRef
from freecell_server import serve
from freecell_server.cli.commands import run_on
from freecell_server.features.matchmaking.rules import Waiting, groups
from tests.server.community.staff import on_redis, rated_race, staffed
from tests.server.trials.playing import refused
from tests.support.racing import Club, comes_to, play, solution
from tests.support.raw import Raw, http

PASSWORD = "four free cells"


async def signed_in(club, name="Wren", password=PASSWORD, **options):
    client = Client(club.url, **options)
    await client.sign_in(name, password)
    return await club.enter_async_context(client)


async def guess(url, address, password, name="Wren"):
    async with Raw(url, additional_headers={"X-Forwarded-For": address}) as raw:
        await raw.ask("hello")
        answer = await raw.ask("sign_in", name=name, password=password)
        return answer.get("code", answer["t"])


async def test_a_password_signs_in_anywhere_and_guards_its_own_change(club):
    wren = await club.player("Wren")
    assert "no password" in await refused(signed_in(club), "bad_password")
    for easy in "short", "aaaaaaaaaa", "x" * 201:
        await refused(wren.account.set_password(easy), "bad_password")
    await wren.account.set_password("caf\u00e9 au lait")
    phone = await signed_in(club, "wren", "cafe\u0301 au lait", device="Phone\x1b[2J")
    assert (phone.player, phone.token != wren.token) == (wren.player, True)
    devices = (await phone.account.read()).devices
    assert [(each.label, each.current) for each in devices] == [
        ("A Python program", False),
        ("Phone[2J", True),
    ]
    await refused(phone.account.set_password(PASSWORD), "bad_password")
    await refused(phone.account.delete("Wren"), "bad_password")
    await phone.account.set_password(None, current="caf\u00e9 au lait")
    assert not (await wren.account.read()).has_password


@pytest.mark.config(trusted_proxies=("127.0.0.1",))
async def test_guessers_are_stopped_and_lock_nobody_out(club, monkeypatch):
    wren = await club.player("Wren")
    await wren.account.set_password(PASSWORD)
    for address in "10.0.0.1", "10.0.0.2", "10.0.0.3":
        assert [await guess(club.url, address, "wrong") for _ in range(11)] == ["bad_password"] * 10 + [
            "limit"
        ]
    assert await guess(club.url, "10.0.0.1", PASSWORD) == "limit"
    assert [await guess(club.url, "10.0.0.4", "wrong") for _ in range(2)] == ["bad_password", "limit"]
    assert await guess(club.url, "10.0.0.5", PASSWORD) == "signed_in"
    await guess(club.url, "127.0.0.1", "wrong")
    await wren.account.set_password("a new password", current=PASSWORD)


async def test_a_pairing_code_works_once_and_dies_with_the_device_that_asked(club):
    wren, phone = await club.player("Wren"), Client(club.url)
    old, code = (await wren.account.pairing()).code, (await wren.account.pairing()).code
    await refused(phone.pair(old), "bad_key")
    await phone.pair(f" {code.lower().replace('-', ' ')} ")
    assert phone.player == wren.player
    await refused(Client(club.url).pair(code), "bad_key")
    stolen = (await phone.account.pairing()).code
    await wren.account.sign_out((await wren.account.read()).devices[1].id)
    await refused(Client(club.url).pair(stolen), "bad_key")


async def test_a_pairing_code_runs_out(club, monkeypatch):
    monkeypatch.setattr("freecell_server.features.accounts.pairing.PAIRING_MS", 1)
    code = (await (await club.player("Wren")).account.pairing()).code
    await refused(Client(club.url).pair(code), "bad_key")


@on_redis
async def test_signing_out_a_device_closes_it_on_any_node_and_no_other(config, club):
    async with serve(config) as other:
        [room], phone = await club.race("Wren"), Client(other.url)
        wren = club.clients["Wren"]
        await phone.pair((await wren.account.pairing()).code)
        inbox, changes = await phone.go_online(), []
        room.listen(changes.append)
        await wren.account.sign_out((await wren.account.read()).devices[1].id)
        with pytest.raises(Refusal, match="signed out"):
            await inbox.until(lambda: False)
        await play(room, solution()[:1])
        assert not [each for each in changes if type(each).__name__ == "ConnectionChanged"]
        await wren.account.rename("Kite")
        await refused(Client(other.url, "Wren", token=phone.token).connect(), "bad_token")


async def test_the_longest_unused_of_too_many_devices_is_signed_out(club, monkeypatch):
    monkeypatch.setattr("freecell_server.features.players.stored._MOST_DEVICES", 2)
    first = latest = await club.player("Wren")
    for _ in range(2):
        code, latest = (await latest.account.pairing()).code, Client(club.url)
        await latest.pair(code)
    assert len((await latest.account.read()).devices) == 2
    await refused(first.connect(), "bad_token")


async def test_a_new_name_shows_in_a_running_race_and_disconnects_no_rival(club):
    wren, rook = await club.race("Wren", "Rook")
    await wren.say("hello")
    await rook.until(lambda: rook.chat)
    heard = []
    rook.listen(heard.append)
    await club.clients["Wren"].account.rename("Kite")
    await rook.until(lambda: [each.name for each in (*rook.standings, *rook.chat)].count("Kite") == 2)
    assert (len(rook.chat), [each for each in heard if type(each).__name__ == "ConnectionChanged"]) == (1, [])
    assert (await club.player("Kite")).player.id == wren.me.player
    for name in "Kite 2", "Kite 3":
        await club.clients["Wren"].account.rename(name)
    await refused(club.clients["Wren"].account.rename("Kite 4"), "limit")


async def test_someone_is_at_risk_once_they_have_raced_until_they_have_a_second_way_in(club):
    wren = await club.player("Wren")
    assert not (await wren.me()).at_risk
    await rated_race(club, "Wren", "Rook")
    assert (await wren.me()).at_risk
    await wren.account.set_password(PASSWORD)
    assert not (await wren.me()).at_risk


async def test_an_export_has_every_race_and_deleting_leaves_no_name(server, club, staff, monkeypatch):
    monkeypatch.setattr("freecell_server.features.accounts.export._ROWS", 2)
    races = [await rated_race(club, "Wren", "Rook") for _ in range(3)]
    wren, [room] = club.clients["Wren"], await club.room("Wren")
    await room.say("my address is")
    await room.until(lambda: room.chat)
    line = {"code": room.code, "n": room.chat[0].n, "at": room.chat[0].at}
    await club.clients["Rook"].report("line", "private", line=LineRef(**line))
    await staff.act(msg.HideLine, LineRef(**line))
    await staff.undo(await staff.act(msg.RenamePlayer, wren.player.id, "Kite"))
    export = await wren.account.export()
    assert [race["race"] for race in export["races"]] == races[::-1]
    assert [len(export[part]) for part in ("devices", "best_times", "rivals", "moderation")] == [1, 1, 1, 3]
    assert "Mallard" not in repr(export)

    await refused(wren.account.delete("Rook"), "bad_name")
    await refused(staff.owner.account.delete("Owl"), "not_allowed")
    await wren.account.delete("wren")
    [report] = (await staff.moderator.moderation.reports()).reports
    await staff.act(msg.CloseReport, report=report.id)

    async def traces():
        things = [repr(thing) async for thing in server._node.runtime.store.scan() if "chat:" not in thing[0]]
        return [each for each in things if "wren" in each.lower() or "Kite" in each or "my address" in each]

    await comes_to(traces, [])
    assert [row.name for row in (await staff.owner.leaderboard()).players] == ["Rook"]


async def test_a_block_hides_chat_and_keeps_someone_out_of_my_rooms(club):
    rook, wren, troll = await club.room("Rook", "Wren", "Troll")
    me, pest = club.clients["Wren"], club.clients["Troll"]
    await troll.say("one")
    await wren.until(lambda: wren.chat)
    await me.account.block(pest.player.id)
    await wren.until(lambda: not wren.chat)
    await troll.say("two")
    await rook.say("three")
    await rook.until(lambda: len(rook.chat) == 3)
    await wren.until(lambda: [line.text for line in wren.chat] == ["three"])
    await refused(pest.join((await me.create()).code), "removed")
    await me.go_online()
    await refused((await pest.join((await pest.create()).code)).invite("Wren"), "not_allowed")
    await me.account.block(pest.player.id, blocked=False)
    await wren.until(lambda: [line.text for line in wren.chat] == ["one", "two", "three"])


def test_the_queue_matches_nobody_with_someone_they_have_blocked():
    waiting = [
        Waiting(0, "A", 1500, False),
        Waiting(1, "B", 1500, False, ("C",)),
        Waiting(2, "C", 1500, False),
    ]
    assert [[each.player for each in group] for group in groups(waiting, 5000, 4)] == [["A", "B"]]
    assert list(groups(waiting[1:], 5000, 4)) == []


async def test_no_secret_is_in_a_log_the_store_an_export_or_an_answer(config):
    with structlog.testing.capture_logs() as logged:
        async with serve(config) as server, Club(server.url) as club:
            staff, wren = await staffed(server._node, club), await club.player("Wren")
            race = await rated_race(club, "Wren", "Rook")
            await wren.create_trial(TrialSettings())
            await wren.account.set_password(PASSWORD)
            await refused(signed_in(club, password="a mistyped secret"), "bad_password")
            phone = await signed_in(club)
            codes = [
                (await wren.account.pairing()).code,
                (await staff.act(msg.Recover, wren.player.id)).code,
                (await staff.act(msg.InviteNewcomers)).code,
            ]
            link = await run_on(server._node, ["link", "Rook"])
            secrets = [PASSWORD, "a mistyped secret", wren.token, phone.token, staff.owner.token, *codes]
            secrets += [link.partition("=")[2], *(code.replace("-", "") for code in codes)]
            answers, words = [], {"code": race, "name": "Wren", "deal": 1, "player": wren.player.id}
            for route in (each for each in server._node.routes.handlers if ":path" not in each):
                for token in wren.token, staff.owner.token:
                    answers.append(
                        (await http(club.url, route.format(**words), Freecell_Token=quote(token)))[2]
                    )
            stored = repr([thing async for thing in server._node.runtime.store.scan()])
    assert any("has_password" in json.loads(each) for each in answers if each.startswith(b'{"player'))
    assert "$argon2id$" in stored
    assert "argon2" not in repr(answers)
    assert [secret for secret in secrets if secret in repr([logged, answers, stored])] == []
