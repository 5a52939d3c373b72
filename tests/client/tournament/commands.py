"""Running the tournament commands."""

import asyncio
import json

from typer.testing import CliRunner

from freecell_client.cli import app


async def run(*arguments, **options):
    arguments = ["tournament", *map(str, arguments)]
    return await asyncio.to_thread(CliRunner().invoke, app, arguments, catch_exceptions=False, **options)


async def objects(*arguments, **options):
    result = await run(*arguments, "--json", **options)
    assert (result.exit_code, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


async def one(*arguments, **options):
    [only] = await objects(*arguments, **options)
    return only


async def error(*arguments, **options):
    result = await run(*arguments, **options)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    [line] = result.stderr.splitlines()
    return line
