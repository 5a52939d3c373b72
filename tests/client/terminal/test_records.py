"""The commands that read ratings and records, and command lines that cannot be read."""

import json
from urllib.parse import quote

import pytest

from freecell_client import TournamentSettings
from freecell_client.cli.chart import chart
from tests.client.terminal.test_commands import only_line, run
from tests.support.racing import eventually, play, solution

WREN = "[b]Wren/鳥"
NO_DEAL = "a deal is a number from 1 to 8589934591"


@pytest.mark.usefixtures("every_draw_is_deal_1")
async def test_rated_races_show_in_the_leaderboard_a_players_page_a_deals_times_and_a_seeding(club):
    async def printed(*arguments):
        result = await run(*arguments, "--url", club.url)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    async def records(*arguments):
        return [json.loads(line) for line in (await printed(*arguments, "--json")).splitlines()]

    assert "Nobody is rated yet" in await printed("leaderboard")
    for _ in range(2):
        wren, rook = await club.race(WREN, "Rook", deal=None, spectator_delay=60)
        await play(wren, solution())
        await rook.forfeit()
        won, lost = (await rook.rated()).values()

    _, first, *_, last = (await printed("leaderboard", "--limit", "1")).splitlines()
    assert first.split()[:3] == ["1", WREN, f"{won.after}?"]
    assert last == "1 to 1 of 2. For more, add --offset 1."
    assert [(each["rank"], each["name"]) for each in await records("leaderboard", "--offset", "1")] == [
        (2, "Rook")
    ]

    page = await printed("player", WREN.upper())
    for words in (
        f"{WREN}: 2 races",
        "2 games, 2 won (100%). Streak 2, best streak 2.",
        f"Rating {won.after} ±",
        f"{won.after} ┤",
        "/ghost/",
        "1st of 2",
        "+105",
    ):
        assert words in page
    assert (await records("player", WREN))[0]["rating"]["rating"] == won.after
    assert await records("player", "Rook", "rivals") == [{"name": WREN, "wins": 0, "losses": 2, "draws": 0}]
    assert [each["race"] for each in await records("player", "Rook", "races", "--limit", "1")] == [wren.code]
    assert await printed("player", "Rook", "best") == "None yet.\n"
    assert "no player of that name" in only_line(await run("player", "Lark", "--url", club.url))

    [best] = await records("best-times", "1")
    assert f"{club.url}/ghost/{best['race']}/0" in await printed("best-times", "1")
    for command, typed, path in ("player", WREN, f"p/{quote(WREN, safe='')}"), ("best-times", "1", "d/1"):
        for site in club.url, club.url.removeprefix("http://"):
            assert (await run(command, f"{site}/{path}")).stdout == await printed(command, typed)
    assert "no player of that name" in only_line(await run("player", "up/p/down", "--url", club.url))
    assert await printed("best-times", "11982") == "Deal 11982 cannot be won.\n"
    assert "no run in seat 1" in only_line(await run("play", f"{club.url}/ghost/{wren.code}/1"))
    assert "needs a terminal" in only_line(await run("play", f"{club.url}/ghost/{wren.code}/0"))

    code = (await club.clients["Rook"].create_tournament(TournamentSettings(seeding="rating"))).code
    for name in ("Rook", WREN):
        await (await club.clients[name].follow(code)).enter()

    async def seeded():
        rows = [line.split() for line in (await printed("tournament", "show", code)).splitlines()]
        return [WREN, "1", str(won.after)] in rows and ["Rook", "2", str(lost.after)] in rows

    await eventually(seeded)


def test_a_chart_shows_the_last_values_that_fit():
    assert chart([900, 1500, 1531, 1516], 9) == ["1531 ┤ █", "     │ █▁", "     │ ██", "1500 ┤▁██"]
    assert chart([1500, 1500], 80) == ["1500 ┤▁▁▁▁▁▁"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("deal 0", NO_DEAL),
        ("solve 1 8589934592", NO_DEAL),
        ("best-times 0", NO_DEAL),
        ("best-times 127.0.0.1/d/0", NO_DEAL),
        ("best-times http://127.0.0.1/p/Wren", "that is not a deal's link: one ends like /d/617"),
        ("player 127.0.0.1/link#token=secret", "that is not a player's link: one ends like /p/Wren"),
        ("play K7QX4M --quick", "--quick finds a room for you; leave out the code or link"),
    ],
)
async def test_a_wrong_command_line_gets_one_line_that_says_what_to_do(typed, said):
    result = await run(*typed.split(), prog_name="freecell-race")
    assert (result.exit_code, only_line(result)) == (2, f"freecell-race: {said}")


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("dael", ["dael", "'deal'", "`freecell-race --help`"]),
        ("play --quik", ["--quik", "--quick", "`freecell-race play --help`"]),
        ("deal", ["'N'"]),
        ("bots --count", ["--count"]),
        ("solve 1 --budget 0", ["--budget", "1"]),
        ("tournament create --seeding elo", ["--seeding", "list", "random", "rating"]),
        ("http://host/link#token=secret", ["http://host/link#..."]),
        ("play K7QX4M http://host/link#token=secret", ["http://host/link#..."]),
        ("deal 1 \x1b[2J\u202e", ["[2J"]),
    ],
)
async def test_what_typer_cannot_read_gets_one_line_with_no_secret_or_escape_code(typed, named):
    result = await run(*typed.split(), prog_name="freecell-race")
    line = only_line(result)
    assert [each for each in named if each not in line] == []
    assert (result.exit_code, line.isprintable(), "secret" in line) == (2, True, False)


async def test_a_group_with_no_command_shows_its_help():
    assert "\n  rehearse" in (await run("tournament")).stderr
