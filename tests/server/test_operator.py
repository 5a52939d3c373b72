"""The operator's commands, run against a server that is up, on each store."""

import pytest

from freecell_client import Client, Refusal
from freecell_server.cli.control import taking_commands
from tests.support.commands import freecell_server
from tests.support.racing import Club, eventually, play, solution
from tests.support.redis_server import free_port
from tests.support.server_process import ServerProcess


@pytest.fixture
async def club(store_options):
    with ServerProcess(**store_options) as server:
        async with Club(server.url) as players:
            players.server = server
            yield players


@pytest.fixture
def operate(store_options):
    url, folder = store_options["redis_url"], store_options["data_dir"]
    where = ["--redis-url", url, "--redis-prefix", store_options["prefix"]] if url else ["--data-dir", folder]
    return lambda *words: freecell_server(*words, *where)


async def test_a_ban_throws_a_player_out_until_it_is_lifted(club, operate):
    wren, rook = await club.race("Wren", "Rook")
    assert (await operate("ban", "wren")).out == "Wren is banned\n"
    with pytest.raises(Refusal, match="banned"):
        await wren.finished()
    await play(rook, solution()[:3])
    assert rook.me.moves == 3
    await operate("unban", "Wren")
    assert (await club.clients["Wren"].join(wren.code)).me.status == "racing"


async def test_a_new_name_shows_in_past_races_and_frees_the_old_one(club, operate):
    wren, rook = await club.race("Wren", "Rook")
    await wren.forfeit()
    await rook.forfeit()
    taken = await operate("rename", "Wren", "ROOK")
    assert (taken.status, "taken" in taken.err) == (1, True)
    await operate("rename", "Wren", "Red kite")

    async def renamed():
        return {racer.name for racer in (await club.clients["Rook"].race(wren.code)).standings} == {
            "Red kite",
            "Rook",
        }

    await eventually(renamed)
    assert (await club.player("Wren", token="t" * 32)).player.id != wren.me.player


async def test_a_new_link_signs_in_and_the_lost_token_does_not(club, operate):
    lost = await club.player("Wren")
    club.server.kill()  # The command also works with no server, and past the files that a kill leaves.
    link = (await operate("link", "Wren", "--public-url", "https://race.example")).out.strip()
    club.server.start()
    site, token = link.split("#token=")
    assert site == "https://race.example/link"
    async with Client(club.url, token=token) as found:
        assert found.player == lost.player
    with pytest.raises(Refusal, match="token"):
        await Client(club.url, token=lost.token).connect()


async def test_a_race_is_voided_with_no_server_running(club, operate):
    wren, rook = await club.race("Wren", "Rook")
    await play(wren, solution())
    await rook.forfeit()
    await wren.finished()
    club.server.kill()
    assert (await operate("void-race", wren.code)).out.startswith(f"Race {wren.code} is void")
    club.server.start()

    async def is_void():
        return (await club.clients["Rook"].race(wren.code)).ruling == "voided"

    await eventually(is_void)


async def test_erasing_leaves_no_name_words_history_or_best_time(club, operate):
    wren, rook = await club.race("Wren", "Rook")
    await wren.say("my address is")
    await rook.say("hello")
    await play(wren, solution())
    await play(rook, solution())
    reader = club.clients["Rook"]

    async def best():
        return [time.name for time in (await reader.deal_page(1)).best]

    await eventually(best)
    await operate("erase", "Wren", "--yes")
    with pytest.raises(Refusal, match="erased"):
        await wren.until(lambda: False)
    assert await best() == ["Rook"]
    assert [racer.name for racer in (await reader.race(wren.code)).standings] == ["Erased player", "Rook"]
    late = await club.spectator(wren.code)
    await late.until(lambda: late.chat)
    assert [line.text for line in late.chat] == ["hello"]
    with pytest.raises(Refusal, match="no player"):
        await reader.player_page("Wren")


@pytest.mark.parametrize("store_options", ["embedded"], indirect=True)
async def test_a_mistyped_command_is_one_line(club, operate):
    for words, status in [
        (["ban", "Nobody"], 1),
        (["ban"], 2),
        (["erase", "Wren"], 2),
        (["banish", "Wren"], 2),
    ]:
        ran = await operate(*words)
        assert (ran.status, len(ran.err.splitlines())) == (status, 1)


async def test_a_command_on_the_wrong_store_says_so_and_creates_nothing(tmp_path, monkeypatch):
    ran = await freecell_server("ban", "Wren", "--data-dir", tmp_path / "typo")
    assert (ran.status, "there is no store in" in ran.err, list(tmp_path.iterdir())) == (1, True, [])
    monkeypatch.setenv("REDIS_URL", f"redis://127.0.0.1:{free_port()}")
    assert "two stores" in (await freecell_server("ban", "Wren", "--data-dir", tmp_path)).err


async def test_a_refused_restore_leaves_no_store_to_start_on(tmp_path):
    (file := tmp_path / "empty.backup").touch()
    ran = await freecell_server("restore", file, "--data-dir", tmp_path / "new")
    assert (ran.status, "Nothing was restored" in ran.err, (tmp_path / "new").exists()) == (1, True, False)


@pytest.mark.parametrize("store_options", ["embedded"], indirect=True)
async def test_a_command_says_that_no_server_is_on_its_store(club, operate):
    await club.player("Wren")
    assert (await operate("ban", "Wren")).err == ""
    club.server.kill()
    assert "No server is running" in (await operate("unban", "Wren")).err


async def test_a_backup_that_the_server_wrote_where_the_command_cannot_see_it_has_failed(tmp_path):
    async def in_a_private_folder(_):
        return "Backed up."

    async with taking_commands(tmp_path, in_a_private_folder):
        ran = await freecell_server("backup", tmp_path / "club.backup", "--data-dir", tmp_path)
    assert (ran.status, ran.out, "is not there" in ran.err) == (1, "", True)
