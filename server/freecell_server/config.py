"""Everything that an operator can set. Each field is a flag and an environment variable."""

import ipaddress
import os
import re
import zoneinfo
from collections.abc import Iterable
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import platformdirs

T = TypeVar("T")

_DATA_DIR = platformdirs.user_data_path("freecell-race")
_LARGEST = 2**63 - 1
_LONGEST_SECONDS = 2**31
_MAY_HAVE_FRACTIONS = ("host_grace_seconds", "quick_offer_seconds")
"""Released programs may rely on it. These two are only waited for, and never stored."""

CHOICES = {
    "log_level": ("debug", "info", "warning", "error"),
    "log_format": ("text", "json"),
    "daily_deal": ("on", "off"),
    "webhooks": ("on", "off"),
    "private_webhooks": ("on", "off"),
}


def _option(default: T, about: str, *, least: int = 1, most: int | None = None, env: str | None = None) -> T:
    return field(default=default, metadata={"about": about, "least": least, "most": most, "env": env})


@dataclass(frozen=True, kw_only=True)
class Config:
    """A value that its flag would not take raises TypeError or ValueError."""

    host: str = _option("127.0.0.1", "address to listen on; 0.0.0.0 lets other devices in")
    port: int = _option(8765, "port to listen on; 0 picks a free one", least=0, most=65535)
    redis_url: str | None = _option(
        None, "keep data in this Redis, not in the embedded store", env="REDIS_URL"
    )
    redis_prefix: str = _option("freecell:", "what every Redis key begins with")
    data_dir: Path = _option(_DATA_DIR, "folder of the embedded store")  # noqa: RUF009
    backup_dir: str | None = _option(None, "take scheduled backups into this folder; set it on one node only")
    backup_seconds: int = _option(86_400, "how long from one of those to the next", most=_LONGEST_SECONDS)
    backups_kept: int = _option(7, "how many of them to keep")
    public_url: str | None = _option(None, "the address that people open, when behind a proxy")
    allow_origins: tuple[str, ...] = _option((), "other sites whose pages may connect, split by commas")
    trusted_proxies: tuple[str, ...] = _option(
        (), "addresses or networks whose X-Forwarded-For is believed, split by commas"
    )
    log_format: str = _option("text", "text, or json for one object a line")
    log_level: str = _option("info", "debug, info, warning or error")
    daily_deal: str = _option("on", "on, or off for a server with no daily deal")
    time_zone: str = _option("UTC", "whose midnight begins a new daily deal, such as Europe/Berlin")
    webhooks: str = _option("on", "on, or off to send nothing to any webhook, as when trying out a backup")
    webhook_url: str | None = _option(None, "announce listed events to this address, which may be Discord's")
    webhook_secret: str | None = _option(
        None, "sign those with this, such as whsec_ and then base64; or one is made"
    )
    private_webhooks: str = _option("off", "on lets the owner's webhooks reach this machine and its network")

    max_message_bytes: int = _option(64 * 1024, "largest incoming message", least=1024)
    max_unsent_bytes: int = _option(
        1024 * 1024, "bytes that a reader may fall behind, besides one large message", least=16 * 1024
    )
    max_racers: int = _option(64, "racers in a room", most=1024)
    max_entrants: int = _option(256, "entrants in a tournament", least=2, most=4096)
    max_actions: int = _option(5000, "actions and hints by one player in one race")
    max_name_length: int = _option(32, "characters in a name", most=1000)
    max_chat_length: int = _option(500, "characters in a chat line")
    message_rate: int = _option(30, "actions a second on one connection, and likewise other messages")
    message_burst: int = _option(500, "how many of those may come at once")
    chat_rate: int = _option(30, "chat lines a minute on one connection, a third of them at once")
    address_connections: int = _option(2000, "open connections from one address")
    address_players: int = _option(2000, "new players an hour from one address")
    address_rooms: int = _option(1000, "new rooms, tournaments and trials an hour from one address")
    address_quick_races: int = _option(10_000, "waits for a quick race an hour from one address")
    address_attempts: int = _option(10_000, "tries at trials' deals an hour from one address")
    address_misses: int = _option(1000, "wrong codes an hour from one address, after which it can open none")
    address_solves: int = _option(5000, "searches for hints, bots and reviews an hour from one address")
    address_reads: int = _option(6000, "HTTP API requests a minute from one address")
    fastest_pace_ms: int = _option(
        150,
        "a win at fewer milliseconds a move than this counts for nothing; 0 allows any",
        least=0,
        most=60_000,
    )
    idle_room_seconds: int = _option(
        2 * 3600, "how long a room stays open with nothing happening", most=_LONGEST_SECONDS
    )
    host_grace_seconds: int = _option(
        60, "how long a host may be away before a racer takes over", most=_LONGEST_SECONDS
    )
    quick_offer_seconds: int = _option(
        5, "how long a quick race's wait lasts before a bot is offered", least=0, most=_LONGEST_SECONDS
    )
    solver_processes: int = _option(
        1, "processes that find hints and bots' moves; as many again take the hard positions", most=64
    )
    analysis_processes: int = _option(
        1, "processes that judge watched boards; 0 judges none", least=0, most=64
    )
    spectator_tick_ms: int = _option(50, "how long changes gather before spectators are sent them", most=1000)

    def __post_init__(self) -> None:
        for option in fields(self):
            try:
                object.__setattr__(self, option.name, checked(option, getattr(self, option.name)))
            except (TypeError, ValueError) as error:
                raise type(error)(f"{option.name} {error}") from None


