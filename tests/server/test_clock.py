"""Steps of the store's clock. The simulation has them among other faults, on several nodes."""

import asyncio
import time

import pytest

from freecell_client import TournamentSettings, TrialSettings
from freecell_server import serve
from freecell_server.features.results.folds import Folds
from freecell_server.runtime.clock import OUTAGE_MS, Reading, first_setting, next_setting
from tests.support.racing import Club, eventually, play, solution

HOUR = 3_600_000
RATED = {"deal": None, "spectator_delay": 60}
embedded = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)


@pytest.mark.parametrize("step", [-HOUR, -150, 150, HOUR])
def test_a_step_is_noted_once_and_service_time_goes_on(step):
    finder = other = first_setting(Reading(10 * HOUR, 0, 1), 0, 0)
    reading = Reading(10 * HOUR + 1000 + step, 1000, 1)
    finder = next_setting(finder, reading, 10 * HOUR, 0)
    other = next_setting(other, reading, 10 * HOUR + 1000, finder.stepped)
    assert finder[:2] == other[:2] == (10 * HOUR, step)


def test_drift_is_taken_up_and_is_never_a_step():
    setting = first_setting(Reading(HOUR, 0, 1), 0, 0)
    for second in range(1, 1000):
        setting = next_setting(setting, Reading(HOUR + second * 1002, second * 1000, 1), 0, 0)
    assert (setting.stepped, setting.offset) == (0, pytest.approx(HOUR + 2 * 999, abs=1))


def test_a_slow_reading_proves_no_step():
    setting = first_setting(Reading(HOUR, 0, 1), 0, 0)
    assert next_setting(setting, Reading(HOUR + 9000, 1000, 900), 0, 0)[:2] == (HOUR, 0)


def test_a_node_that_starts_after_the_clock_went_back_goes_on_from_an_outage():
    setting = first_setting(Reading(9 * HOUR, 0, 1), 10 * HOUR, 0)
    assert setting.offset > 10 * HOUR + OUTAGE_MS
    assert setting.offset + setting.stepped == 9 * HOUR


@pytest.fixture
def step_clock(monkeypatch):
    monkeypatch.setattr("freecell_server.features.rooms.service.draw_deal", lambda _: 1)

    async def step(server, ms):
        true_time = time.time_ns
        monkeypatch.setattr(time, "time_ns", lambda: true_time() + ms * 1_000_000)
        if server is not None:
            await eventually(lambda: server._node.runtime.clock.stepped)

    return step


@embedded
@pytest.mark.parametrize(("step", "unrated"), [(-60_000, None), (HOUR, "interrupted")])
async def test_a_race_is_timed_truly_through_a_step(club, server, step_clock, step, unrated):
    began = time.monotonic()
    wren, rook = await club.race("Wren", "Rook", **RATED)
    await step_clock(server, step)
    watcher = await club.spectator(wren.code)
    await play(wren, ["3a", "undo", *solution()])
    await asyncio.sleep(0.02)
    await play(rook, solution())
    first, second = await watcher.finished()
    assert (first.name, watcher.info.unrated) == ("Wren", unrated)
    assert 0 < first.time_ms < second.time_ms < (time.monotonic() - began) * 1000
    assert abs(watcher.now() - watcher.info.ends_at) < 30_000
    await server._node.get(Folds).run()
    assert (await club.clients["Wren"].deal_page(1)).total == (0 if unrated else 2)
    [later] = await club.room("Lark")
    assert abs(later.info.created_at - time.time_ns() // 1_000_000) < 30_000


@embedded
async def test_a_race_is_interrupted_if_the_clock_goes_back_while_the_server_is_down(config, step_clock):
    async with serve(config) as server, Club(server.url) as club:
        wren, _ = await club.race("Wren", "Rook", **RATED)
        token = club.clients["Wren"].token
    await step_clock(None, -HOUR)
    async with serve(config) as server, Club(server.url) as club:
        wren = await (await club.player("Wren", token=token)).join(wren.code)
        await play(wren, solution())
        assert (wren.info.interrupted, wren.me.time_ms > 0) == (True, True)


@embedded
async def test_a_set_start_follows_the_clock_and_its_check_in_is_not_lost(club, server, step_clock):
    now = server._node.runtime.clock.wall()
    organiser = await club.player("Wren")
    settings = TournamentSettings(starts_at=now + HOUR // 2, check_in=600)
    tournament = await organiser.follow((await organiser.create_tournament(settings)).code)
    await step_clock(server, HOUR)
    await tournament.until(lambda: tournament.phase == "check_in")
    assert tournament.info.starts_at - server._node.runtime.clock.wall() == pytest.approx(600_000, abs=30_000)


@embedded
async def test_a_machine_that_has_slept_closes_its_trials_and_opens_the_daily_deal(club, server, step_clock):
    wren = await club.player("Wren")
    before, tries = await wren.daily(), []
    for window in 3600, 25 * 3600:
        created = await wren.create_trial(TrialSettings(window=window, time_limit=86_400, countdown=0))
        tries.append(await wren.trial(created.code).play())
    await tries[1].started()
    await step_clock(server, 24 * HOUR)
    await tries[0].finished()
    await tries[1].until(lambda: tries[1].info.ends_at - tries[1].now() < HOUR)
    assert (tries[0].info.end_reason, tries[1].phase) == ("closed", "running")
    assert (await wren.daily()).yesterday.trial == before.trial


@embedded
async def test_a_step_back_moves_the_opening_of_a_trial_but_lengthens_no_window(club, server, step_clock):
    wren, now = await club.player("Wren"), time.time_ns() // 10**6
    trials = [await wren.create_trial(TrialSettings(opens_at=at, window=3600)) for at in (None, now + HOUR)]
    await step_clock(server, -HOUR)
    opened, upcoming = [await wren.trial(each.code).read() for each in trials]
    assert opened.closes_at - opened.now <= HOUR < upcoming.opens_at - upcoming.now
