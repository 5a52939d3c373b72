"""How an operator's command reaches a running server whose embedded store no second process can open.

The server listens on a loopback port of its own, and leaves the port and a key in its data folder, where only
its user can read them.
"""

import asyncio
import contextlib
import hmac
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from pathlib import Path

import msgspec

from freecell_protocol.errors import ErrorCode, Refusal

from .runtime.failures import refusal_for
from .services.players import new_secret
from .store import StoreError

_FILE = "control"
_GREETING_SECONDS = 2


class _Call(msgspec.Struct):
    key: str
    words: list[bytes]


class _Answer(msgspec.Struct):
    done: bool
    text: bytes


def _pack(text: str) -> bytes:
    """A path that is not UTF-8 holds surrogates, which JSON cannot carry."""
    return text.encode(errors="surrogatepass")


def _unpack(data: bytes) -> str:
    return data.decode(errors="surrogatepass")


@contextlib.asynccontextmanager
async def taking_commands(
    folder: Path, run: Callable[[Sequence[str]], Awaitable[str]]
) -> AsyncIterator[None]:
    key = new_secret()

    async def carry_out(words: Sequence[str]) -> _Answer:
        try:
            return _Answer(True, _pack(await run(words)))
        except StoreError as error:  # Unlike a player, an operator is told what is wrong with the store.
            return _Answer(False, _pack(str(error)))
        except Exception as error:
            return _Answer(False, _pack(str(refusal_for(error, "a command failed"))))

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
            async with asyncio.timeout(_GREETING_SECONDS):
                call = msgspec.json.decode(await reader.readline(), type=_Call)
            if hmac.compare_digest(call.key.encode(), key.encode()):
                writer.write(b"\n")
                writer.write(msgspec.json.encode(await carry_out([*map(_unpack, call.words)])))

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


def _for_owner(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


async def ask_running_server(folder: Path, words: Sequence[str]) -> str | None:
    """What the server on this folder says, or None if none is running. Raises Refusal."""
    try:
        port, key = (folder / _FILE).read_text().split()
        reader, writer = await asyncio.open_connection("127.0.0.1", int(port))
    except (OSError, ValueError):
        return None
    with contextlib.closing(writer):
        writer.write(msgspec.json.encode(_Call(key, [*map(_pack, words)])) + b"\n")
        try:
            # A server that was killed leaves its file behind, and something else may have the port by now.
            async with asyncio.timeout(_GREETING_SECONDS):
                if await reader.readline() != b"\n":
                    return None
        except OSError:
            return None
        try:
            reply = msgspec.json.decode(await reader.read(), type=_Answer)
        except (OSError, msgspec.DecodeError):
            raise Refusal(ErrorCode.UNAVAILABLE, "the server gave no answer; see its log") from None
    if not reply.done:
        raise Refusal(ErrorCode.NOT_ALLOWED, _unpack(reply.text))
    return _unpack(reply.text)
