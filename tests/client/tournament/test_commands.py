"""The tournament commands, as an organiser or a script uses them."""

import json
import re
from datetime import datetime

import pytest
from msgspec.structs import replace

from freecell_client import Client, Refusal, Tournament, Unreachable, identity
from freecell_client.cli.times import moment
from freecell_protocol.roster import read_roster
from tests.client.tournament.commands import error, objects, one, run
from tests.support.racing import eventually

BIRDS = ["Wren", "Rook", "Lark", "Zoë Finch"]


@pytest.fixture
async def made(server, monkeypatch):
    """By a script with no terminal and no name."""
    monkeypatch.setenv("FREECELL_URL", server.url)
    return await one(
        "create", "--title", "[b]Friday", "--countdown", 0, "--roster", "-", input="\n".join(BIRDS)
    )


async def by_name(code):
    return {each["name"]: each for each in (await one("show", code))["standings"]}


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("create --best-of 2", "odd"),
        ("create --format double --third-place", "--format single"),
        ("create --starts-at soon", "not a time"),
        (f"create --title {'x' * 81}", "80 characters"),
        ("rehearse --format round-robin --players 33", "at most 32"),
        ("show http://127.0.0.1/r/K7QX4M", "not a tournament's"),
        ("extend K7QX4M ages", "not a length of time"),
        ("edit K7QX4M", "give a setting"),
        ("correct K7QX4M W1-1", "name the winner"),
    ],
)
async def test_a_mistake_gets_one_line_before_any_server_is_asked(arguments, why):
    assert why in await error(*arguments.split())


def test_a_start_time_is_the_next_such_time():
    now = datetime(2031, 5, 4, 19, 0)
    typed = ["19:30", "9:05", "+10m", "2031-05-06 08:00"]
    read = [datetime.fromtimestamp(moment(each, now) / 1000).strftime("%d %H:%M") for each in typed]
    assert read == ["04 19:30", "05 09:05", "04 19:10", "06 08:00"]


async def test_signing_up_by_roster_link_and_check_in(made):
    code, links = made["tournament"], {each["name"]: each["link"] for each in made["claims"]}
    assert [each["tournament"] for each in await objects("list")] == [code]
    assert "[b]Friday" in (await run("list")).stdout
    fresh = await one("reissue", made["link"], "zoë FINCH")
    assert "wrong or has been replaced" in await error("join", links["Zoë Finch"])
    assert (await one("join", fresh["link"]))["name"] == "Zoë Finch"
    assert (await one("join", code, "--name", "Kite"))["seed"] == 5
    assert [each["name"] for each in await objects("add", code, "Owl, Barn")] == ["Owl, Barn"]
    assert [each["name"] for each in await objects("links", code)] == [*BIRDS[:3], "Owl, Barn"]
    assert "did you mean Wren?" in await error("reseed", code, "Wern")
    await one("reseed", code, "Kite", "Lark")
    await one("remove", code, "Rook")
    await one("open-check-in", code)
    await one("check-in", code)  # As Kite, while the organiser's commands are still the creator's.
    await one("check-in", code, "Lark", "Wren")
    assert "Not checked in: Zoë Finch, Owl, Barn" in (await one("start", code))["message"]
    seeds = {name: each["seed"] for name, each in (await by_name(code)).items()}
    assert seeds == {"Kite": 1, "Lark": 2, "Wren": 3, "Zoë Finch": None, "Owl, Barn": None}
    await one("withdraw", code)
    assert (await by_name(code))["Kite"]["status"] == "withdrawn"


@pytest.fixture(params=["terminal", "script"])
def newcomer(request, made, monkeypatch, tmp_path):
    """An empty configuration folder, and the apps that `join` opens from it."""
    opened = []

    async def show(app):
        opened.append(app)

    monkeypatch.setenv("FREECELL_CONFIG_DIR", str(tmp_path / "fresh"))
    monkeypatch.setattr("freecell_client.cli.launching._show", show)
    for module in ("launching", "tournament.playing"):
        monkeypatch.setattr(f"freecell_client.cli.{module}.has_terminal", lambda: request.param == "terminal")
    return opened


@pytest.mark.parametrize(("taken", "named"), [(False, "Wren"), (True, r"Wren \d{3}")])
async def test_a_claim_link_names_a_new_player_after_the_roster(made, club, newcomer, taken, named):
    if taken:
        await Client(club.url, "Wren", token="t" * 32).connect()
    assert (await run("join", made["claims"][0]["link"])).exit_code == 0
    assert re.fullmatch(named, identity.known_name(club.url))
    assert all(re.fullmatch(named, each.session.player_name) for each in newcomer)


@pytest.mark.parametrize("naming", [(), ("--name", "Wren")])
async def test_a_used_claim_link_makes_no_player(made, club, newcomer, naming):
    link = made["claims"][0]["link"]
    await (await (await club.player("Kite")).follow(made["tournament"])).enter(link.partition("=")[2])
    assert "already been used" in await error("join", link, *naming)
    assert (identity.known_name(club.url), newcomer) == (None, [])
    with pytest.raises(Refusal, match="no player"):
        await Client(club.url).player_page("Wren")


