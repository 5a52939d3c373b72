"""How an operator's command reaches a running server whose embedded store no second process can open.

The server listens on a loopback port of its own, and leaves the port and a key in its data folder, where only
its user can read them.
"""

import asyncio
import contextlib
import hmac
import json
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.codes import new_secret
from freecell_server.runtime.failures import refusal_for
from freecell_server.store import StoreError

_FILE = "control"
_GREETING_SECONDS = 2
_for_owner = partial(os.open, mode=0o600)


@contextlib.asynccontextmanager
async def taking_commands(
    folder: Path, run: Callable[[Sequence[str]], Awaitable[str]]
) -> AsyncIterator[None]:
    key = new_secret()

    async def carry_out(words: Sequence[str]) -> tuple[bool, str]:
        try:
            return True, await run(words)
        except StoreError as error:  # Unlike a player, an operator is told what is wrong with the store.
            return False, str(error)
        except Exception as error:
            return False, str(refusal_for(error, "a command failed"))

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, ValueError, TypeError):
            async with asyncio.timeout(_GREETING_SECONDS):
                given, *words = json.loads(await reader.readline())
            if hmac.compare_digest(given, key):
                writer.write(b"\n")
                writer.write(json.dumps(await carry_out(words)).encode())

    server, path = await asyncio.start_server(answer, "127.0.0.1", 0), folder / _FILE
    try:
        # On a full disk the server must still start, to say so; commands then wait until it is stopped.
        with contextlib.suppress(OSError), open(path, "w", opener=_for_owner) as file:  # noqa: ASYNC230
            file.write(f"{server.sockets[0].getsockname()[1]} {key}\n")
        yield
    finally:
        server.close()
        with contextlib.suppress(OSError):
            path.unlink()


async def ask_running_server(folder: Path, words: Sequence[str]) -> str | None:
    """What the server on this folder says, or None if none is running. Raises Refusal."""
    try:
        port, key = (folder / _FILE).read_text().split()
        reader, writer = await asyncio.open_connection("127.0.0.1", int(port))
    except (OSError, ValueError):
        return None
    with contextlib.closing(writer):
        writer.write(json.dumps([key, *words]).encode() + b"\n")
        try:
            # A server that was killed leaves its file behind, and something else may have the port by now.
            async with asyncio.timeout(_GREETING_SECONDS):
                if await reader.readline() != b"\n":
                    return None
        except OSError:
            return None
        try:
            is_done, text = json.loads(await reader.read())
        except (OSError, ValueError):
            raise Refusal(ErrorCode.UNAVAILABLE, "the server gave no answer; see its log") from None
    if not is_done:
        raise Refusal(ErrorCode.NOT_ALLOWED, str(text))
    return str(text)
