"""The server as a process: starting, failing to start, stopping and being killed."""

import os
from dataclasses import fields
from pathlib import Path
from unittest.mock import patch

import pytest

from freecell_server import Config
from freecell_server.cli.options import flag, read_options, variable
from freecell_server.transport.addresses import Addresses
from tests.support.commands import freecell_server
from tests.support.racing import Club, eventually, play, solution
from tests.support.raw import Raw
from tests.support.redis_server import RedisServer, free_port
from tests.support.server_process import ServerProcess

pytestmark = pytest.mark.usefixtures("fresh_processes")

SAMPLES = {
    "log_level": "error",
    "log_format": "json",
    "daily_deal": "off",
    "time_zone": "Europe/Berlin",
    "public_url": "https://race.example",
    "webhook_url": "http://127.0.0.1:1/hook",
    "webhook_secret": "whsec_" + "A" * 32,
    "webhooks": "off",
    "private_webhooks": "on",
    "trusted_proxies": "::1",
}


async def test_a_race_goes_on_after_a_kill_with_every_acknowledged_move(store_options):
    with ServerProcess(**store_options) as server:
        async with Club(server.url) as club:
            wren, rook = await club.race("Wren", "Rook")
            await play(wren, solution()[:20])
            await play(rook, solution()[:10])
            await rook.close()
            server.kill()
            for move in solution()[20:]:
                wren.play(move)
            server.start()
            # Rook's client is gone, so these ten can only have come from the store.
            returned = await club.clients["Rook"].join(rook.code)
            assert returned.game == rook.game
            await play(returned, solution()[10:])
            standings = await wren.finished()
            assert [racer.moves for racer in standings] == [len(solution())] * 2

            server.kill()
            server.start()
            client = club.clients["Wren"]
            assert (await client.race(wren.code)).standings == standings

            async def history():
                return (await client.player_page("Wren")).races

            assert [past.race for past in await eventually(history)] == [wren.code]
            assert client.token not in server.log


async def test_a_result_outlives_a_restart_of_redis_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("FREECELL_DATA_DIR", str(tmp_path / "unused"))
    with RedisServer() as redis, ServerProcess(data_dir=tmp_path / "unused", redis_url=redis.url) as server:
        async with Club(server.url) as club:
            [wren] = await club.race("Wren")
            await play(wren, solution())
            standings = await wren.finished()
            assert server.stop() == 0
            redis.restart()
            server.start()
            assert (await club.clients["Wren"].race(wren.code)).standings == standings
    assert not (tmp_path / "unused").exists()


async def test_sigterm_tells_clients_to_come_back(tmp_path):
    with ServerProcess(data_dir=tmp_path) as server:
        async with Raw(server.url) as raw:
            await raw.ask("hello")
            assert server.stop() == 0
            assert await raw.close_code() == 1012


async def test_an_unreachable_redis_is_a_clear_error_and_no_fall_back(tmp_path, monkeypatch):
    monkeypatch.setenv("REDIS_URL", f"redis://:hunter2@127.0.0.1:{free_port()}")
    monkeypatch.setenv("FREECELL_DATA_DIR", str(tmp_path / "data"))
    ran = await freecell_server("--port", 0)
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (1, "", 1)
    assert "Redis" in ran.err
    assert "hunter2" not in ran.err
    assert not (tmp_path / "data").exists()


async def test_a_port_or_a_folder_in_use_is_a_clear_error(tmp_path):
    with ServerProcess(data_dir=tmp_path / "one") as server:
        port = await freecell_server("--port", server.port, "--data-dir", tmp_path / "two")
        folder = await freecell_server("--port", 0, "--data-dir", tmp_path / "one")
    assert (port.status, folder.status) == (1, 1)
    assert "choose another with --port" in port.err
    assert str(tmp_path / "one") in folder.err


def read_config(arguments, environment):
    with patch.dict(os.environ, environment):
        return read_options(arguments)[0]


def test_the_server_listens_on_loopback_by_default():
    assert read_config([], {}).host == "127.0.0.1"


@pytest.mark.parametrize("option", fields(Config), ids=flag)
def test_every_option_is_a_flag_and_a_variable(option):
    text = SAMPLES.get(option.name, "20000")
    value = min(20_000, option.metadata["most"] or 20_000) if option.type is int else text
    wanted = Path(value) if option.type is Path else (value,) if option.default == () else value
    expected = Config(**{option.name: wanted})
    assert read_config([flag(option), str(value)], {variable(option): "overridden"}) == expected
    assert read_config([], {variable(option): str(value)}) == expected


def test_redis_may_be_named_beside_a_data_folder_that_only_a_variable_gives():
    url, folder = "redis://127.0.0.1", {"FREECELL_DATA_DIR": "data"}
    assert read_config([], folder | {"REDIS_URL": url}).redis_url == url
    assert read_config(["--redis-url", url], folder).redis_url == url


@pytest.mark.parametrize(
    ("options", "is_private"),
    [
        ({}, True),
        ({"host": "::1"}, True),
        ({"host": "0.0.0.0"}, False),
        ({"public_url": "https://a.example"}, False),
    ],
)
def test_a_server_knows_when_nobody_else_can_open_its_links(options, is_private):
    assert Addresses(Config(**options), 8765).is_private == is_private


def test_a_list_is_split_by_commas_in_a_flag_and_is_a_tuple_in_python():
    config = read_config(["--trusted-proxies", "::1, 10.0.0.0/8,", "--allow-origins", ""], {})
    assert (config.trusted_proxies, config.allow_origins) == (("::1", "10.0.0.0/8"), ())
    with pytest.raises(TypeError, match="allow_origins is a tuple"):
        Config(allow_origins="https://club.example")


@pytest.mark.parametrize(
    ("arguments", "environment", "named"),
    [
        (["--port", "70000"], {}, "--port"),
        ([], {"FREECELL_PORT": "http"}, "FREECELL_PORT"),
        ([], {"FREECELL_REDIS_URL": "redis://127.0.0.1"}, "name the variable REDIS_URL"),
        (["--redis-url", ""], {}, "--redis-url"),
        (["--data-dir", "--help"], {}, "--data-dir"),
        (["--public-url", "race.example"], {}, "--public-url"),
        (["--trusted-proxies", "::1,proxy"], {}, "--trusted-proxies"),
        (["--data-dir", "data"], {"REDIS_URL": "redis://127.0.0.1"}, "two stores"),
        (["--data-dir", "data", "--redis-url", "redis://127.0.0.1"], {}, "two stores"),
        (["ban", "Wr\udce9n"], {}, "UTF-8"),
        (["rename", "Wren", "Wr\udce9n"], {}, "UTF-8"),
        ([], {"FREECELL_REDIS_PREFIX": "\udce9"}, "UTF-8"),
    ],
)
def test_a_bad_option_is_one_line_that_names_it(arguments, environment, named, capsys):
    with pytest.raises(SystemExit, match="2"):
        read_config(arguments, environment)
    [line] = capsys.readouterr().err.splitlines()
    assert named in line
