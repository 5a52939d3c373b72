"""Where the server keeps everything: one interface, with Redis or an embedded SQLite file behind it."""

from pathlib import Path

from .interface import *  # noqa: F403
from .interface import RESTORING, Store, StoreError


async def open_store(
    *,
    redis_url: str | None,
    data_dir: Path,
    prefix: str = "freecell:",
    to_restore: bool = False,
    upgrade: bool = True,
) -> Store:
    """Open Redis, with `prefix` before every key, or without a URL the embedded store in `data_dir`.

    Raises StoreError if that store cannot be used. It never falls back on the other. A store that holds
    half of a restore can be opened only `to_restore`, and one that a server is using cannot be opened so.
    With `to_restore`, or without `upgrade`, its format stays as it is until the first commit.
    """
    store: Store
    # Imported here so that a server loads only the store that it uses.
    if redis_url is not None:
        from .redis import RedisStore

        store = await RedisStore.open(redis_url, prefix, alone=to_restore)
    else:
        from .sqlite import SqliteStore

        store = await SqliteStore.open(data_dir)
    try:
        if upgrade and not to_restore:
            await store.check()
        if not to_restore and await store.get([RESTORING]) != [None]:
            raise StoreError(
                f"The store, {store.description}, holds a restore that has not finished. "
                "Wait for it or, if it failed, run freecell-server restore again."
            )
        if upgrade and not to_restore:
            await store.upgrade()
    except BaseException:
        await store.close()
        raise
    return store
