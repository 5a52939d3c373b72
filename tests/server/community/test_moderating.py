"""Reports, each act with its undoing, and the owner's settings."""

import pytest

from freecell_client import Client, Refusal, TournamentSettings, TrialSettings
from freecell_protocol import to_server as msg
from freecell_protocol.moderation import LineRef
from freecell_server import serve
from freecell_server.cli.commands import run_on
from freecell_server.features.community.service import Community
from tests.server.community.staff import notices, on_redis, rated_race
from tests.server.trials.playing import refused
from tests.support.racing import comes_to


async def said(room, text):
    await room.say(text)
    await room.until(lambda: room.chat and room.chat[-1].text == text)
    return LineRef(code=room.code, n=room.chat[-1].n, at=room.chat[-1].at)


async def test_complaints_about_a_line_gather_with_its_context_until_an_act_closes_them(club, staff):
    wren, rook, troll = await club.room("Wren", "Rook", "Troll")
    await said(wren, "good luck")
    line = await said(troll, "{0} <b>idiots</b>")
    for name in "Wren", "Rook", "Wren":
        await club.clients[name].report("line", f"rude, says {name}", line=line)
    await refused(club.clients["Troll"].report("line", "me", line=line), "not_allowed")
    await refused(club.clients["Wren"].report("line", " ", line=line), "malformed")
    [report] = (await staff.moderator.moderation.reports()).reports
    assert (report.player.name, [each.by.name for each in report.complaints]) == ("Troll", ["Wren", "Rook"])
    assert [(each.name, each.text) for each in report.context] == [
        ("Wren", "good luck"),
        ("Troll", "{0} <b>idiots</b>"),
    ]
    assert (await staff.moderator.me()).reports == 1

    hidden = await staff.act(msg.HideLine, line, report=report.id, reason="insults")
    await rook.until(lambda: [each.text for each in rook.chat] == ["good luck"])
    late = await club.spectator(wren.code)
    await late.until(lambda: [each.text for each in late.chat] == ["good luck"])
    assert (await staff.moderator.moderation.reports()).total == 0
    assert await notices(club.clients["Rook"]) == ["A moderator has read your report and acted on it."]
    assert await notices(club.clients["Troll"]) == [
        'A moderator hid a line of yours: "{0} <b>idiots</b>". The reason: insults'
    ]
    await staff.undo(hidden)
    await rook.until(lambda: len(rook.chat) == 2)
    await refused(staff.undo(hidden), "wrong_phase")
    undoing, first = (await staff.owner.moderation.log()).acts[:2]
    assert (first.by, first.text, first.undone) == (
        "Mallard",
        'hid a line of Troll: "{0} <b>idiots</b>"',
        True,
    )
    assert (undoing.reason, undoing.can_undo) == ("a slip", False)


async def test_a_report_of_a_moderator_goes_to_the_owner_and_closing_one_can_be_undone(club, staff):
    wren, troll = await club.player("Wren"), await club.player("Troll")
    await wren.report("player", "abuses power", player=staff.moderator.player.id)
    await wren.report("player", "a rude name", player=troll.player.id)
    [own], both = (await staff.moderator.moderation.reports()).reports, await staff.owner.moderation.reports()
    assert (own.title, [each.title for each in both.reports]) == ("Troll", ["Mallard", "Troll"])
    assert [each.title for each in (await staff.owner.moderation.reports(offset=1)).reports] == ["Troll"]
    await refused(staff.act(msg.CloseReport, report=both.reports[0].id), "not_found")
    closed = await staff.act(msg.CloseReport, report=own.id, reason="it is a fine name")
    assert "it is a fine name" in (await notices(wren))[0]
    await staff.undo(closed)
    assert (await staff.moderator.moderation.reports()).reports == [own]


async def test_one_player_cannot_fill_the_queue(club, staff):
    troll, rooms = await club.player("Troll"), [(await staff.owner.create()).code for _ in range(11)]
    for code in rooms[:10]:
        await troll.report("room", "spite", code=code)
    await refused(troll.report("room", "spite", code=rooms[10]), "limit")


async def test_a_ban_hides_every_line_of_theirs_until_it_is_lifted(club, staff):
    wren, troll = await club.room("Wren", "Troll")
    for room, text in (troll, "one"), (wren, "stop"), (troll, "two"):
        await room.say(text)
    await wren.until(lambda: len(wren.chat) == 3)
    banned = await staff.act(msg.Ban, troll.me.player)
    await wren.until(lambda: [line.text for line in wren.chat] == ["stop"])
    await wren.say("better")
    late = await club.spectator(wren.code)
    await late.until(lambda: [line.text for line in late.chat] == ["stop", "better"])
    await staff.undo(banned)
    await wren.until(lambda: [line.text for line in wren.chat] == ["one", "stop", "two", "better"])


