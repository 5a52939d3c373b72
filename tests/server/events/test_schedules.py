"""Schedules and calendars."""

import itertools
import time
from datetime import UTC, date, datetime, timedelta

import icalendar
import pytest

from freecell_client import Refusal, Repeat, TournamentSettings
from freecell_protocol import to_server as msg
from freecell_server.features.schedules import dates
from tests.server.community.staff import notices, on_redis, staffed
from tests.server.events.holding import create, reference
from tests.server.trials.playing import hold, refused
from tests.support.racing import Club, comes_to, eventually
from tests.support.raw import http
from tests.support.time_travel import Site

FRIDAYS = Repeat(first="2031-03-21T19:30", zone="Europe/Berlin")


def utc(ms):
    return f"{datetime.fromtimestamp(ms / 1000, UTC):%m-%d %H:%M}"


def ms(moment):
    return int(datetime.fromisoformat(moment).timestamp() * 1000)


@pytest.mark.parametrize(
    ("first", "every", "words", "starts"),
    [
        ("2031-03-21T19:30", "week", "Every Friday", ["03-21 18:30", "03-28 18:30", "04-04 17:30"]),
        ("2031-03-29T02:30", "day", "Every day", ["03-29 01:30", "03-30 01:30", "03-31 00:30"]),
        ("2031-10-25T02:30", "day", "Every day", ["10-25 00:30", "10-26 00:30", "10-27 01:30"]),
        (
            "2031-01-03T12:00",
            "fortnight",
            "Every other Friday",
            ["01-03 11:00", "01-17 11:00", "01-31 11:00"],
        ),
        ("2031-01-11T12:00", "month", "The second Saturday", ["01-11 11:00", "02-08 11:00", "03-08 11:00"]),
        ("2031-01-31T12:00", "month", "The last Friday", ["01-31 11:00", "02-28 11:00", "03-28 11:00"]),
    ],
)
def test_each_date_has_one_start_across_daylight_saving(first, every, words, starts):
    repeat = Repeat(first=first, zone="Europe/Berlin", every=every)
    days = itertools.islice(dates.days(repeat, date(2030, 1, 1)), 3)
    assert [utc(dates.start_of(repeat, day)) for day in days] == starts
    assert dates.in_words(repeat).startswith(words)


@pytest.mark.parametrize(
    "wrong",
    [
        {"first": text}
        for text in ("Friday", "2031-03-21", "2031-03-21T19:30+01:00", "9999-12-31T23:59", "0001-01-01T00:00")
    ]
    + [{"zone": text} for text in ("Mars/Olympus", "../etc", "", "Europe")]
    + [{"every": "hour"}],
)
def test_a_bad_repeat_is_refused(wrong):
    with pytest.raises(Refusal):
        dates.checked(Repeat(**{"first": FRIDAYS.first} | wrong), ms("2031-03-01T00:00Z"))


async def states(client, code):
    return [(each.state, utc(each.starts_at)) for each in (await client.events.schedule(code)).dates[:4]]


async def starts(client):
    return sorted(utc(each.starts_at) for each in (await client.tournaments()).tournaments if each.starts_at)


async def is_listed(client, start):
    return (await starts(client)).count(start) == 1


@on_redis
async def test_each_event_opens_once_across_restarts_and_nodes_and_a_date_can_be_skipped_or_moved(
    config, monkeypatch
):
    async with Site(config, monkeypatch, nodes=3) as site:
        await site.down_until("2031-03-19T12:00Z")
        async with Club(site.url) as club:
            async with await create(club, name="Race night") as desk:
                olga = club.clients["Olga"]
                code = (await olga.events.create_schedule(reference(desk), FRIDAYS)).code
            await comes_to(lambda: starts(olga), ["03-21 18:30"])
            await olga.events.edit(msg.ChangeDate(code, "2031-03-21", starts_at=ms("2031-03-22T10:00Z")))
            await olga.events.edit(msg.ChangeDate(code, "2031-03-28", skip=True))
            await olga.events.edit(msg.ChangeDate(code, "2031-04-11", starts_at=ms("2031-04-12T10:00Z")))
            await refused(olga.events.edit(msg.ChangeDate(code, "2031-03-29", skip=True)), "not_found")
            assert await states(olga, code) == [
                ("opened", "03-22 10:00"),
                ("skipped", "03-28 18:30"),
                ("planned", "04-04 17:30"),
                ("moved", "04-12 10:00"),
            ]
            async with await olga.follow((await olga.events.schedule(code)).dates[0].event.code) as first:
                await first.cancel()
            for moment in "2031-03-27T12:00Z", "2031-04-03T12:00Z", "2031-04-03T13:00Z":
                await site.down_until(moment)
            await comes_to(lambda: starts(olga), ["04-04 17:30"])
            await site.down_until("2031-04-16T12:00Z")

            async def all_states():
                return [each.state for each in (await olga.events.schedule(code)).dates[:6]]

            await comes_to(all_states, ["opened", "skipped", "opened", "missed", "opened", "planned"])
            await olga.events.edit(msg.ChangeDate(code, "2031-04-18", skip=True))
            assert "04-18 17:30" not in await starts(olga)
            await olga.events.edit(msg.ChangeDate(code, "2031-04-18"))
            await eventually(lambda: is_listed(olga, "04-18 17:30"))


