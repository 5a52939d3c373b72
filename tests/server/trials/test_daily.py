"""The trial that the server opens by itself."""

import asyncio
import sys
from datetime import datetime
from functools import partial
from pathlib import Path

import pytest
from msgspec.structs import replace

from freecell_client import Client, ErrorCode
from freecell_protocol.trials import Streak
from freecell_server import Config
from freecell_server.backup import backup, check, restore
from freecell_server.cli.commands import run_on
from freecell_server.features.trials import daily as daily_deal
from freecell_server.features.trials import keys
from freecell_server.store import Commit, open_store
from tests.server.trials.playing import begin, closed, finish, give_up, hold, refused, win
from tests.support import commands
from tests.support.racing import Club, comes_to, eventually
from tests.support.time_travel import Site

embedded = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)
HOUR_MS = 3_600_000


@pytest.fixture(autouse=True)
def no_countdown(monkeypatch):
    monkeypatch.setattr(daily_deal, "_SETTINGS", replace(daily_deal._SETTINGS, countdown=0))


def ms(moment):
    return int(datetime.fromisoformat(moment).timestamp() * 1000)


async def dates(site):
    """Of the daily deals in the store, read without asking for one."""
    names = [thing.key async for thing in site.node.runtime.store.scan() if hasattr(thing, "key")]
    return sorted(key.removeprefix("trial:DAILY-") for key in names if key.startswith("trial:DAILY-"))


async def opened(site, date):
    async def is_there():
        return date in await dates(site)

    await eventually(is_there)
    return await Client(site.url).daily()


@embedded
@pytest.mark.parametrize(
    ("zone", "midnight", "hours"),
    [
        ("Europe/Berlin", "2027-03-28T00:00+01:00", 23),
        ("Europe/Berlin", "2027-10-31T00:00+02:00", 25),
        ("America/Havana", "2027-03-14T01:00-04:00", 23),  # It has no midnight.
        ("America/Havana", "2027-11-07T00:00-04:00", 25),  # It has two.
        ("Pacific/Kiritimati", "2027-01-01T00:00+14:00", 24),
    ],
)
async def test_it_runs_from_midnight_to_midnight_across_daylight_saving(site, zone, midnight, hours):
    await site.down_until_ms(ms(midnight) - HOUR_MS, time_zone=zone)
    before = await Client(site.url).daily()
    await site.down_until_ms(ms(midnight) - 300)
    daily = await opened(site, midnight[:10])
    assert (before.today.closes_at, daily.today.opens_at) == (ms(midnight), ms(midnight))
    assert (daily.date, daily.today.closes_at) == (midnight[:10], ms(midnight) + hours * HOUR_MS)
    assert daily.yesterday.trial == before.trial
    await site.down_until_ms(daily.today.closes_at)
    assert (await Client(site.url).daily()).today.opens_at == daily.today.closes_at
    assert len(await dates(site)) == 3


async def test_after_missed_midnights_only_todays_opens_and_no_streak_is_broken(site):
    await site.down_until("2027-05-01T12:00Z")
    async with Club(site.url) as club:
        wren = await club.player("Wren")
        first = wren.trial((await wren.daily()).trial)
        await give_up(first), await win(first)
        await site.down_until("2027-05-04T03:00Z")
        await opened(site, "2027-05-04")
        assert await dates(site) == ["2027-05-01", "2027-05-04"]
        await closed(first)
        daily = await wren.daily()
        assert (daily.yesterday.standings[0].name, daily.today.own.streak) == ("Wren", Streak(1, 1))
        await win(wren.trial(daily.trial))
        own = (await wren.daily()).today.own
        assert own.streak == Streak(2, 2)
        time = f"0:{own.standing.time_ms // 1000:02}"
        link = f"{site.url}/trials/DAILY-2027-05-04"
        assert own.share == f"FreeCell Race, Daily deal 2027-05-04: solved in {time}, 2 days in a row. {link}"
        for day in 5, 6:
            await site.down_until(f"2027-05-0{day}T01:00Z")
            daily = await wren.daily()
        assert daily.today.own.streak == Streak(0, 2)


@pytest.mark.parametrize("store_options", ["redis"], indirect=True)
async def test_three_nodes_and_their_readers_open_one(config, monkeypatch):
    async with Site(config, monkeypatch, nodes=3) as site:
        for day in 1, 2:
            await site.down_until(f"2027-05-0{day}T00:00Z")
            seen = await asyncio.gather(*(Client(each.url).daily() for each in site.servers * 3))
            assert len({(each.trial, each.today.seed_hash) for each in seen}) == 1
        assert await dates(site) == ["2027-05-01", "2027-05-02"]
        assert len(await site.node.runtime.store.read_log("trial:DAILY-2027-05-02")) == 1


