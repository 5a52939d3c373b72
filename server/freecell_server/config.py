"""Everything that an operator can set. Each field is a flag and an environment variable."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TypeVar

import platformdirs

T = TypeVar("T")

_DATA_DIR = platformdirs.user_data_path("freecell-race")


def _option(default: T, about: str, *, least: int = 1, most: int | None = None, env: str | None = None) -> T:
    return field(default=default, metadata={"about": about, "least": least, "most": most, "env": env})


@dataclass(frozen=True, kw_only=True)
class Config:
    host: str = _option("127.0.0.1", "address to listen on; 0.0.0.0 lets other devices in")
    port: int = _option(8765, "port to listen on; 0 picks a free one", least=0, most=65535)
    redis_url: str | None = _option(
        None, "keep data in this Redis, not in the embedded store", env="REDIS_URL"
    )
    redis_prefix: str = _option("freecell:", "what every Redis key begins with")
    data_dir: Path = _option(_DATA_DIR, "folder of the embedded store")  # noqa: RUF009
    public_url: str | None = _option(None, "the address that people open, when behind a proxy")
    allow_origins: tuple[str, ...] = _option((), "other sites whose pages may connect, split by commas")
    trusted_proxies: tuple[str, ...] = _option(
        (), "addresses or networks whose X-Forwarded-For is believed, split by commas"
    )
    log_format: str = _option("text", "text, or json for one object a line")
    log_level: str = _option("info", "debug, info, warning or error")

    max_message_bytes: int = _option(64 * 1024, "largest incoming message", least=1024)
    max_unsent_bytes: int = _option(1024 * 1024, "unsent bytes at which a reader is cut off", least=16 * 1024)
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
    address_rooms: int = _option(1000, "new rooms and tournaments an hour from one address")
    address_quick_races: int = _option(10_000, "waits for a quick race an hour from one address")
    address_misses: int = _option(1000, "wrong codes an hour from one address, after which it can open none")
    address_solves: int = _option(5000, "searches for hints, bots and reviews an hour from one address")
    address_reads: int = _option(6000, "HTTP API requests a minute from one address")
    idle_room_seconds: int = _option(2 * 3600, "how long a room stays open with nothing happening")
    host_grace_seconds: int = _option(60, "how long a host may be away before a racer takes over")
    quick_offer_seconds: int = _option(
        5, "how long a quick race's wait lasts before a bot is offered", least=0
    )
    solver_processes: int = _option(1, "processes that find hints and bots' moves", most=64)
    analysis_processes: int = _option(
        1, "processes that judge watched boards; 0 judges none", least=0, most=64
    )
    spectator_tick_ms: int = _option(50, "how long changes gather before spectators are sent them", most=1000)

    def __post_init__(self) -> None:
        for option in fields(self):
            if option.default == () and isinstance(text := getattr(self, option.name), str):
                raise TypeError(f"{option.name} is a tuple of strings, such as ({text!r},), not one string")