@on_redis
async def test_a_mute_and_a_ban_take_effect_on_another_node_and_are_explained(config, club, staff):
    async with serve(config) as other:
        await rated_race(club, "Troll", "Wren")
        troll = await club.player("Troll", url=other.url)
        room, inbox = await troll.join((await troll.create()).code), await troll.go_online()
        muted = await staff.act(msg.Mute, troll.player.id, 3600, reason="insults")
        assert await refused(room.say("hi"), "muted") == (
            "a moderator has muted you for another 60 minutes. The reason: insults"
        )
        await inbox.until(lambda: inbox.notices)
        assert inbox.notices[0].text == "A moderator muted you for 1 hour. The reason: insults"
        await troll.account.dismiss(inbox.notices[0].id)
        await inbox.until(lambda: not inbox.notices)
        await refused(troll.account.rename("Troll 2"), "muted")
        assert "unlisted" in (await troll.create_tournament()).warning
        await refused(staff.act(msg.Mute, troll.player.id, 1), "wrong_phase")
        await staff.undo(muted)
        await room.say("sorry")

        async def board():
            return [row.name for row in (await staff.owner.leaderboard()).players]

        banned = await staff.act(msg.Ban, troll.player.id, reason="spam")
        with pytest.raises(Refusal, match=r"banned you from the server\. The reason: spam"):
            await room.until(lambda: False)
        assert await board() == ["Wren"]
        await staff.undo(banned)
        assert await board() == ["Troll", "Wren"]

        await staff.act(msg.Ban, troll.player.id, 1)
        assert await board() == ["Wren"]
        await comes_to(board, ["Troll", "Wren"])
        await troll.connect()


async def test_a_moderators_name_sticks_until_it_is_undone(club, staff):
    troll = await club.player("Rude")
    renamed = await staff.act(msg.RenamePlayer, troll.player.id, "Player 7")
    assert "7 days" in await refused(troll.account.rename("Rude"), "not_allowed")
    await staff.undo(renamed)
    await troll.account.rename("Polite")


async def test_a_recovery_link_shuts_a_thief_out_and_gives_no_way_up(club, staff):
    thief, found = await club.player("Wren"), Client(club.url)
    await thief.account.set_password("stolen goods")
    withdrawn = await staff.act(msg.Recover, thief.player.id)
    await staff.undo(withdrawn)
    await refused(found.pair(withdrawn.code), "bad_key")
    await found.pair((await staff.act(msg.Recover, thief.player.id)).code)
    await refused(thief.connect(), "bad_token")
    assert not (await found.account.read()).has_password
    kept = await staff.act(msg.Recover, found.player.id)
    await staff.rule(msg.SetRole, found.player.id, "moderator")
    await refused(Client(club.url).pair(kept.code), "bad_key")


async def test_unlisting_and_cancelling_a_room_a_tournament_and_a_trial(club, staff):
    troll = await club.player("Troll")
    room = await troll.join((await troll.create()).code)
    cup = await troll.follow((await troll.create_tournament(TournamentSettings(name="Rude"))).code)
    trial = troll.trial((await troll.create_trial(TrialSettings(name="Rude"))).code)
    places = {"room": room.code, "tournament": cup.code, "trial": trial.code}

    async def listed():
        rooms = await anext(updates := troll.rooms())
        await updates.aclose()
        codes = [each.code for each in rooms] + [
            each.tournament for each in (await troll.tournaments()).tournaments
        ]
        return codes + [each.trial for each in (await troll.trials()).trials if each.date is None]

    acts = [await staff.act(msg.Unlist, kind, code.lower()) for kind, code in places.items()]
    assert await listed() == []
    await refused(cup.edit(public=True), "not_allowed")
    await refused(staff.act(msg.Unlist, "room", room.code), "wrong_phase")
    for act in acts:
        await staff.undo(act)
    await comes_to(listed, list(places.values()))
    acts = [await staff.act(msg.CallOff, kind, code) for kind, code in places.items()]
    await room.until(lambda: room.info.end_reason == "moderator")
    await cup.until(lambda: cup.info.phase == "cancelled")
    assert [(it.phase, it.audit[-1].by) for it in (cup.info, await trial.read())] == [
        ("cancelled", "A moderator")
    ] * 2
    await refused(staff.undo(acts[0]), "not_allowed")
    assert f'A moderator cancelled your trial {trial.code}, "Rude". The reason: the rules' in await notices(
        troll
    )
    await refused(staff.act(msg.CallOff, "trial", (await troll.daily()).trial), "not_allowed")


