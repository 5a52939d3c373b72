"""Running the real commands without holding up the test's event loop."""

import asyncio
import json
import os
import signal
import sys
import tempfile
from asyncio.subprocess import PIPE
from dataclasses import dataclass
from pathlib import Path

from tests.support import forking

BIN = Path(sys.executable).parent
_PATIENCE_S = 90


@dataclass
class Ran:
    status: int
    out: str
    err: str

    def __post_init__(self) -> None:
        assert "Traceback" not in self.err, self.err

    @property
    def objects(self) -> list:
        return [json.loads(line) for line in self.out.splitlines()]


async def start(*command) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(*map(str, command), stdout=PIPE, stderr=PIPE)


async def finish(process: asyncio.subprocess.Process) -> Ran:
    try:
        out, err = await asyncio.wait_for(process.communicate(), _PATIENCE_S)
    finally:
        if process.returncode is None:
            process.kill()
    return Ran(process.returncode, out.decode(), err.decode())


async def freecell_race(*arguments) -> Ran:
    return await finish(await start(BIN / "freecell-race", *arguments))


async def freecell_server(*arguments) -> Ran:
    if forking.is_on:
        return await asyncio.to_thread(_forked, list(map(str, arguments)))
    return await finish(await start(BIN / "freecell-server", *arguments))


def _forked(arguments: list[str]) -> Ran:
    """Its output must fit a pipe."""
    with tempfile.TemporaryFile("a+") as log:
        process = forking.Fork(arguments, os.environ, log)
        with process.stdout:
            try:
                status = process.wait(_PATIENCE_S)
            finally:
                process.send_signal(signal.SIGKILL)
            log.seek(0)
            return Ran(status, process.stdout.read(), log.read())
