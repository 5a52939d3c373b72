"""A room's chat lines. Their numbers can begin again, so a line is known by its number and its time."""

from collections.abc import Iterable

from freecell_protocol.rooms import ChatLine


def unseen_lines(had: Iterable[ChatLine], heard: Iterable[ChatLine]) -> list[ChatLine]:
    seen = {(line.n, line.at) for line in had}
    return [line for line in heard if (line.n, line.at) not in seen]
