"""Whole tournaments, played by the real command against a real server process."""

import asyncio
import json
import signal
import uuid
from collections import Counter

import pytest

from freecell_client import Client, bots
from freecell_client.cli.tournament.rehearsing import _rehearse
from freecell_protocol.tournaments import TournamentSettings
from tests.client.tournament.commands import run
from tests.support.commands import BIN, finish, freecell_race, start
from tests.support.racing import eventually
from tests.support.raw import http
from tests.support.server_process import ServerProcess


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with ServerProcess(data_dir=tmp_path_factory.mktemp("data")) as server:
        yield server.url


async def rehearsal(url, *options):
    return await start(BIN / "freecell-race", "tournament", "rehearse", "--url", url, *options)


async def next_line(process):
    return json.loads(await asyncio.wait_for(process.stdout.readline(), 90))


@pytest.mark.parametrize(
    ("options", "played"),
    [
        ("--format single --players 5 --third-place", {5}),
        ("--format double --players 3 --best-of 3", {4, 5}),
        ("--format round-robin --players 3", {3}),
        ("--format swiss --players 5", {6}),
        ("--format heats --players 7", {3}),
    ],
)
async def test_every_format_is_played_to_its_end(url, options, played):
    ran = await finish(await rehearsal(url, *options.split(), "--pace", 0, "--json"))
    first, *results, last = ran.objects
    assert (ran.status, ran.err, first) == (0, "", {"tournament": last["tournament"]})
    assert last == json.loads((await http(url, f"/api/tournaments/{last['tournament']}"))[2])
    assert (last["phase"], last["standings"][0]["place"]) == ("finished", 1)
    games = {match["id"]: match["winner"] for match in last["matches"] if match["races"]}
    assert len(games) in played
    assert {each["match"]: each["winner"] for each in results} == games


async def test_without_json_it_ends_with_the_champion_and_its_draw_checks_out(url):
    ran = await finish(await rehearsal(url, "--players", 2, "--pace", 0))
    first, *_, last = ran.out.splitlines()
    t = await Client(url).tournament(json.loads(first)["tournament"])
    assert last == f"Champion: {t.champion}"
    [checked] = (await freecell_race("tournament", "verify", f"{url}/t/{t.tournament}", "--json")).objects
    assert (checked["ok"], checked["races"]) == (True, len(t.matches[0].races))


@pytest.mark.parametrize(("flag", "listed"), [("", 2), ("--unlisted", 0)])
async def test_both_stages_are_in_the_public_list_unless_it_is_unlisted(url, flag, listed):
    options = f"--groups 1 --players 2 --pace 0 --json {flag}"
    result = await run("rehearse", "--url", url, *options.split())
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    stages = {lines[0]["tournament"], lines[-1]["tournament"]}

    async def only_those_are_listed():
        past = (await Client(url).tournaments(past=True)).tournaments
        return sum(each.tournament in stages for each in past) == listed

    await eventually(only_those_are_listed)
    for code in stages:
        assert (await Client(url).tournament(code)).settings.public == bool(listed)


async def test_an_interrupted_rehearsal_cancels_its_tournament(url):
    process = await rehearsal(url, "--players", 2, "--pace", 30, "--json")
    async with Client(url) as client:
        t = await client.follow((await next_line(process))["tournament"])
        await t.until(lambda: t.phase == "running")
        process.send_signal(signal.SIGINT)
        assert (await finish(process)).status != 0
        await t.finished()
        assert t.phase == "cancelled"


