import json
import time

import pytest
from msgspec.structs import replace

from freecell_client import Client, TrialSettings
from freecell_client.links import TrialLink, read_link
from tests.client.terminal.test_commands import only_line
from tests.client.terminal.test_commands import run as run_any
from tests.client.trial.commands import error, objects, one, run
from tests.client.trials import pass_the_close, take_try
from tests.support.raw import http

pytestmark = pytest.mark.usefixtures("easy_deals")


async def test_create_takes_every_setting(club):
    wren = await club.player("Wren")
    flags = "--deals 5 --tries 2 --window 20d --time-limit 90 --countdown 5s --opens-at +10d --blind"
    flags += " --unlisted --invite Wren --supermove linear --no-autoplay --no-undo --title Winter --name Ann"
    made = await one("create", "--url", club.url, *flags.split())
    t = await wren.trial(made["trial"]).read()
    assert made == {"trial": t.trial, "url": f"{club.url}/trials/{t.trial}", "organiser": "Ann"}
    assert t.opens_at / 1000 == pytest.approx(time.time() + 10 * 86_400, abs=60)
    assert t.settings == TrialSettings(
        name="Winter",
        public=False,
        open=False,
        blind=True,
        deals=5,
        tries=2,
        opens_at=t.opens_at,
        window=20 * 86_400,
        time_limit=90,
        countdown=5,
        supermove="linear",
        autoplay=False,
        undo=False,
    )
    assert "not opened yet" in t.own.barred


@pytest.mark.config(daily_deal="off")
async def test_bad_settings_get_one_line_and_create_nothing(server):
    for flags, said in {
        "--deals 49": "1 to 48 deals",
        "--window 59": "one minute to 31 days",
        "--window soon": "not a length of time",
        "--opens-at 2001-01-01T10:00": "in the future",
        "--invite Nobody": "Nobody",
    }.items():
        assert said in await error("create", "--url", server.url, *flags.split())
    assert "1 to 48 deals" in await error("rehearse", "--url", server.url, "--deals", 0)
    assert await objects("list", "--url", server.url) == []
    assert "no daily deal" in await error("show", "daily", "--url", server.url)


async def test_a_trial_is_listed_shown_exported_and_verified(site, tmp_path, monkeypatch):
    monkeypatch.setattr("freecell_client.sdk.trial._LARGEST_PAGE", 1)
    wren, rook = Client(site.url, "=Wren"), Client(site.url, "Rook", bot=True)
    code = (await wren.create_trial(TrialSettings(deals=2, countdown=0, window=60))).code
    link, api = f"{site.url}/trials/{code}", f"/api/trials/{code}"
    race = await take_try(wren, code, 1)
    await take_try(rook, code, 2, win=False)
    noted = (await one("show", link))["seed_hash"]
    assert code in [each["trial"] for each in await objects("list", "--url", site.url)]
    assert noted in await error("verify", link)
    for command in "review", "watch":
        assert "sealed" in only_line(await run_any(command, race, "--url", site.url))
    for own_try_or_trial in race, code:
        assert "needs a terminal" in only_line(await run_any("play", own_try_or_trial, "--url", site.url))

    await pass_the_close(site, code)
    assert [each["trial"] for each in await objects("list", "--past", "--url", site.url)] == [code]
    page = json.loads((await http(site.url, f"{api}?offset=1&limit=1"))[2])
    assert await one("show", code, "--url", site.url, "--offset", 1, "--limit", 1) | {"now": 0} == page | {
        "now": 0
    }
    shown = (await run("show", link)).stdout
    assert all(words in shown for words in ("closed", "=Wren", "Rook (bot)", page["seed"]))
    assert race in (await run("show", link, "--index", 1)).stdout

    assert (await run("export", link)).stdout_bytes == (await http(site.url, f"{api}/standings.csv"))[2]
    await run("export", link, "-o", tmp_path / "all.json")
    rows = json.loads((tmp_path / "all.json").read_text())["standings"]
    assert [row["name"] for row in rows] == ["=Wren", "Rook"]

    checked = await one("verify", link, "--hash", noted.upper())
    assert (checked["ok"], checked["races"], checked["deals"]) == (True, 2, page["deals"])
    wrong = await run("verify", link, "--hash", "beef")
    assert (wrong.exit_code, wrong.stdout) == (1, "the seed's hash is not beef\n")

    async def another_deal(client, race, honest=Client.race):
        return replace(await honest(client, race), deal=617)

    monkeypatch.setattr(Client, "race", another_deal)
    wrong = await run("verify", link)
    assert (wrong.exit_code, f"{race} had deal 617" in wrong.stdout) == (1, True)
    monkeypatch.setattr("freecell_client.cli.trial.verifying.trial_deals", lambda *_: [617, 617])
    assert "the trial's deals are" in (await run("verify", link)).stdout


async def test_a_blind_trial_has_no_sheet_and_a_cancelled_one_no_seed(club):
    wren = await club.player("Wren")
    code = (await wren.create_trial(TrialSettings(blind=True))).code
    assert "no standings until it closes" in await error("export", code, "--url", club.url)
    await wren.trial(code).cancel()
    assert "cancelled" in await error("verify", code, "--url", club.url)


async def test_daily_means_todays(club):
    today = (await Client(club.url).daily()).trial
    assert (await one("show", "daily", "--url", club.url))["trial"] == today
    assert (await one("show", f"{club.url}/daily"))["trial"] == today
    assert "not a trial's code or link" in await error("show", f"{club.url}/t/K7QX4M")
    assert "leave out" in only_line(await run_any("play", "--daily", "K7QX4M"))
    assert "needs a terminal" in only_line(await run_any("play", "--daily", "--url", club.url))


def test_a_trials_link_is_read():
    assert read_link("https://cards.example/trials/k7qx4m?x") == TrialLink("K7QX4M", "https://cards.example")
