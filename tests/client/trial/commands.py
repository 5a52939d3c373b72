"""Running the trial commands."""

import json

from tests.client.terminal.test_commands import only_line
from tests.client.terminal.test_commands import run as run_any


async def run(*arguments):
    return await run_any("trial", *map(str, arguments))


async def objects(*arguments):
    result = await run(*arguments, "--json")
    assert (result.exit_code, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


async def one(*arguments):
    [only] = await objects(*arguments)
    return only


async def error(*arguments):
    return only_line(await run(*arguments))