def checked(option: Field[Any], value: object) -> object:
    """The value in the option's own type. Raises TypeError or ValueError, worded to follow its name."""
    if option.name in _MAY_HAVE_FRACTIONS and isinstance(value, float) and 0 < value < _LONGEST_SECONDS:
        return value
    if option.type is int:
        return _whole_number(value, option.metadata["least"], option.metadata["most"])
    if option.name == "backup_dir" and isinstance(value, os.PathLike):
        return os.fspath(value)
    if option.type is Path:
        if not isinstance(value, str | os.PathLike):
            raise TypeError("must be a path")
        return Path(value)
    if option.default == ():
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(f"is a tuple of strings, such as ({value!r},), not one value")
        return tuple(_text(option.name, each) for each in value)
    return None if value is None and option.default is None else _text(option.name, value)


def _whole_number(value: object, least: int, most: int | None) -> int:
    rule = f"must be a whole number from {least} " + (f"to {most}" if most else "up")
    if not isinstance(value, int | float):
        raise TypeError(rule)
    if not least <= value <= (most or _LARGEST) or value != int(value):
        raise ValueError(rule)
    return int(value)


def _text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise TypeError("must be text")
    if not is_utf8(text):
        raise ValueError("must be UTF-8")
    if name in CHOICES:
        if text.lower() not in CHOICES[name]:
            raise ValueError(f"must be one of {', '.join(CHOICES[name])}")
        return text.lower()
    if name == "public_url" and text and not _is_site(text):
        raise ValueError("must be like https://race.example.org, with no path")
    if name == "webhook_url" and not is_web_address(text):
        raise ValueError("must be an address that begins with https:// or http://")
    if name == "webhook_secret" and not re.fullmatch(
        r"(whsec_)?([A-Za-z0-9+/]{4}){6,}([A-Za-z0-9+/]{2,3}=*)?", text
    ):
        raise ValueError("must be whsec_ and then at least 24 characters of base64")
    if name == "time_zone":
        try:
            zoneinfo.ZoneInfo(text)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(
                "must be a zone's name, such as UTC, Europe/Berlin or America/New_York"
            ) from None
    if name == "trusted_proxies":
        try:
            ipaddress.ip_network(text, strict=False)
        except ValueError:
            raise ValueError("must be addresses or networks, such as 10.0.0.0/8,::1") from None
    return text


def is_utf8(text: str) -> bool:
    """Python gives each byte of an argument that it cannot decode as a surrogate."""
    return not any("\ud800" <= character <= "\udfff" for character in text)


def is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0 and text.isprintable()
    except ValueError:
        return False


def _is_site(text: str) -> bool:
    try:
        url = urlsplit(text)
    except ValueError:
        return False
    return url.scheme in ("http", "https") and text.rstrip("/") == f"{url.scheme}://{url.netloc}"
