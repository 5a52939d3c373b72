"""Checking what a caller names, where the server's own answer would only puzzle them."""

from urllib.parse import quote

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import room_code


def is_text(given: str) -> bool:
    """Python keeps bytes that it could not decode as lone surrogates, which cannot be encoded."""
    return not any("\ud800" <= character <= "\udfff" for character in given)


def checked_text(given: str) -> str:
    """For text that goes into a file or an address. `Wire.send` refuses the same in a message."""
    if not is_text(given):
        raise Refusal(ErrorCode.MALFORMED, "that holds text that cannot be sent")
    return given


def checked_code(typed: str) -> str:
    if (code := room_code(typed)) is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"{typed[:40]!r} is not a code: a code is like K7QX4M")
    return code


def checked_seat(seat: int) -> int:
    if seat < 0:
        raise Refusal(ErrorCode.NOT_FOUND, f"there is no seat {seat}: seats are numbered from 0")
    return seat


def player_path(name: str) -> str:
    if not name.strip():
        raise Refusal(ErrorCode.BAD_NAME, "a player's name cannot be empty")
    return f"/api/players/{quote(checked_text(name), safe='')}"
