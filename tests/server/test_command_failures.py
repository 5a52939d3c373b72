"""What an operator is told when a command cannot be carried out."""

import asyncio
import os
import signal

import pytest

from freecell_protocol.errors import Refusal
from freecell_server import Config
from freecell_server.cli.commands import run_command
from freecell_server.cli.control import ask_running_server, taking_commands
from freecell_server.store import StoreError
from tests.support.commands import BIN, finish, freecell_server, start
from tests.support.racing import Club
from tests.support.server_process import ServerProcess


async def test_ctrl_c_says_that_the_command_may_be_unfinished(tmp_path):
    asked, ended = asyncio.Event(), asyncio.Event()

    async def run(_):
        asked.set()
        await ended.wait()
        return ""

    async with taking_commands(tmp_path, run):
        process = await start(BIN / "freecell-server", "rebuild", "--data-dir", tmp_path)
        await asked.wait()
        process.send_signal(signal.SIGINT)
        ran = await finish(process)
        ended.set()
    assert (ran.status, ran.out, "rebuild was interrupted" in ran.err) == (130, "", True)


async def test_an_error_of_the_system_is_not_blamed_on_the_port(tmp_path):
    ran = await freecell_server("rebuild", "--data-dir", tmp_path / ("long" * 100))
    assert (ran.status, "too long" in ran.err, "listen" in ran.err) == (1, True, False)


async def test_a_folder_of_other_files_is_not_made_a_store(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(StoreError, match="there is no store in"):
        await run_command(Config(data_dir=tmp_path), "ban", "Wren")
    assert os.listdir(tmp_path) == ["notes.txt"]


@pytest.mark.parametrize(
    ("error", "told"), [(StoreError("The disk is full."), "disk is full"), (ValueError(), "its log says why")]
)
async def test_a_running_server_says_why_a_command_failed(tmp_path, error, told):
    async def run(_):
        raise error

    async with taking_commands(tmp_path, run):
        with pytest.raises(Refusal, match=told):
            await ask_running_server(tmp_path, ["rebuild"])


@pytest.mark.usefixtures("fresh_processes")
async def test_paths_need_not_be_utf8_and_a_running_server_is_not_restored_onto(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8:strict")
    folder, file = tmp_path / "caf\udce9", tmp_path / "caf\udce9.backup"
    with ServerProcess(data_dir=folder) as server:
        async with Club(server.url) as club:
            await club.player("Wren")
        ran = await freecell_server("backup", file, "--data-dir", folder)
        assert (ran.status, ran.err, file.exists()) == (0, "", True)
        with pytest.raises(Refusal, match=r"nothing was restored\. Stop it"):
            await run_command(Config(data_dir=folder), "restore", str(file))
