"""Entrants from an earlier stage, groups before a knockout, invitations, and an event's own chat."""

import itertools
import random

import pytest

from freecell_client import TournamentSettings, TrialSettings
from freecell_protocol import to_server as msg
from freecell_protocol.moderation import LineRef
from freecell_server.features.events.rules import Placing, kept_apart
from freecell_server.features.events.service import Events
from freecell_server.features.events.stages import Stages
from freecell_server.features.tournaments.rules.brackets import seed_order
from tests.server.community.staff import notices, staffed
from tests.server.events.holding import (
    create,
    enter,
    entered,
    held,
    names,
    play_out,
    reference,
    rule,
    withdraw,
)
from tests.server.trials.playing import as_player, begin, close, counted, finish, give_up, hold, refused, win
from tests.support.racing import comes_to
from tests.support.raw import Raw


async def test_a_trial_qualifies_its_best_for_a_knockout_and_a_reserve_replaces_whoever_declines(club, site):
    trial = await hold(club)
    final = await create(club, qualify_from=f"trial:{trial.code.lower()}", qualify_top=2)
    slower = await begin(rook := await as_player(club, "Rook", trial))  # Two quick wins can tie.
    await win(await as_player(club, "Wren", trial))
    await counted(rook, await finish(slower))
    for name in "Lark", "Tern":
        await give_up(await as_player(club, name, trial))
    assert "has not ended" in final.info.notices[0]
    await refused(final.start(), "wrong_phase")
    await refused(enter(club, "Wren", final.code), "not_allowed")
    best = [row.name for row in (await close(site, trial)).standings[:2]]
    await entered(final, *best)
    assert final.info.standings[0].qualified == "Qualified in place 1"
    assert "You have qualified" in (await notices(club.clients["Wren"]))[0]

    await withdraw(club, best[0], final.code)
    await final.until(lambda: len(names(final)) == 2 and names(final)[0] == best[1])
    lucky, [other] = names(final)[1], {"Lark", "Tern"} - {*names(final)}
    assert final.info.notices[0] == f"{lucky} and {other} were level at the cut. {lucky} goes on by lot."

    await trial.disqualify(best[1])
    await entered(final, lucky, other)
    assert "no longer qualify" in (await notices(club.clients[best[1]]))[0]
    await final.start()
    await trial.reinstate(best[1])
    await final.until(lambda: "the draw stands" in final.info.audit[-1].text)
    assert set(names(final)) == {lucky, other}


async def test_a_start_takes_away_its_own_notice_of_qualifying_and_not_that_of_another_final(club):
    heat = await held(club, "Wren", "Rook", "Lark")
    wren, lark = club.clients["Wren"], club.clients["Lark"]
    plate = await create(club, name="Plate", qualify_from=reference(heat), qualify_top=3)
    await entered(plate, "Wren", "Rook", "Lark")
    cup = await create(club, name="Cup", qualify_from=reference(heat), qualify_top=2)
    await entered(cup, "Wren", "Rook")
    assert "Plate" in (await notices(lark))[0]
    await plate.start()
    await comes_to(lambda: notices(lark), [])
    assert await notices(wren) == ['You have qualified for "Cup". Withdraw if you cannot play.']


async def test_nobody_can_draft_the_players_of_an_event_that_is_not_theirs(club):
    cup, troll = await held(club, "Wren", "Rook"), await club.player("Troll")
    await refused(troll.create_tournament(TournamentSettings(qualify_from=reference(cup))), "not_organiser")
    await refused(troll.events.create_season(None, [reference(cup)]), "not_organiser")
    await refused(troll.events.run_again(reference(cup)), "not_organiser")
    await refused(create(club, qualify_from=cup.code), "malformed")
    await refused(create(club, qualify_from="trial:BBBBBB"), "not_found")


async def test_a_tournament_qualifies_its_best_for_a_trial(club):
    cup, olga = await held(club, "Wren", "Rook", "Lark"), club.clients["Olga"]
    trial = olga.trial(
        (await olga.create_trial(TrialSettings(qualify_from=reference(cup), qualify_top=2))).code
    )

    async def invited():
        return (await trial.read()).own.invited

    await comes_to(invited, ["Rook", "Wren"])


async def test_groups_feed_a_knockout_as_one_competition(club):
    field = [f"P{number}" for number in range(1, 9)]
    groups = await create(club, *field, groups=2, name="Cup", starts_after=3600)
    olga = club.clients["Olga"]
    knockout = await olga.follow(groups.info.next_stage)
    assert (knockout.info.group_stage, knockout.info.awaits_qualifiers) == (groups.code, True)
    await play_out(groups)
    table = [(each.group, each.place, each.name) for each in groups.info.standings]
    assert table == [
        *zip("AAAA", (1, 2, 3, 4), ("P1", "P4", "P5", "P8"), strict=True),
        *zip("BBBB", (1, 2, 3, 4), ("P2", "P3", "P6", "P7"), strict=True),
    ]
    assert (groups.info.champion, len(groups.info.matches)) == (None, 12)
    await entered(knockout, "P1", "P2", "P4", "P3")
    assert knockout.info.starts_at > knockout.now() + 3_000_000
    await withdraw(club, "P4", knockout.code)
    await entered(knockout, "P1", "P2", "P5", "P3")
    await knockout.start()
    assert [each.players for each in knockout.info.matches[:2]] == [("P1", "P3"), ("P2", "P5")]
    await play_out(knockout)

    async def places():
        pages = [await olga.events.of_player(name) for name in field]
        return [[(each.code, each.place) for each in page.events] for page in pages]

    await comes_to(places, [[(knockout.code, place)] for place in (1, 2, 3, 5, 3, 6, 7, 7)])
    assert [(await olga.events.of_player(name)).total_titles for name in ("P1", "P2")] == [1, 0]

    again = await olga.follow((await olga.events.run_again(reference(knockout))).code)
    later = await olga.tournament(again.info.next_stage)
    assert (again.info.name, again.info.settings.groups, later.settings.format) == ("Cup", 2, "single")
    await again.cancel()
    await comes_to(lambda: phase(olga, later.tournament), "cancelled")