async def test_a_name_of_full_length_is_cut_to_make_room_for_its_number(club):
    name = "Wren of the Western Marshes Club"
    await Client(club.url, name, token="t" * 32).connect()
    client = await identity.sign_in_like(club.url, name)
    assert re.fullmatch(rf"{name[:27]} \d{{3}}", client.player.name)


async def test_a_correction_says_that_it_undoes_a_walkover_and_reopens_the_tournament(made, club):
    code = made["tournament"]
    await one("start", code)
    await one("correct", code, "W1-1", "Wren", "--yes")
    await one("correct", code, "W1-2", "Rook", "--yes")
    await one("disqualify", code, "Rook")
    await (await (await club.player(None)).follow(code)).finished()
    preview = (await run("correct", code, "W1-2", "Lark")).stdout
    assert "W2-1  Final: Wren, Rook (won by Wren, walkover)" in preview
    assert "It reopens the tournament.\nWren is no longer champion." in preview
    assert json.loads((await run("replay", code, "W1-2", "--json")).stdout)["reopens"]
    done = (await run("correct", code, "W1-2", "Lark", "--yes")).stdout
    assert done.endswith("Done. It voided W2-1. The tournament is open again.\n")


async def test_only_organisers_can_act(made, club):
    code = made["tournament"]
    await club.player("Kite")
    assert "Kite is not one" in await error("start", code, "--name", "Kite")
    await one("appoint", code, "Kite")
    await one("start", code, "--name", "Kite")
    assert (await one("pause", code))["paused"]
    assert not (await one("resume", code))["paused"]
    await one("dismiss", code, "Kite")
    assert "Kite is not one" in await error("cancel", code, "--name", "Kite")
    assert "use disqualify" in await error("remove", code, "Wren")
    assert (await one("cancel", code))["phase"] == "cancelled"
    assert "Kite started the tournament" in (await run("show", code)).stdout
    assert "no tournament" in await error("start", "K7QX4M")


@pytest.mark.parametrize("command", ["start", "links", "check-in", "withdraw"])
async def test_a_mistyped_name_makes_no_player_and_is_not_remembered(made, server, command):
    await one("join", made["tournament"], "--name", "Kite")
    assert "Ktie" in await error(command, made["tournament"], "--name", "Ktie")
    assert identity.known_name(server.url) == "Kite"
    with pytest.raises(Refusal, match="no player"):
        await Client(server.url).player_page("Ktie")


async def test_a_name_is_remembered_only_if_it_has_a_part_in_the_tournament(made, server):
    code, organiser = made["tournament"], made["organiser"]
    await one("join", code, "--name", "Kite")
    await error("withdraw", code, "--name", organiser)
    assert identity.known_name(server.url) == "Kite"
    await one("open-check-in", code, "--name", organiser.upper())
    assert identity.known_name(server.url) == organiser
    await one("check-in", code, "--name", "kite")
    assert identity.known_name(server.url) == "Kite"


async def lose_the_server(*_):
    raise Unreachable("the server went away")


@pytest.mark.parametrize("step", [(Client, "follow"), (Tournament, "claims")])
async def test_the_code_and_caster_key_are_printed_though_the_claim_links_fail(server, monkeypatch, step):
    create = ("create", "--caster", "--url", server.url)
    with monkeypatch.context() as broken:
        broken.setattr(*step, lose_the_server)
        assert (await one(*create))["claims"] == []
        text = await run(*create, "--roster", "-", input="Wren")
        result = await run(*create, "--roster", "-", "--json", input="Wren")
    assert (text.exit_code, "#caster=" in text.stdout) == (1, True)
    made = json.loads(result.stdout)
    assert (result.exit_code, bool(made["caster_key"]), made["claims"]) == (1, True, None)
    link = result.stderr.partition("freecell-race tournament links ")[2].strip()
    assert (await one("links", link))["name"] == "Wren"


async def test_the_caster_key_is_printed_though_the_creator_cannot_be_saved(server, monkeypatch):
    def full(*_):
        raise OSError("no space left")

    monkeypatch.setattr(identity, "remember_creator", full)
    result = await run("create", "--caster", "--url", server.url, "--name", "Heron")
    assert (result.exit_code, "#caster=" in result.stdout, "--name" in result.stderr) == (0, True, True)


@pytest.mark.parametrize(("command", "name"), [("add", "Owl"), ("reissue", "Wren")])
async def test_a_new_claim_link_that_cannot_be_read_says_where_to_get_it(made, monkeypatch, command, name):
    monkeypatch.setattr(Tournament, "claims", lose_the_server)
    assert "freecell-race tournament links http" in await error(command, made["tournament"], name)


