"""A room's chat lines. Their numbers can begin again, so a line is known by its number and its time."""

from collections import deque
from collections.abc import Iterable

from freecell_protocol.rooms import ChatLine
from freecell_protocol.to_client import Chat


def unseen_lines(had: Iterable[ChatLine], heard: Iterable[ChatLine]) -> list[ChatLine]:
    seen = {(line.n, line.at) for line in had}
    return [line for line in heard if (line.n, line.at) not in seen]


def take_in(chat: deque[ChatLine], news: Chat) -> Chat:
    """Bring `chat` up to date. Gives what is news in it: a line that has only a new name is not."""
    unseen = unseen_lines(chat, news.lines)
    kept = [line for line in chat if (line.n, line.at) not in news.hidden]
    chat.clear()
    chat += sorted([*kept, *unseen_lines(kept, news.lines)], key=lambda line: (line.at, line.n))
    return Chat(unseen, news.hidden)
