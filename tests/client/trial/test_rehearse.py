"""The command runs in a thread here, so that the server's clock can be put forward."""

import asyncio
import json

import pytest

from freecell_client import Client, TrialSettings
from freecell_client.cli.trial.rehearsing import _rehearse
from tests.client.trial.commands import run
from tests.client.trials import pass_the_close
from tests.support.commands import BIN, finish, start
from tests.support.racing import eventually

pytestmark = [pytest.mark.usefixtures("easy_deals"), pytest.mark.config(daily_deal="off")]


async def the_trial(url):
    async def listed():
        return (await Client(url).trials()).trials

    [listing] = await eventually(listed)
    return Client(url).trial(listing.trial)


async def until(trial, condition):
    async def holds():
        return condition(await trial.read())

    await eventually(holds)


async def test_bots_solve_every_deal_through_a_restart_and_it_ends_at_the_close(site, monkeypatch):
    monkeypatch.setattr("freecell_client.trial_rehearsal._PLAYING_AT_ONCE", 4)
    flags = "--players 3 --deals 2 --window 10m --pace 0.01 --json"
    command = asyncio.create_task(run("rehearse", "--url", site.url, *flags.split()))
    trial = await the_trial(site.url)
    await until(trial, lambda t: t.playing or t.players)
    await site.down_for(0)
    await until(trial, lambda t: [row.solved for row in t.standings] == [2, 2, 2])
    assert not command.done()
    await pass_the_close(site, trial.code)
    result = await command
    first, last = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, result.stderr, first) == (0, "", {"trial": trial.code})
    assert (last["phase"], [len(row["races"]) for row in last["standings"]]) == ("closed", [2, 2, 2])


async def test_it_says_so_if_the_window_ends_first(site, monkeypatch):
    monkeypatch.setattr("freecell_client.trial_rehearsal._PLAYING_AT_ONCE", 2)
    flags = "--players 2 --deals 2 --pace 30"
    command = asyncio.create_task(run("rehearse", "--url", site.url, *flags.split()))
    trial = await the_trial(site.url)
    await until(trial, lambda t: t.playing == 2)
    await pass_the_close(site, trial.code)
    result = await command
    assert (result.exit_code, "4 of 4 tries unsolved" in result.stderr) == (0, True)


async def test_an_unlisted_rehearsal_is_not_in_the_public_list(server):
    flags = "--players 1 --deals 1 --pace 30 --json --unlisted"
    process = await start(BIN / "freecell-race", "trial", "rehearse", "--url", server.url, *flags.split())
    trial = Client(server.url).trial(json.loads(await process.stdout.readline())["trial"])
    await until(trial, lambda t: t.playing)
    shown = (await trial.read()).settings.public, (await Client(server.url).trials()).trials
    process.terminate()
    await finish(process)
    assert shown == (False, [])


async def test_an_interrupted_rehearsal_cancels_its_trial(server):
    rehearsal = asyncio.create_task(
        _rehearse([server.url], TrialSettings(deals=1), 1, 30, None, as_json=True)
    )
    trial = await the_trial(server.url)
    await until(trial, lambda t: t.playing)
    rehearsal.cancel()
    await asyncio.wait([rehearsal])
    assert (await trial.read()).phase == "cancelled"
