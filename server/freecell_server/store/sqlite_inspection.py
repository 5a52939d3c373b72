"""Looking for damage in a large file that is in use, by reading each table and index a little at a time."""

import sqlite3
import time
from collections.abc import Iterator

_TREES = (
    ("keys", "id", "name"),
    ("entries", "key, position", "data"),
    ("records", "key", "value"),
    ("members NOT INDEXED", "key, member", "score"),
    ("members INDEXED BY members_by_score", "key, score, member", "score"),
    ("(SELECT name, kind FROM keys WHERE name IS NOT NULL)", "name, kind", "kind"),
    ("(SELECT expires_at, id FROM keys WHERE expires_at IS NOT NULL)", "expires_at, id", "id"),
    ("due", "job", "at"),
    ("due INDEXED BY due_by_time", "at, job", "job"),
    ("receipts", "writer", "conflicts"),
)
"""What to read, in which order, and the column whose end may lie in further pages."""
_STEP_SECONDS = 0.002


def inspect(connection: sqlite3.Connection) -> Iterator[bool]:
    """Yields after each step. Raises sqlite3.DatabaseError at the first page that makes no sense."""
    for tree, order, last_column in _TREES:
        after: tuple[object, ...] | None = ()
        rows = 16
        while after is not None:
            began = time.perf_counter()
            rest = f"FROM {tree} " + f"WHERE ({order}) > ({', '.join('?' * len(after))}) " * bool(after)
            rest += f"ORDER BY {order} LIMIT"
            ends = f"SELECT max(substr(content, -1)) FROM (SELECT {last_column} AS content {rest} {rows})"
            connection.execute(ends, after).fetchall()
            found = connection.execute(f"SELECT {order} {rest} 1 OFFSET {rows - 1}", after).fetchall()
            after = found[0] if found else None
            rows = rows * 2 if time.perf_counter() - began < _STEP_SECONDS else max(1, rows // 2)
            yield True
