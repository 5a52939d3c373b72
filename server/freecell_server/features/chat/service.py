"""A room's chat: a capped log beside the race's, so that the race holds nobody's words."""

import msgspec

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import ChatLine
from freecell_protocol.text import plain
from freecell_server.features.players.service import ERASED, Players
from freecell_server.runtime.core import Runtime
from freecell_server.store import EMPTY, Append, Commit, Entry, Expire, Head, Store

LINES_KEPT = 50
_KEPT_MS = 24 * 3600 * 1000

_decode = msgspec.msgpack.Decoder(tuple[int, str, str]).decode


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


async def read(store: Store, players: Players, code: str, after: Head) -> tuple[list[ChatLine], Head, bool]:
    """The lines that follow `after`, where to read on from, and whether those are all the lines.

    They are if the log has expired since, or has lost that line.
    """
    entries = await store.read_log(topic(code), max(1, after.position))
    is_whole = not entries or entries[0][:2] != after
    if is_whole and after.position > 1:
        entries = await store.read_log(topic(code))
    head = Head(entries[-1].position, entries[-1].token) if entries else EMPTY
    return await _lines(players, entries if is_whole else entries[1:]), head, is_whole


async def _lines(players: Players, entries: list[Entry]) -> list[ChatLine]:
    lines = [(entry.position, *_decode(entry.data)) for entry in entries]
    names = await players.names({player for _, _, player, _ in lines})
    return [
        ChatLine(n=n, at=at, player=by, name=names.get(by, ""), text=text)
        for n, at, by, text in lines
        if names.get(by) != ERASED
    ]
