"""What someone with a grudge could try with events, schedules and seasons."""

from datetime import UTC, datetime, timedelta

import pytest

from freecell_client import Repeat, SeasonSettings, TournamentSettings
from freecell_protocol import to_server as msg
from tests.server.community.staff import notices, staffed
from tests.server.events.holding import create, enter, entered, held, reference
from tests.server.trials.playing import refused
from tests.support.racing import comes_to


@pytest.fixture
async def staff(site, club):
    return await staffed(site.node, club)


def weekly(**more):
    return Repeat(first=(datetime.now(UTC) + timedelta(days=9)).strftime("%Y-%m-%dT%H:%M"), **more)


async def test_appointing_the_owner_shields_no_event_and_both_of_its_stages_are_unlisted(club, staff):
    desk = await create(club, name="Rude", groups=2, format="single")
    await desk.appoint("Owl")
    done = await staff.act(msg.Unlist, "tournament", desk.code)
    assert (await staff.owner.tournaments()).tournaments == []
    [act] = (await club.clients["Olga"].account.export())["moderation"]
    assert act["text"].startswith(f"unlisted tournament {desk.code}")
    await staff.undo(done)
    assert len((await staff.owner.tournaments()).tournaments) == 2


async def test_qualifying_gets_round_neither_a_block_nor_a_mute(club, staff):
    source = reference(await held(club, "Ann", "Bob", "Cy"))
    olga = club.clients["Olga"]
    await club.clients["Ann"].account.block(olga.player.id)
    for name in "One", "Two":
        await entered(await create(club, name=name, qualify_from=source, qualify_top=2), "Bob", "Cy")
    assert (await notices(club.clients["Ann"]), len(await notices(club.clients["Bob"]))) == ([], 1)
    await staff.act(msg.Mute, olga.player.id, None)
    await refused(create(club, qualify_from=source), "muted")


async def test_only_so_many_can_follow_one_event_and_a_cancelled_one_makes_room(club, monkeypatch):
    monkeypatch.setattr("freecell_server.features.events.service._MOST_FOLLOWERS", 2)
    source, events = reference(await create(club)), club.clients["Olga"].events
    final = await create(club, qualify_from=source)
    season = await events.create_season(None, [source])
    await refused(create(club, qualify_from=source), "limit")
    await refused(events.create_season(None, [source]), "limit")
    await events.edit(msg.EditSeason(season.code, add=[source]))
    await final.cancel()
    await events.create_season(None, [source])


async def test_a_final_does_not_give_away_the_code_of_its_unlisted_source(club):
    final = await create(club, qualify_from=reference(await create(club, public=False)))
    assert (await (await club.player(None)).tournament(final.code)).settings.qualify_from == "tournament:"


async def test_a_helper_can_neither_take_a_schedule_nor_be_charged_for_it(club, monkeypatch):
    monkeypatch.setattr("freecell_server.features.schedules.organising._MOST_RUNNING", 1)
    eve, desk = await club.player("Eve"), await create(club)
    await desk.appoint("Eve")
    olga = club.clients["Olga"]
    code = (await olga.events.create_schedule(reference(desk), weekly())).code
    await refused(olga.events.create_schedule(reference(desk), weekly()), "limit")
    own = f"tournament:{(await eve.create_tournament()).code}"
    for change in {"running": False}, {"running": True}, {"event": own}:
        await eve.events.edit(msg.EditSchedule(code, **change))
    assert [each.name for each in (await olga.events.schedule(code)).organisers] == ["Olga", "Eve"]
    await eve.events.create_schedule(own, weekly())


@pytest.mark.parametrize("zone", ["__init__/x", "localtime", "Europe", "a\0b"])
async def test_a_zone_is_one_of_the_worlds(club, zone):
    desk = await create(club)
    await refused(
        club.clients["Olga"].events.create_schedule(reference(desk), weekly(zone=zone)), "malformed"
    )


async def test_a_season_with_all_its_schedules_takes_events_and_says_when_it_is_full(club, monkeypatch):
    monkeypatch.setattr("freecell_server.features.seasons.organising._MOST_SCHEDULES", 0)
    monkeypatch.setattr("freecell_server.features.seasons.organising._MOST_EVENTS", 2)
    night, olga = reference(await create(club)), club.clients["Olga"]
    code = (await olga.events.create_season(SeasonSettings(name="Spring"), [night])).code
    for _ in range(2):
        await olga.events.run_again(night)
    full = 'Something new could not join "Spring": a season has at most 2 events and 0 schedules.'
    await comes_to(lambda: notices(olga), [full])
    assert len((await olga.events.season(code)).events) == 2


async def test_the_muted_write_on_nobodys_page_or_roster(club, staff):
    desk, olga = await create(club), club.clients["Olga"]
    season = await olga.events.create_season(SeasonSettings(name="Rude"), [reference(desk)])
    await staff.act(msg.Mute, olga.player.id, None)
    await refused(olga.events.edit(msg.EditSeason(season.code, finished=True)), "muted")
    await refused(desk.invite(["Owl"]), "muted")
    await refused(desk.add_entrants(["Rude"]), "muted")


async def test_a_player_keeps_the_last_three_invitations_from_one_organiser(club):
    ann, sent = await club.player("Ann"), []
    for name in "ABCD":
        await create(club, invited=["Ann"], name=name)
        sent.append(f'You are invited to the tournament "{name}".')
        await comes_to(lambda: notices(ann), sent[-3:])


async def test_a_new_name_passes_for_no_roster_name_and_frees_the_old_one(club):
    olga = await club.player("Olga")
    desk = await olga.follow((await olga.create_tournament(TournamentSettings(), roster=["Magnus"])).code)
    await enter(club, "Eve", desk.code)
    await club.clients["Eve"].account.rename("Magnus")
    await (await club.player("Bob")).account.rename("Eve")
    await enter(club, "Bob", desk.code)
    await entered(desk, "Magnus", "Magnus (renamed)", "Eve")
