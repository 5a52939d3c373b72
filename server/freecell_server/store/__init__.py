"""Where the server keeps everything: one interface, with Redis or an embedded SQLite file behind it."""

from pathlib import Path

from freecell_server.store.interface import (
    EMPTY,
    FORMAT,
    PAGE,
    Append,
    Commit,
    Conflict,
    Delete,
    Due,
    Entry,
    Expire,
    Head,
    Item,
    Job,
    Put,
    Rank,
    Ranked,
    Record,
    Schedule,
    Store,
    StoreError,
    Trim,
    Unrank,
    Write,
)

__all__ = [
    "EMPTY",
    "FORMAT",
    "PAGE",
    "Append",
    "Commit",
    "Conflict",
    "Delete",
    "Due",
    "Entry",
    "Expire",
    "Head",
    "Item",
    "Job",
    "Put",
    "Rank",
    "Ranked",
    "Record",
    "Schedule",
    "Store",
    "StoreError",
    "Trim",
    "Unrank",
    "Write",
    "open_store",
]


async def open_store(*, redis_url: str | None, data_dir: Path, prefix: str = "freecell:") -> Store:
    """Open Redis, with `prefix` before every key, or without a URL the embedded store in `data_dir`.

    Raises StoreError if that store cannot be used. It never falls back on the other.
    """
    # Imported here so that a server loads only the store that it uses.
    if redis_url is not None:
        from freecell_server.store.redis import RedisStore

        return await RedisStore.open(redis_url, prefix)

    from freecell_server.store.sqlite import SqliteStore

    return await SqliteStore.open(data_dir)
