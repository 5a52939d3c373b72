"""A room's chat: a capped log beside the race's, so that the race holds nobody's words."""

from typing import NamedTuple

import msgspec

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import ChatLine
from freecell_protocol.text import plain
from freecell_server.features.players.service import ERASED, Players
from freecell_server.runtime.core import Runtime
from freecell_server.store import EMPTY, Commit, Expire, Head, Store
from freecell_server.store.interface import Append, Entry

LINES_KEPT = 50
_KEPT_MS = 24 * 3600 * 1000

_decode = msgspec.msgpack.Decoder(tuple[int, str, str]).decode


class News(NamedTuple):
    lines: list[ChatLine]
    head: Head
    """Where to read on from."""
    is_whole: bool
    """Whether these are all the lines that the log has, and not only the new ones."""


def topic(code: str) -> str:
    return f"chat:{code}"


async def say(runtime: Runtime, code: str, player: str, text: str, longest: int) -> None:
    if len(text) > longest:
        raise Refusal(ErrorCode.LIMIT, f"a chat line has at most {longest} characters")
    if not (text := plain(text)):
        raise Refusal(ErrorCode.MALFORMED, "the chat line is empty")
    key = topic(code)
    line = Append(key, msgspec.msgpack.encode((runtime.clock.wall(), player, text)), keep=LINES_KEPT)
    await runtime.writer.commit(Commit([line, Expire(key, _KEPT_MS)], wakes=[key]))


async def read(store: Store, players: Players, code: str, after: Head) -> News:
    """The lines that follow `after`, or all of them if the log has expired or lost that line since."""
    entries = await store.read_log(topic(code), max(1, after.position))
    if entries and entries[0][:2] == after:
        return News(await _lines(players, entries[1:]), _head(entries), is_whole=False)
    if after.position > 1:
        entries = await store.read_log(topic(code))
    return News(await _lines(players, entries), _head(entries), is_whole=True)


def _head(entries: list[Entry]) -> Head:
    return Head(entries[-1].position, entries[-1].token) if entries else EMPTY


async def _lines(players: Players, entries: list[Entry]) -> list[ChatLine]:
    lines = [(entry.position, *_decode(entry.data)) for entry in entries]
    names = await players.names({player for _, _, player, _ in lines})
    return [
        ChatLine(n=n, at=at, player=by, name=names.get(by, ""), text=text)
        for n, at, by, text in lines
        if names.get(by) != ERASED
    ]
