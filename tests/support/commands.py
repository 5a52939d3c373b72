"""Running the real commands without holding up the test's event loop."""

import asyncio
import json
import sys
from asyncio.subprocess import PIPE
from dataclasses import dataclass
from pathlib import Path

BIN = Path(sys.executable).parent


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def objects(self) -> list:
        return [json.loads(line) for line in self.out.splitlines()]


async def start(*command) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(*map(str, command), stdout=PIPE, stderr=PIPE)


async def finish(process: asyncio.subprocess.Process) -> Ran:
    try:
        out, err = await asyncio.wait_for(process.communicate(), 90)
    finally:
        if process.returncode is None:
            process.kill()
    assert b"Traceback" not in err, err.decode()
    return Ran(process.returncode, out.decode(), err.decode())


async def freecell_race(*arguments) -> Ran:
    return await finish(await start(BIN / "freecell-race", *arguments))


async def freecell_server(*arguments) -> Ran:
    return await finish(await start(BIN / "freecell-server", *arguments))