@embedded
async def test_a_change_of_zone_leaves_no_gap_and_uses_no_date_twice(site):
    await site.down_until("2027-05-01T12:00Z")
    await opened(site, "2027-05-01")
    await site.down_until("2027-05-02T00:30Z", time_zone="America/New_York")
    daily = await opened(site, "2027-05-02")
    assert (daily.today.phase, daily.today.closes_at) == ("open", ms("2027-05-03T00:00-04:00"))


@embedded
async def test_it_is_open_at_once_even_if_the_clock_goes_back_while_it_is_being_made(club, site, monkeypatch):
    daily, clock = site.node.get(daily_deal.DailyDeal), site.node.runtime.clock
    latest, wall, ahead = await daily.today(), clock.wall, iter([24 * HOUR_MS])
    monkeypatch.setattr(clock, "wall", lambda: wall() + next(ahead, 0))
    await daily._open(latest, Commit())
    assert (await Client(site.url).daily()).yesterday.trial == latest.code


@embedded
async def test_the_first_players_chase_a_bot_until_a_person_has_solved_it(club):
    wren, rook = await club.player("Wren"), await club.player("Rook")
    code = (await wren.daily()).trial
    await finish(await begin((await club.player("Program", bot=True)).trial(code)))
    first, second = await asyncio.gather(begin(wren.trial(code)), begin(rook.trial(code)))
    [bot] = await first.pace()
    assert (bot.role, bot.bot, len(bot.home_ms), [bot]) == ("bot", True, 52, await second.pace())
    await finish(first)
    await wren.daily()
    assert [(run.role, run.name, run.bot) for run in await second.pace()] == [("leader", "Wren", False)]


@embedded
async def test_a_bots_pace_tells_nothing_to_someone_who_has_not_started(club):
    wren = await club.player("Wren")
    room = await wren.join(await wren.trial((await wren.daily()).trial).attempt())
    assert await room.pace() == []


async def test_a_ban_takes_a_player_off_it_and_out_of_their_trials_until_it_is_lifted(club, site):
    own, ruled = await hold(club), await hold(club)
    wren = await club.player("Wren")
    trials = [wren.trial(code) for code in ((await wren.daily()).trial, own.code, ruled.code)]
    for trial in trials:
        await win(trial)
    await ruled.disqualify("Wren")

    async def has_rows(counts):
        return counts == [(await Client(site.url).trial(each.code).read()).total for each in trials]

    async def last_audited():
        """A node hears of a changed name by itself, which can be after the standings have changed."""
        return [(each.by, each.text) for each in (await own.read()).audit][-1]

    for words, counts in (["ban"], [0, 0, 0]), (["unban"], [1, 1, 0]), (["erase"], [0, 0, 0]):
        await run_on(site.node, [*words, "Wren"])
        await eventually(partial(has_rows, counts))
    await comes_to(last_audited, ("The server", "disqualified Erased player"))
    assert await site.node.runtime.store.get([keys.streak(wren.player.id)]) == [None]


@embedded
async def test_the_sdks_example_solves_it(club):
    example = Path(__file__).parents[3] / "client_demo/examples/daily.py"
    ran = await commands.finish(await commands.start(sys.executable, example, club.url, "Program"))
    assert (ran.status, "solved in 0:" in ran.out) == (0, True), ran


@embedded
@pytest.mark.config(daily_deal="off")
async def test_it_can_be_turned_off(club, site):
    assert "no daily deal" in await refused((await club.player(None)).daily(), ErrorCode.NOT_FOUND)
    assert await dates(site) == []


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Europe", "../etc/passwd", "", "+02:00"])
def test_an_unknown_zone_is_refused_with_examples(zone):
    with pytest.raises(ValueError, match="time_zone must be a zone's name, such as"):
        Config(time_zone=zone)


async def test_a_store_with_only_unplayed_daily_deals_can_be_restored_into(site, store_options, tmp_path):
    for day in 1, 2:
        await site.down_until(f"2027-05-0{day}T00:00Z")
        await opened(site, f"2027-05-0{day}")
    await closed(Client(site.url).trial("DAILY-2027-05-01"))
    counts = await backup(site.node.runtime.store, tmp_path / "backup")
    await site.stop()
    store = await open_store(**store_options)
    try:
        await restore(store, checked := check(tmp_path / "backup"))
        assert checked.counts == counts
    finally:
        await store.close()


@embedded
async def test_a_day_is_not_skipped_for_a_deal_that_another_node_has_only_just_opened(site):
    await site.down_until("2027-05-01T12:00Z")
    await opened(site, "2027-05-01")
    yesterday, _ = await site.node.get(daily_deal.DailyDeal).latest()
    await site.down_until("2027-05-02T12:00Z")
    await opened(site, "2027-05-02")
    # With no guard, as if the store then lost the record of that deal.
    await site.node.get(daily_deal.DailyDeal)._open(yesterday, Commit())
    assert await dates(site) == ["2027-05-01", "2027-05-02"]
