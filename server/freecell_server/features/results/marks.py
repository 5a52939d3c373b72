"""A guard for a job that writes only records, so that it is done again if the store loses any of them.

A job's guard is where some logs end. So each of its commits also adds a mark to a short-lived log.
"""

from collections.abc import Awaitable, Callable

from freecell_server.runtime.due import Guard
from freecell_server.store import EMPTY, Append, Commit, Expire, Head, Store

_KEPT_MS = 3_600_000


def mark(commit: Commit, log: str) -> None:
    commit.writes += [Append(log, b"mark", keep=1), Expire(log, _KEPT_MS)]


async def until_unmarked(store: Store, log: str, work: Callable[[], Awaitable[bool]]) -> Guard:
    """Repeat `work` until it finds nothing to write, and no mark has come or gone meanwhile.

    `work` marks what it writes, and gives whether it wrote.
    """
    while True:
        before = await _head(store, log)
        if not await work() and before == await _head(store, log):
            return {log: before}


async def _head(store: Store, log: str) -> Head:
    entries = await store.read_log(log)
    return Head(entries[-1].position, entries[-1].token) if entries else EMPTY
