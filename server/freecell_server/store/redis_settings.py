"""Finding the settings under which a Redis loses data."""

from contextlib import suppress

from .interface import StoreError
from .redis_pool import Pool


async def settings_warnings(pool: Pool, description: str) -> list[str]:
    """Reads INFO, because hosted services forbid CONFIG."""
    try:
        lines = (await pool.call("INFO")).decode(errors="replace").splitlines()
    except StoreError:
        await pool.call("TIME")  # Raises if Redis is away, and not just unwilling.
        lines = []
    info = dict(line.split(":", 1) for line in lines if ":" in line)
    found = []
    if "aof_enabled" not in info:
        found.append("does not show its settings. Check for appendonly yes and maxmemory-policy noeviction.")
    if info.get("aof_enabled") == "0":
        found.append(f"{await _without_append_only_file(pool)}. Set appendonly yes.")
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        found.append(
            f"evicts keys when it is full ({policy}), which deletes live data. "
            "Set maxmemory-policy noeviction."
        )
    return [f"{description} {problem}" for problem in found]


async def _without_append_only_file(pool: Pool) -> str:
    with suppress(StoreError):
        match await pool.call("CONFIG", "GET", "save"):
            case [_, b""]:
                return "keeps nothing on disk, so its restart loses every player, race and result"
            case [_, _]:
                return "keeps only snapshots, so its crash loses all that came after the last one"
    return "has no append-only file, so its crash loses all that came after its last snapshot, if it has one"
