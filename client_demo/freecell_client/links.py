"""What people paste: a code, a room's or a tournament's link, a challenge, or a player's private link."""

import re
from dataclasses import dataclass, field
from typing import TypeAlias
from urllib.parse import parse_qsl, urlsplit

from freecell_protocol.rooms import room_code

from .sdk.address import Address


@dataclass(frozen=True)
class RoomLink:
    code: str
    url: str | None = None
    """The server, unless only a code was given."""
    caster_key: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class TournamentLink:
    code: str
    url: str | None = None
    key: str | None = field(default=None, repr=False)
    """From a claim link."""
    caster_key: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class ChallengeLink:
    """A run to race as a ghost."""

    code: str
    seat: int
    url: str


@dataclass(frozen=True)
class PrivateLink:
    url: str
    token: str = field(repr=False)


Destination: TypeAlias = RoomLink | TournamentLink | ChallengeLink


def read_link(typed: str) -> Destination | PrivateLink:
    """Raises ValueError, whose message never repeats what may be a token."""
    text = typed.strip()
    if code := room_code(text):
        return RoomLink(code)
    try:
        url = str(Address.parse(text))
        parts = urlsplit(text if "://" in text else f"//{text}")
    except ValueError:
        pass
    else:
        secrets = dict(parse_qsl(parts.fragment))
        match parts.path.strip("/").split("/"):
            case ["r", written, *_] if code := room_code(written):
                return RoomLink(code, url, secrets.get("caster"))
            case ["t", written, *_] if code := room_code(written):
                return TournamentLink(code, url, secrets.get("claim"), secrets.get("caster"))
            case ["ghost", written, seat] if (code := room_code(written)) and re.fullmatch(
                "[0-9]{1,9}", seat
            ):
                return ChallengeLink(code, int(seat), url)
            case ["link"] if "token" in secrets:
                return PrivateLink(url, secrets["token"])
    raise ValueError("that is not a room's code or link: a code is like K7QX4M")