async def test_the_top_two_of_each_group_play_the_knockout_through_a_restart_between_them(tmp_path):
    with ServerProcess(data_dir=tmp_path) as server:
        process = await rehearsal(server.url, "--groups", 2, "--players", 5, "--pace", 0, "--json")
        first, *_ = [await next_line(process) for _ in range(5)]
        server.kill()
        await asyncio.to_thread(server.start)
        ran = await finish(process)
        assert (ran.status, ran.err) == (0, "")
        groups, last = await Client(server.url).tournament(first["tournament"]), ran.objects[-1]
        assert last == json.loads((await http(server.url, f"/api/tournaments/{groups.next_stage}"))[2])
    assert (last["phase"], last["settings"]["format"], len(ran.objects)) == ("finished", "single", 4)
    ahead = [each for group in "AB" for each in [it.name for it in groups.standings if it.group == group][:2]]
    assert sorted(each["name"] for each in last["standings"]) == sorted(ahead)


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("--groups 4 --players 7", "at least 8 players"),
        ("--groups 2 --players 5 --advance 3", "at least 6 players"),
        ("--groups 2 --players 33", "at most 32 players"),
        ("--groups 1 --advance 1", "from 2 to 64"),
        ("--groups 2 --format swiss", "single or double"),
        ("--groups 2 --format round-robin", "single or double"),
    ],
)
async def test_groups_that_cannot_be_played_are_refused(url, options, why):
    result = await run("rehearse", "--url", url, *options.split())
    assert (result.exit_code, result.stdout, why in result.stderr) == (2, "", True)


async def test_an_interruption_in_the_groups_cancels_both_stages(url):
    process = await rehearsal(url, "--groups", 1, "--players", 2, "--pace", 30, "--json")
    async with Client(url) as client:
        groups = await client.follow((await next_line(process))["tournament"])
        knockout = await groups.last_stage()
        await groups.until(lambda: groups.info.matches and groups.info.matches[0].begun)
        process.send_signal(signal.SIGINT)
        assert (await finish(process)).status != 0
        await asyncio.gather(groups.finished(), knockout.finished())
        assert (groups.phase, knockout.phase) == ("cancelled", "cancelled")


async def test_bots_that_find_no_win_still_make_a_champion(url, monkeypatch, capsys):
    monkeypatch.setattr(bots, "_line", lambda *_: ())
    assert await _rehearse([url], TournamentSettings(format="heats", countdown=0), 3, 0, as_json=True)
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["champion"] is not None


async def test_it_rides_out_a_restart_right_after_its_first_line(tmp_path):
    with ServerProcess(data_dir=tmp_path) as server:
        process = await rehearsal(server.url, "--players", 4, "--pace", 0, "--json")
        await next_line(process)
        server.kill()
        await asyncio.to_thread(server.start)
        ran = await finish(process)
    assert (ran.status, len(ran.objects[-1]["standings"])) == (0, 4)


async def test_32_bots_finish_a_double_elimination_on_redis_with_the_server_killed_twice(
    tmp_path, redis_server
):
    prefix = f"test-{uuid.uuid4().hex[:12]}:"
    with ServerProcess(data_dir=tmp_path, redis_url=redis_server.url, prefix=prefix) as server:
        process = await rehearsal(server.url, "--format", "double", "--players", 32, "--pace", 0, "--json")
        code, told = (await next_line(process))["tournament"], []
        for results in (5, 25):
            told += [await next_line(process) for _ in range(results)]
            server.kill()
            await asyncio.to_thread(server.start)
        ran = await finish(process)
        assert (ran.status, ran.err) == (0, "")
        client = Client(server.url)
        t = await client.tournament(code)
        reports = {race: await client.race(race) for match in t.matches for race in match.races}

    has_reset = t.matches[-1].stage == "reset"
    assert (t.phase, len(t.matches)) == ("finished", 62 + has_reset)
    # No result that was announced before a kill came out differently after it.
    announced = [(each["match"], each["winner"]) for each in (*told, *ran.objects[:-1])]
    assert sorted(announced) == sorted((match.id, match.winner) for match in t.matches)
    losses = Counter(name for match in t.matches for name in match.players if name != match.winner)
    assert losses.pop(t.champion, 0) == has_reset
    assert list(losses.values()) == [2] * 31
    for match in t.matches:
        assert match.how in ("played", "seed")
        *ties, decider = (reports[race].standings for race in match.races)
        assert [[racer.place for racer in tie] for tie in ties] in ([], [[1, 1]])
        assert {racer.name for racer in decider} == set(match.players)
        assert match.winner in [racer.name for racer in decider if racer.place == 1]