async def phase(client, code):
    return (await client.tournament(code)).phase


async def test_the_knockout_starts_by_itself_and_a_tie_in_a_group_goes_to_the_better_seed(club):
    groups = await create(club, "A1", "B1", "B2", "A2", groups=2, advance=1, starts_after=2)
    knockout = await club.clients["Olga"].follow(groups.info.next_stage)
    await play_out(groups, lambda players: "B2" if "B2" in players else None)
    await entered(knockout, "B2", "A1")
    assert knockout.info.notices[0] == "A1 and A2 were level at the cut. A1 goes on as the better seed."
    await rule(groups, "R1-1", "A2")
    await knockout.until(lambda: knockout.phase == "running")
    assert set(names(knockout)) == {"A2", "B2"}


def meetings(seeds):
    """The round in which each pair of group mates could first meet."""
    lines = {seed - 1: line for line, seed in enumerate(seed_order(len(seeds)))}
    pairs = itertools.combinations(range(len(seeds)), 2)
    return [(lines[a] ^ lines[b]).bit_length() for a, b in pairs if seeds[a].group == seeds[b].group]


@pytest.mark.parametrize(
    ("groups", "advance"), [*((count, 2) for count in range(2, 27)), (2, 4), (4, 4), (8, 4), (4, 3)]
)
def test_group_mates_meet_as_late_as_the_bracket_allows(groups, advance):
    draw = random.Random(groups)
    seeds = [
        Placing(f"{group} {place}", place, group)
        for place in range(1, advance + 1)
        for group in draw.sample(range(groups), groups)
    ]
    apart, rounds = kept_apart(seeds), (len(seeds) - 1).bit_length()
    assert ([each.place for each in apart], apart[:groups]) == (
        [each.place for each in seeds],
        seeds[:groups],
    )
    assert sorted(apart, key=str) == sorted(seeds, key=str)
    assert min(meetings(apart)) == rounds - (advance - 1).bit_length() + 1


async def test_invited_players_enter_with_no_link_and_are_invited_again_with_the_roster(club):
    wren, rook, _ = [await club.player(name) for name in ("Wren", "Rook", "Lark")]
    olga = await club.player("Olga")
    await rook.account.block(olga.player.id)
    desk = await create(club, invited=["wren"], open=False, name="Club night", description="Bring\n\n\n\ntea")
    await desk.invite(["Rook"])
    await refused(desk.invite(["Nobody"]), "not_found")
    await desk.add_entrants(["Larry", "Absent"])
    await desk.appoint("Wren")
    await comes_to(lambda: notices(wren), ['You are invited to the tournament "Club night".'])
    await refused(enter(club, "Lark", desk.code), "not_allowed")
    await enter(club, "Wren", desk.code)
    await (await club.clients["Lark"].follow(desk.code)).enter((await desk.claims())[0].key)
    await desk.until(lambda: [each.name for each in desk.info.invited] == ["Rook"])

    again = await olga.tournament((await wren.events.run_again(reference(desk))).code)
    assert ([each.name for each in again.organisers], again.settings.description) == (
        ["Wren", "Olga"],
        "Bring\n\ntea",
    )
    assert [each.name for each in again.invited] == ["Wren", "Rook", "Lark"]
    assert [each.name for each in again.standings] == ["Absent"]
    await comes_to(lambda: notices(rook), ['You are invited to the tournament "Club night".'])


@pytest.mark.parametrize("kind", ["tournament", "trial"])
async def test_an_events_chat_is_under_the_same_moderation_as_a_rooms(club, site, kind):
    staff, troll = await staffed(site.node, club), await club.player("Troll")
    event = await create(club) if kind == "tournament" else await hold(club)
    await event.describe("Be nice")
    path = f"/ws/{kind}s/{event.code}"
    async with Raw(club.url, path=path) as reader, Raw(club.url, path=path) as speaker:
        await reader.enter("chat")
        await speaker.enter("chat", troll.token)
        await speaker.ask("say", text="rude")
        [line] = (await reader.expect("chat"))["lines"]
        await staff.act(msg.HideLine, LineRef(kind=kind, code=event.code, n=line["n"], at=line["at"]))
        assert (await reader.expect("chat"))["hidden"] == [[line["n"], line["at"]]]
        await staff.act(msg.Mute, troll.player.id)
        assert (await speaker.ask("say", text="ruder"))["code"] == "muted"
    assert (await troll.events.links(f"{kind}:{event.code}")).event.description == "Be nice"


async def test_a_list_that_was_made_before_a_withdrawal_brings_nobody_back(club, site):
    final = await create(club, qualify_from=reference(await held(club, "Ann", "Bob", "Cy")), qualify_top=2)
    await entered(final, "Ann", "Bob")
    events = site.node.get(Events)
    stale = await site.node.get(Stages)._wanted(reference(final))
    await withdraw(club, "Ann", final.code)
    await entered(final, "Bob", "Cy")
    await events.kinds["tournament"].qualify(final.code, *stale)
    assert [each.name for each in (await club.clients["Olga"].tournament(final.code)).standings] == [
        "Bob",
        "Cy",
    ]
