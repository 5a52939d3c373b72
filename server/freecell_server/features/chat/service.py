"""A chat: a capped log beside that of its room or event, so that those hold nobody's words."""

from typing import NamedTuple

import msgspec

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.moderation import LineRef
from freecell_protocol.rooms import ChatLine
from freecell_protocol.text import plain
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import ERASED
from freecell_server.runtime.core import Runtime
from freecell_server.store import EMPTY, Append, Commit, Expire, Head, Rank, Store, Unrank

LINES_KEPT = 50
_HIDDEN_MS = 15 * 24 * 3600 * 1000
"""Longer than any chat is kept after its last line."""

_decode = msgspec.msgpack.Decoder(tuple[int, str, str]).decode


class Transcript(NamedTuple):
    lines: tuple[ChatLine, ...] = ()
    """Hidden ones too."""
    hidden: frozenset[tuple[int, int]] = frozenset()
    """The `n` and `at` of those that a moderator hid, or whose author is erased or banned."""
    head: Head = EMPTY
    banned: frozenset[str] = frozenset()
    """Among the authors."""

    @property
    def shown(self) -> list[ChatLine]:
        return [line for line in self.lines if (line.n, line.at) not in self.hidden]


def chat_key(kind: str, code: str) -> str:
    """It is also the chat's topic."""
    return f"chat:{code}" if kind == "room" else f"chat:{kind}:{code}"


def checked_line(text: str, longest: int) -> str:
    if len(text) > longest:
        raise Refusal(ErrorCode.LIMIT, f"a chat line has at most {longest} characters")
    if not (text := plain(text)):
        raise Refusal(ErrorCode.MALFORMED, "the chat line is empty")
    return text


async def say(runtime: Runtime, key: str, player: str, text: str, kept_ms: int) -> None:
    line = Append(key, msgspec.msgpack.encode((runtime.clock.wall(), player, text)), keep=LINES_KEPT)
    kept = [Expire(key, kept_ms), Expire(_hidden_key(key), _HIDDEN_MS)]
    await runtime.writer.commit(Commit([line, *kept], wakes=[key]))


def hide(commit: Commit, line: LineRef, *, hidden: bool) -> None:
    key, member = chat_key(line.kind, line.code), f"{line.n} {line.at}"
    index = _hidden_key(key)
    commit.writes += (
        [Rank(index, member, line.at), Expire(index, _HIDDEN_MS)] if hidden else [Unrank(index, member)]
    )
    commit.wakes.append(key)


async def read(store: Store, players: Players, key: str, earlier: Transcript | None = None) -> Transcript:
    """Only what follows `earlier` is read, unless the log has expired since or has lost its last line."""
    kept, _, head, banned = earlier or Transcript()
    entries = await store.read_log(key, max(1, head.position))
    if not entries or entries[0][:2] != head:
        kept, entries = (), await store.read_log(key) if head.position > 1 else entries
    if not entries:
        return Transcript()
    new = [(entry.position, *_decode(entry.data)) for entry in entries[bool(kept) :]]
    authors = await players.all_by_id(list(dict.fromkeys(player for _, _, player, _ in new)))
    names = {each.id: each.stored.name for each in authors}
    banned = frozenset({*(banned if kept else ()), *(each.id for each in authors if each.stored.ban)})
    said = (ChatLine(n=n, at=at, player=by, name=names.get(by, ""), text=text) for n, at, by, text in new)
    lines = (*kept, *said)[-LINES_KEPT:]
    marked = {
        each.member for each in await store.ranking(_hidden_key(key), descending=True, limit=LINES_KEPT)
    }
    hidden = (
        (each.n, each.at)
        for each in lines
        if f"{each.n} {each.at}" in marked or each.name == ERASED or each.player in banned
    )
    return Transcript(lines, frozenset(hidden), Head(entries[-1].position, entries[-1].token), banned)


def _hidden_key(key: str) -> str:
    return f"hidden-{key}"
