import asyncio
import contextlib
import fcntl
import json
import os
import pty
import socket
import struct
import subprocess
import sys
import termios

import pytest
from typer.testing import CliRunner

from freecell_client import Client, Unreachable, identity
from freecell_client.cli import app
from freecell_client.links import PrivateLink, RoomLink, read_link
from tests.support.racing import eventually

COMMAND = [sys.executable, "-c", "from freecell_client.cli import main; main()"]


async def run(*arguments, **options):
    return await asyncio.to_thread(CliRunner().invoke, app, arguments, catch_exceptions=False, **options)


def only_line(result) -> str:
    assert (result.exit_code != 0, result.stdout) == (True, "")
    [line] = result.stderr.splitlines()
    return line


async def test_rooms_lists_public_rooms_as_a_table_and_as_json(club):
    assert "No public rooms" in (await run("rooms", "--url", club.url)).stdout
    await club.room("Wren", public=False)
    [host] = await club.room("[b]Magpie")

    async def listed():
        return (await run("rooms", "--json", env={"FREECELL_URL": club.url})).stdout.splitlines()

    [record] = map(json.loads, await eventually(listed))
    assert (record["code"], record["host"], record["phase"]) == (host.code, "[b]Magpie", "open")
    row = (await run("rooms", "--url", club.url)).stdout.splitlines()[1].split()
    assert (row[0], row[-1]) == (host.code, "[b]Magpie")


@pytest.mark.parametrize("command", [["play"], ["watch", "K7QX4M"], ["rooms"]])
async def test_a_wrong_address_gets_one_line(command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = await run(*command, "--url", f"127.0.0.1:{unused.getsockname()[1]}")
    assert "cannot reach" in only_line(result)


@pytest.mark.parametrize("command", ["play", "watch"])
async def test_a_wrong_code_or_no_terminal_gets_one_line_and_takes_no_seat(club, command):
    [host] = await club.room("Magpie")
    assert "there is no room NOSUCH" in only_line(await run(command, f"{club.url}/r/nosuch"))
    assert "not a room's code" in only_line(await run(command, "?", "--url", club.url))
    assert "needs a terminal" in only_line(await run(command, host.code, "--url", club.url, "--name", "Wren"))
    assert (len(host.racers), identity.usual_name(club.url)) == (1, None)


async def test_a_wrong_caster_key_gets_one_line(club):
    [host] = await club.room("Magpie", caster=True)
    result = await run("watch", host.code, "--url", club.url, "--caster-key", "guess")
    assert "not this room's caster key" in only_line(result)


@pytest.mark.parametrize(
    "typed",
    [
        "play --name",
        "watch K7QX4M --caster-key",
        "player",
        "tournament create --title",
        "tournament add K7QX4M Wren",
    ],
)
async def test_bytes_that_are_not_text_get_one_line(club, typed):
    result = await run(*typed.split(), "\udcff", "--url", club.url)
    assert (result.exit_code, "is not text" in only_line(result)) == (2, True)


async def test_a_file_can_have_a_name_that_is_not_text(tmp_path):
    (file := tmp_path / "caf\udce9").write_text((await run("solve", "1")).stdout)
    assert (await run("verify", str(file))).exit_code == 0


async def test_play_joins_by_link_in_a_real_terminal_and_says_how_to_come_back(club):
    [host] = await club.room("Magpie")
    link = f"{club.url}/r/{host.code}"
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    os.set_blocking(ours, False)
    printed = bytearray()

    def has_printed(text):
        with contextlib.suppress(OSError):
            printed.extend(os.read(ours, 65536))
        return text.encode() in printed

    process = await asyncio.create_subprocess_exec(
        *COMMAND, "play", link, "--name", "Heron", stdin=theirs, stdout=theirs, stderr=theirs
    )
    try:
        await eventually(lambda: has_printed("Press r when you are ready"))
        os.write(ours, b"r")
        await host.until(lambda: any(racer.ready for racer in host.standings))
        os.write(ours, b"\x03")
        await eventually(lambda: has_printed(f"To go back: freecell-race play {link}"))
        assert await process.wait() == 0
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        os.close(ours)
        os.close(theirs)
    assert identity.known_name(club.url) == "Heron"


def test_other_commands_do_not_load_textual():
    check = "import sys, freecell_client.cli; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        (" k7qx4m ", RoomLink("K7QX4M")),
        ("https://cards.example/r/k7qx4m/?from=chat#top", RoomLink("K7QX4M", "https://cards.example")),
        ("localhost:8765/r/K7QX4M", RoomLink("K7QX4M", "http://localhost:8765")),
        ("http://host/r/K7QX4M?watch#caster=key", RoomLink("K7QX4M", "http://host", "key")),
        ("http://[::1]:80/link#token=secret", PrivateLink("http://[::1]:80", "secret")),
    ],
)
def test_codes_and_links_are_read(typed, link):
    assert read_link(typed) == link


@pytest.mark.parametrize(
    "typed", ["http://host/link", "http://host/lnik#secret", "ftp://host/link#secret", ""]
)
def test_anything_else_is_refused_without_repeating_it(typed):
    with pytest.raises(ValueError, match="not a room's code or link") as refusal:
        read_link(typed)
    assert "secret" not in str(refusal.value)


async def test_bots_name_the_room_that_they_made_though_they_cannot_join_it(club, monkeypatch):
    async def lose_the_server(*_):
        raise Unreachable("the server went away")

    monkeypatch.setattr(Client, "join", lose_the_server)
    result = await run("bots", "--url", club.url, "--json")
    assert result.exit_code == 1
    assert (await Client(club.url).race(json.loads(result.stdout)["race"])).phase == "open"


async def test_bots_take_a_rooms_link(club):
    assert "there is no room NOSUCH" in only_line(await run("bots", "--room", f"{club.url}/r/nosuch"))