@pytest.mark.parametrize("name", ["Owl", "Mallard", "Magpie"])
async def test_a_moderator_can_use_nothing_on_the_owner_or_a_moderator(club, staff, name):
    await staff.rule(msg.SetRole, (await club.player("Magpie")).player.id, "moderator")
    target, race = club.clients[name], await rated_race(club, name, "Wren")
    [room], them = await club.room(name), target.player.id
    cup, trial = await target.create_tournament(), await target.create_trial()
    places = ("room", room.code), ("tournament", cup.code), ("trial", trial.code)
    for kind, *fields in [
        *((kind, them) for kind in (msg.Mute, msg.Ban, msg.Recover, msg.VoidPlayer)),
        *((kind, *place) for kind in (msg.Unlist, msg.CallOff) for place in places),
        (msg.RenamePlayer, them, "Clown"),
        (msg.HideLine, await said(room, "hello")),
        (msg.VoidRace, race),
    ]:
        await refused(staff.act(kind, *fields), "not_allowed")
    await refused(staff.undo(await staff.rule(msg.Mute, club.clients["Wren"].player.id)), "not_allowed")
    assert (await staff.owner.moderation.log()).total == 4


async def test_there_is_one_owner_and_a_dismissed_moderator_is_powerless_at_once(server, club, staff):
    troll = await club.player("Troll")
    await refused(staff.rule(msg.SetRole, staff.owner.player.id, "player"), "not_allowed")
    await refused(staff.rule(msg.Ban, staff.owner.player.id), "not_allowed")
    dismissed = await staff.rule(msg.SetRole, staff.moderator.player.id, "player")
    await refused(staff.act(msg.Mute, troll.player.id), "not_moderator")
    await staff.rule(msg.Undo, dismissed.act)
    await run_on(server._node, ["appoint", "Troll"])
    roles = [(each.player.name, each.role) for each in (await troll.community()).roles]
    assert roles == [("Troll", "owner"), ("Mallard", "moderator")]


async def test_sign_up_by_invitation(club, staff):
    changed = await staff.rule(msg.SetCommunity, "Night\nOwls", "Be kind.\n\n\n\nHave\x07 fun.", "invitation")
    community = await staff.owner.community()
    assert (community.name, community.rules) == ("Night Owls", "Be kind.\n\nHave fun.")
    await refused(club.player("Wren"), "needs_invitation")
    for_two, withdrawn = await staff.act(msg.InviteNewcomers, 2), await staff.act(msg.InviteNewcomers)
    await staff.undo(withdrawn)
    await refused(club.player("Wren", invitation=withdrawn.code), "needs_invitation")
    await refused(club.player("Owl", token="t" * 32, invitation=for_two.code), "name_taken")
    for name in "Wren", "Rook", "Wren":
        await club.player(name, invitation=for_two.code)
    await refused(club.player("Lark", invitation=for_two.code), "needs_invitation")
    await club.player(None)
    await staff.rule(msg.Undo, changed.act)
    assert (await (await club.player("Lark")).community()).name == "FreeCell Race"


async def test_only_trusted_players_list_events_if_the_owner_says_so(club, staff):
    wren = await club.player("Wren")
    await staff.rule(msg.SetCommunity, listed_by="trusted")
    cup, trial = await wren.create_tournament(), await wren.create_trial()
    assert ["unlisted" in each.warning for each in (cup, trial)] == [True, True]
    assert ((await wren.tournaments()).total, (await wren.trial(trial.code).read()).settings.public) == (
        0,
        False,
    )
    desk = await wren.follow(cup.code)
    await refused(desk.edit(public=True), "not_allowed")
    await staff.rule(msg.SetRole, wren.player.id, "trusted")
    await desk.edit(public=True)
    assert ((await wren.tournaments()).total, (await wren.create_trial()).warning) == (1, None)


async def test_a_recovery_link_erases_nobody_and_a_later_role_comes_with_a_warning(club, staff):
    victim, thief = await club.player("Vic"), await club.player(None)
    await thief.pair((await staff.act(msg.Recover, victim.player.id)).code)
    for attempt in thief.account.delete("Vic"), thief.account.rename("Gone"):
        assert "just been recovered" in await refused(attempt, "not_allowed")
    await staff.rule(msg.SetRole, victim.player.id, "moderator")
    assert "sign out any device that you do not know" in (await notices(thief))[-1]


