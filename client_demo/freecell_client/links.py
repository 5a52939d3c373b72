"""What people paste: a code, a deal's number, or any of a server's links."""

import contextlib
import re
from dataclasses import dataclass, field
from typing import TypeAlias
from urllib.parse import parse_qsl, unquote, urlsplit

from freecell_protocol.engine import MAX_DEAL
from freecell_protocol.rooms import room_code

from .sdk.address import Address

# A name may hold slashes too, so a link has a scheme, or else what looks like a host and one of our paths.
_LINK = re.compile(
    r"(https?|wss?)://|(localhost|[^\s/]+[.:][^\s/]+)/([dprt]/|ghost/|(link|pair|join)\b)", re.IGNORECASE
)
_TYPED_CODE = re.compile(r"([A-Za-z0-9]{4}[- ]?){2,8}")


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
class TrialLink:
    code: str | None
    """None is today's daily deal."""
    url: str | None = None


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


Destination: TypeAlias = RoomLink | TournamentLink | TrialLink | ChallengeLink


def read_link(typed: str) -> Destination | PrivateLink:
    """Raises ValueError, whose message never repeats what may be a token."""
    text = typed.strip()
    if text.lower() == "daily":
        return TrialLink(None)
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
            case ["trials", written, *_] if code := room_code(written):
                return TrialLink(code, url)
            case ["daily"]:
                return TrialLink(None, url)
            case ["ghost", written, seat] if (code := room_code(written)) and re.fullmatch(
                "[0-9]{1,9}", seat
            ):
                return ChallengeLink(code, int(seat), url)
            case ["link"] if "token" in secrets:
                return PrivateLink(url, secrets["token"])
    raise ValueError("that is not a room's code or link: a code is like K7QX4M")


def is_link(typed: str) -> bool:
    return _LINK.match(typed.strip()) is not None


def read_pairing(typed: str) -> tuple[str, str | None]:
    """A pairing or recovery code or its link, as the code and the link's server. Raises ValueError."""
    return _secret_code(typed, "pair", "code", "a pairing or recovery code or link")


def read_invitation(typed: str) -> tuple[str, str | None]:
    """An invitation's code or link, as the code and the link's server. Raises ValueError."""
    return _secret_code(typed, "join", "invitation", "an invitation's code or link")


def _secret_code(typed: str, page: str, key: str, what: str) -> tuple[str, str | None]:
    text = typed.strip()
    if _TYPED_CODE.fullmatch(text):
        return text, None
    with contextlib.suppress(ValueError):
        parts = urlsplit(text if "://" in text else f"//{text}")
        code = dict(parse_qsl(parts.fragment)).get(key, "")
        if parts.path.strip("/") == page and _TYPED_CODE.fullmatch(code):
            return code, str(Address.parse(text))
    raise ValueError(f"that is not {what}: a code begins like K7QX-4MBD, and a link has /{page}#{key}=")


def deal_number(typed: str) -> int:
    """Raises ValueError."""
    digits = typed.removeprefix("#").replace(",", "")
    if not (digits.isdecimal() and len(digits) < 20 and 1 <= int(digits) <= MAX_DEAL):
        raise ValueError(f"a deal is a number from 1 to {MAX_DEAL}")
    return int(digits)


def read_deal(typed: str) -> tuple[int, str | None]:
    """A deal's number or link, as the number and the link's server. Raises ValueError."""
    written, url = _page(typed, "d", "that is not a deal's link: one ends like /d/617")
    return deal_number(written), url


def read_player(typed: str) -> tuple[str, str | None]:
    """A player's name or link, as the name and the link's server. Raises ValueError."""
    return _page(typed, "p", "that is not a player's link: one ends like /p/Wren")


def _page(typed: str, folder: str, complaint: str) -> tuple[str, str | None]:
    text = typed.strip()
    if not _LINK.match(text):
        return text, None
    with contextlib.suppress(ValueError):
        match urlsplit(text if "://" in text else f"//{text}").path.strip("/").split("/"):
            case [first, last] if first == folder:
                return unquote(last), str(Address.parse(text))
    raise ValueError(complaint)
