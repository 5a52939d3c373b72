"""Redis's raw replies as the store's types."""

from typing import Any

from .interface import Entry, Ranked


def entries(rows: list[Any]) -> list[Entry]:
    """From a stream's rows, which look like [b"7-0", [b"token", token, b"data", data]]."""
    return [Entry(int(position[:-2]), fields[1], fields[3]) for position, fields in rows]


def members(reply: list[bytes]) -> list[Ranked]:
    pairs = zip(reply[::2], reply[1::2], strict=True)
    return [Ranked(member.decode(), float(score)) for member, score in pairs]
