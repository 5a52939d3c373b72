"""Results are kept for good, and are mostly the names of their fields, so they are stored compressed."""

import msgspec

from freecell_server.features.rooms.packed import FROZEN_SETTINGS
from freecell_server.store.deflate import deflate, inflate

_RACER = {
    "name": "",
    "bot": False,
    "strength": None,
    "ghost": None,
    "ready": True,
    "status": "finished",
    "cards_home": 52,
    "home_ms": 0,
    "moves": 0,
    "hints": 0,
    "time_ms": None,
    "place": 1,
    "too_fast": False,
    "merit": 0,
    "seat": 0,
    "player": "",
}
_RESULT = {
    "type": "result",
    "race": "",
    "deal": 1,
    "settings": FROZEN_SETTINGS,
    "ended_at": 1_800_000_000_000,
    "standings": [{"seat": 1, "player": ""}, _RACER],
    "unrated": None,
    "quick": False,
    "tournament": None,
    "edition": 2,
    "absent": [],
    "interrupted": False,
    "trial": None,
    "is_retry": False,
}
_SAMPLE = msgspec.msgpack.encode(["forfeited", "unfinished", {"result": _RESULT, "position": 0}])
"""Stored results are inflated with these bytes, so they may never change."""


def from_msgpack(data: bytes) -> bytes:
    return deflate(data, _SAMPLE)


def to_msgpack(data: bytes) -> bytes:
    """For what `from_msgpack` made, or for plain msgpack."""
    return inflate(data, _SAMPLE)