async def test_a_correction_is_previewed_and_waits_for_a_yes(made, server, monkeypatch, tmp_path):
    code = made["tournament"]
    await one("start", code)
    async with Client(server.url) as client:
        t = await client.follow(code)
        await t.until(lambda: t.match("W1-1").race)
        deadline = t.match("W1-1").no_show_at
        await one("extend", code, "5m", "--match", "w1-1")
        await t.until(lambda: t.match("W1-1").no_show_at == deadline + 300_000)
        await one("disqualify", code, "Rook")
        assert await one("correct", code, "w1-1", "Wren", "--yes") == {
            "match": "W1-1",
            "voids": [],
            "reopens": False,
            "effects": ["Wren plays next in Final (W2-1).", "Zoë Finch is out."],
            "done": True,
        }
        await t.until(lambda: t.match("W2-1").race)

        preview = await run("correct", code, "W1-1", "Zoë Finch")
        assert (preview.exit_code, "add --yes" in preview.stderr) == (1, True)
        assert "W2-1  Final: Wren, Lark (room open)" in preview.stdout
        for module in ("amending", "acting"):
            monkeypatch.setattr(f"freecell_client.cli.tournament.{module}.can_ask", lambda: True)
        assert (await run("replay", code, "W1-1", input="n\n")).exit_code == 1
        assert (await client.tournament(code)).matches[0].winner == "Wren"
        assert (await run("replay", code, "W1-1", input="y\n")).exit_code == 0
        await t.until(lambda: t.match("W1-1").race)
        await one("correct", code, "W1-1", "Zoë Finch", "--yes")
        await t.until(lambda: t.match("W2-1").race)
        await one("correct", code, "W2-1", "Lark", "--yes")
        await t.finished()

    assert "Champion: Lark" in (await run("show", code)).stdout
    assert read_roster((await run("export", code)).stdout_bytes) == BIRDS
    assert b'"W2-1","Final","done","organiser","Lark"' in (await run("export", code, "matches")).stdout_bytes
    await run("export", code, "matches", "-o", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["matches"][-1]["winner"] == "Lark"


async def test_verify_notices_another_seed_and_another_deal(made, club, monkeypatch):
    code = made["tournament"]
    noted = (await one("show", code))["seed_hash"]
    assert noted in await error("verify", code)
    await one("start", code)
    rooms = []
    for claim in made["claims"][::3]:
        player = await club.player(claim["name"])
        entry = await player.follow(code)
        await entry.enter(claim["link"].partition("#claim=")[2])
        rooms.append(await player.join(await eventually(lambda entry=entry: entry.me.race)))
        await rooms[-1].ready()
    await rooms[0].started()
    await rooms[0].forfeit()
    await entry.until(lambda: entry.match("W1-1").winner)
    await one("cancel", code)
    assert (await one("verify", code, "--hash", noted.upper()))["races"] == 1
    wrong = await run("verify", code, "--hash", "ab")
    assert (wrong.exit_code, wrong.stdout) == (1, "the seed's hash is not ab\n")

    honest = Client.race

    async def rigged(client, race):
        return replace(report := await honest(client, race), deal=report.deal + 1)

    monkeypatch.setattr(Client, "race", rigged)
    wrong = await run("verify", code)
    assert (wrong.exit_code, f"{rooms[0].code} had deal" in wrong.stdout) == (1, True)


async def test_slips_are_mended_by_edit_reinstate_and_release(made, club):
    code, links = made["tournament"], [each["link"] for each in made["claims"]]
    edited = await one("edit", code, "--title", "Friday", "--format", "swiss", "--rounds", 9, "--no-undo")
    assert "4 players cannot play 9 rounds" in edited["message"]
    await one("edit", code, "--rounds", 0, "--format", "single")
    settings = (await one("show", code))["settings"]
    assert [settings[key] for key in ("name", "rounds", "undo", "countdown")] == ["Friday", None, False, 0]

    await one("remove", code, "Rook")
    assert "Rook is back in as seed 2." in (await run("reinstate", code, "rook")).stdout
    assert (await one("reinstate", code, "rook", "--yes"))["done"]

    await club.player("Rook")
    for link in links[:2]:
        await one("join", link, "--name", "Phone")
    await one("appoint", code, "Rook")
    assert [each["name"] for each in (await one("show", code))["organisers"]][1:] == ["Phone"]
    await one("release", code, "--name", "Phone")
    assert [each["name"] for each in await objects("links", code)] == BIRDS


async def test_groups_and_a_description_are_created_and_shown(club, tmp_path):
    (roster := tmp_path / "roster.txt").write_text("Wren\nRook\nLark\nTern\n")
    at = "--url", club.url
    code = (await one("create", "--groups", 2, "--description", "Bring tea", "--roster", roster, *at))[
        "tournament"
    ]
    knockout = (await one("show", code, *at))["next_stage"]
    shown = (await run("show", code, *at)).stdout
    assert all(words in shown for words in ("2 groups", "Bring tea", f"Its knockout is {knockout}."))
    assert "--groups is for" in await error("create", "--groups", 2, "--format", "heats", *at)
    assert "--description" in await error("create", "--description", "x" * 2001, *at)