async def test_a_report_of_a_moderators_room_goes_to_the_owner(club, staff):
    code = (await staff.moderator.create()).code
    await (await club.player("Ann")).report("room", "the host is rude", code=code)
    assert [(await each.moderation.reports()).total for each in staff] == [1, 0]


async def test_a_moderator_who_deletes_themselves_leaves_no_role(server, staff):
    async def roles():
        return list((await server._node.get(Community).read()).roles.values())

    await staff.moderator.account.delete("Mallard")
    await comes_to(roles, ["owner"])


@pytest.mark.parametrize("fall", [(msg.SetRole, "player"), (msg.Ban,)], ids=["dismissed", "banned"])
async def test_links_stop_working_when_their_maker_no_longer_moderates(club, staff, fall):
    wren = await club.player("Wren")
    await staff.act(msg.SetSignUp, "invitation")
    recovery, invitation = (
        await staff.act(msg.Recover, wren.player.id),
        await staff.act(msg.InviteNewcomers, 2),
    )
    await club.player("Rook", invitation=invitation.code)
    await staff.rule(fall[0], staff.moderator.player.id, *fall[1:])
    assert "no longer moderates" in await refused(Client(club.url).pair(recovery.code), "bad_key")
    await refused(club.player("Lark", invitation=invitation.code), "needs_invitation")
    await club.player("Lark", invitation=(await staff.rule(msg.InviteNewcomers)).code)
    assert [each.player.name for each in (await wren.community()).roles] == ["Owl"]


async def test_an_open_report_keeps_the_lines_of_the_erased_until_it_is_closed(server, club, staff):
    wren, rook, troll = await club.room("Wren", "Rook", "Troll")
    await said(rook, "a bystander")
    await said(wren, "good luck")
    await club.clients["Wren"].report("line", "rude", line=await said(troll, "idiots"))

    async def erase(name):
        await run_on(server._node, ["erase", name])

    async def lines():
        [report] = (await staff.moderator.moderation.reports()).reports
        assert (report.erased, report.title) == (True, "")
        return [(each.name, each.text) for each in report.context]

    await erase("Troll")
    assert await lines() == [("Rook", "a bystander"), ("Wren", "good luck"), ("Erased player", "idiots")]
    [report] = (await staff.moderator.moderation.reports()).reports
    closed = await staff.act(msg.CloseReport, report=report.id)
    await erase("Rook")
    await staff.undo(closed)
    assert await lines() == [("Wren", "good luck")]


async def test_a_muted_player_cannot_delete_themselves(club, staff):
    troll = await club.player("Troll")
    for seconds, when in (3600, "it ends, in 60 minutes"), (None, "a moderator lifts it"):
        muted = await staff.act(msg.Mute, troll.player.id, seconds)
        assert f"{when}, or ask the server's operator" in await refused(
            troll.account.delete("Troll"), "muted"
        )
        await staff.undo(muted)
    await troll.account.delete("Troll")


async def test_a_moderator_switches_sign_up(club, staff):
    closed = await staff.act(msg.SetSignUp, "invitation")
    await refused(club.player("Troll"), "needs_invitation")
    await refused(staff.act(msg.SetSignUp, "invitation"), "wrong_phase")
    assert (await staff.owner.moderation.log()).acts[0].text == "made sign-up by invitation"
    await staff.undo(closed)
    await staff.rule(msg.SetCommunity, sign_up="invitation")
    await staff.act(msg.SetSignUp, "open")
    await club.player("Troll")


async def test_renaming_needs_the_password_and_a_new_moderator_is_advised_to_have_one(club, staff):
    [told] = await notices(staff.moderator)
    assert told.startswith("The owner made you a moderator. Set a password")
    wren = await club.player("Wren")
    await wren.account.set_password("a long secret")
    await refused(wren.account.rename("Kite"), "bad_password")
    await wren.account.rename("Kite", password="a long secret")
    await staff.rule(msg.SetRole, wren.player.id, "moderator")
    assert await notices(wren) == ["The owner made you a moderator. The reason: the rules"]


async def test_the_queue_offers_a_void_only_to_those_who_may(club, staff):
    races = [await rated_race(club, "Cheat", rival) for rival in ("Mallard", "Wren")]
    for code in races:
        await club.clients["Wren"].report(
            "room", "a solver", code=code, player=club.clients["Cheat"].player.id
        )
    queues = [(await each.moderation.reports()).reports for each in staff]
    assert [{it.code: it.can_void for it in queue}[races[0]] for queue in queues] == [True, False]
    assert [it.code for it in queues[1] if it.can_void] == races[1:]