async def test_a_schedule_that_nobody_attends_stops_and_can_be_started_again(club, site):
    await site.down_until("2031-03-19T12:00Z")
    trial, olga = await hold(club, name="Weekly trial"), club.clients["Olga"]
    code = (await olga.events.create_schedule(f"trial:{trial.code}", FRIDAYS)).code

    async def standing():
        info = await olga.events.schedule(code)
        return sum(each.state == "opened" for each in info.dates), info.stopped

    for count, day in enumerate(("03-26", "04-02", "04-09"), 1):
        await comes_to(standing, (count, None))
        await site.down_until(f"2031-{day}T12:00Z")
    await comes_to(standing, (3, "Nobody played in its last 3 events."))
    assert "has stopped" in (await notices(olga))[0]
    await olga.events.edit(msg.EditSchedule(code, running=True))
    await comes_to(standing, (4, None))
    await refused(
        (await club.player("Troll")).events.edit(msg.EditSchedule(code, running=False)), "not_organiser"
    )


async def test_the_calendar_has_each_listed_date_once_and_a_moderator_can_clear_it(club, site, monkeypatch):
    monkeypatch.setattr("freecell_server.features.events.calendar._SHARED_MS", 1)
    await site.down_until("2031-03-19T12:00Z")
    staff = await staffed(site.node, club)
    desk = await create(
        club, name="Night; one, two", description="Tea\nEND:VEVENT", starts_at=ms("2031-03-21T18:30Z")
    )
    hidden = await create(club, name="Secret", public=False, starts_at=ms("2031-03-20T18:30Z"))
    olga = club.clients["Olga"]

    async def calendar(path="/api/calendar.ics"):
        _, headers, body = await http(site.url, path)
        assert headers["Content-Type"].startswith("text/calendar")
        return icalendar.Calendar.from_ical(body).walk("VEVENT")

    await desk.edit(starts_at=ms("2031-03-20T18:00Z"))
    code = (
        await olga.events.create_schedule(
            reference(desk), Repeat(first="2031-03-28T19:30", zone="Europe/Berlin")
        )
    ).code
    before = await calendar()
    assert [f"{each.start:%m-%d %H:%M}" for each in before[:3]] == [
        "03-20 18:00",
        "03-28 18:30",
        "04-04 17:30",
    ]
    assert {str(each["summary"]) for each in before} == {"Night; one, two"}
    assert str(before[0]["description"]).startswith("Tea\nEND:VEVENT")
    assert [
        str(each["summary"]) for each in await calendar(f"/api/tournaments/{hidden.code}/calendar.ics")
    ] == ["Secret"]

    await desk.cancel()
    await site.down_until("2031-03-26T12:00Z")

    async def next_up():
        return [(each.kind, each.date) for each in (await olga.events.upcoming(limit=2)).events]

    await comes_to(next_up, [("tournament", "2031-03-28"), ("schedule", "2031-04-04")])
    assert [each["uid"] for each in await calendar()].count(before[1]["uid"]) == 1
    await staff.act(msg.CallOff, "schedule", code)
    await comes_to(next_up, [("tournament", "2031-03-28")])
    await refused(olga.events.edit(msg.EditSchedule(code, running=True)), "wrong_phase")


async def test_a_later_date_invites_whoever_has_since_claimed_a_name_and_joins_a_season_added_later(club):
    olga = await club.player("Olga")
    created = await olga.create_tournament(TournamentSettings(open=False), roster=["Hal", "Ida"])
    night, first = f"tournament:{created.code}", datetime.now(UTC) + timedelta(days=9)
    code = (await olga.events.create_schedule(night, Repeat(first=f"{first:%Y-%m-%dT%H:%M}"))).code
    season = await olga.events.create_season(None, [night])
    found = await olga.events.links(night)
    assert (found.event.schedule, [each.code for each in found.links]) == (code, [code, season.code])

    [hal, _] = await (await olga.follow(created.code)).claims()
    async with await (await club.player("Harold")).follow(created.code) as own:
        await own.enter(hal.key)
    await olga.events.edit(
        msg.ChangeDate(code, f"{first:%Y-%m-%d}", starts_at=int(time.time() + 3600) * 1000)
    )

    async def counted():
        return len((await olga.events.season(season.code)).events)

    await comes_to(counted, 2)
    later = await olga.tournament((await olga.events.season(season.code)).events[1].code)
    assert ([each.name for each in later.standings], [each.name for each in later.invited]) == (
        ["Ida"],
        ["Harold"],
    )
