"""A room's chat: a capped log beside the race's, so that the race holds nobody's words."""

import msgspec

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import ChatLine
from freecell_protocol.text import plain

from ..runtime.hosted import Host
from ..store import Append, Commit, Expire
from .players import ERASED

LINES_KEPT = 50
_KEPT_MS = 24 * 3600 * 1000

_decode = msgspec.msgpack.Decoder(tuple[int, str, str]).decode


def topic(code: str) -> str:
    return f"chat:{code}"


async def say(host: Host, code: str, player: str, text: str, longest: int) -> None:
    if len(text) > longest:
        raise Refusal(ErrorCode.LIMIT, f"a chat line has at most {longest} characters")
    if not (text := plain(text)):
        raise Refusal(ErrorCode.MALFORMED, "the chat line is empty")
    key = topic(code)
    line = Append(key, msgspec.msgpack.encode((host.clock.now(), player, text)), keep=LINES_KEPT)
    await host.writer.commit(Commit([line, Expire(key, _KEPT_MS)], wakes=[key]))


async def read(host: Host, code: str, after: int) -> list[ChatLine]:
    """The lines whose number is greater than `after`."""
    entries = await host.store.read_log(topic(code), after + 1)
    lines = [(entry.position, *_decode(entry.data)) for entry in entries]
    names = await host.names({player for _, _, player, _ in lines})
    return [
        ChatLine(n=n, at=at, player=by, name=names.get(by, ""), text=text)
        for n, at, by, text in lines
        if names.get(by) != ERASED
    ]
