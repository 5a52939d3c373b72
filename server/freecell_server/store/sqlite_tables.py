"""The store's operations as SQL. Everything here blocks, and runs on the embedded store's one thread.

Each statement hands the interpreter back to the event loop and then has to wait for it. So a batch of
appends takes a fixed number of statements: heads are remembered, and entries are inserted together.
"""

import math
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeAlias

import msgspec

from . import interface as op
from .contract import RECEIPT_MS, stale_batch
from .interface import EMPTY, FORMAT, PAGE, Commit, Conflict, Due, Entry, Item, Job, Ranked, Record
from .sqlite_inspection import inspect
from .sqlite_rankings import Rankings

_Kind: TypeAlias = Literal["log", "record", "ranking"]
_Conflicts: TypeAlias = dict[int, dict[str, int]]
"""By place in the batch: the logs that ended elsewhere, and the positions that were expected."""

ERA = 0
"""The file loses writes only when its machine stops, and then so does the server."""
SWEEP_ROWS = 500
_REMEMBERED_LOGS = 20_000
_ROWS_PER_INSERT = 128
_ROWS: dict[_Kind, tuple[str, str]] = {
    "log": ("entries", "position"),
    "record": ("records", "key"),
    "ranking": ("members", "member"),
}
"""The table that holds each kind of key's rows, and the column that tells them apart."""
_LIVE = "name = ? AND kind = ? AND (expires_at IS NULL OR expires_at > ?)"


@dataclass(slots=True)
class _Log:
    id: int
    expires_at: int | None
    position: int
    token: bytes


def clock() -> int:
    return time.time_ns() // 1_000_000


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._execute = connection.execute
        self.format: int = self._execute("PRAGMA user_version").fetchone()[0]
        self._rankings = Rankings(connection)
        self._logs: dict[str, _Log] = {}
        self._now = clock()
        """One instant for a whole operation, so that no key expires in the middle of it."""
        self._appended: list[int | bytes] = []
        self._dropped: list[tuple[int, int]] = []

    def upgrade(self) -> None:
        if self.format < FORMAT:
            with self._transaction():
                self._execute("REPLACE INTO due VALUES (?, 0)", (op.UPGRADED_JOB,))
                self._execute(f"PRAGMA user_version = {FORMAT}")
            self.format = FORMAT

    def commit(self, writer: str, number: int, commits: Sequence[Commit]) -> list[Conflict | None]:
        self.upgrade()
        with self._transaction():
            query = "SELECT number, conflicts FROM receipts WHERE writer = ?"
            receipt = self._execute(query, (writer,)).fetchone()
            if receipt is None or number > receipt[0]:
                conflicts = self._apply(commits)
                row = (writer, number, msgspec.msgpack.encode(conflicts), self._now + RECEIPT_MS)
                self._execute("REPLACE INTO receipts VALUES (?, ?, ?, ?)", row)
            elif number == receipt[0]:
                conflicts = msgspec.msgpack.decode(receipt[1], type=_Conflicts)
            else:
                raise stale_batch(writer, number, receipt[0])
        outcomes: list[Conflict | None] = [None] * len(commits)
        for index, logs in conflicts.items():
            outcomes[index] = Conflict({key: self.read_log(key, start, PAGE) for key, start in logs.items()})
        return outcomes

    def read_log(self, key: str, start: int, limit: int) -> list[Entry]:
        self._now = clock()
        log = self._log(key)
        return self._entries(log.id, start, limit) if log and start <= log.position else []

    def get(self, keys: Sequence[str]) -> list[Record | None]:
        self._now = clock()
        return [self._record(key) for key in keys]

    def inspection(self) -> Iterator[bool]:
        return inspect(self._connection)

    def record_keys(self, prefix: str, after: str) -> list[str]:
        query = """SELECT name FROM keys WHERE name >= ? AND name > ? AND name < ? AND kind = 'record'
            AND (expires_at IS NULL OR expires_at > ?) ORDER BY name LIMIT ?"""
        return [
            name for [name] in self._execute(query, (prefix, after, f"{prefix}\U0010ffff", clock(), PAGE))
        ]

    def ranking(
        self, key: str, low: float, high: float, descending: bool, offset: int, limit: int
    ) -> list[Ranked]:
        if (found := self._ranking(key)) is None:
            return []
        if (low, high) == (-math.inf, math.inf):
            return self._rankings.page(*found, descending, max(0, offset), limit)
        return self._rankings.between(found[0], low, high, descending, offset, limit)

    def count(self, key: str, below: float | None) -> int:
        if (found := self._ranking(key)) is None:
            return 0
        return found[1] if below is None else self._rankings.count_below(*found, float(below))

    def _ranking(self, key: str) -> tuple[int, int] | None:
        """Its id and its size."""
        query = f"SELECT id, members FROM keys WHERE {_LIVE}"
        found: tuple[int, int] | None = self._execute(query, (key, "ranking", clock())).fetchone()
        return found

    def claim_due(self, now: int, hold_ms: int, limit: int) -> Due:
        rows = self._execute("SELECT job FROM due WHERE at <= ? ORDER BY at, job LIMIT ?", (now, limit))
        jobs = [job for (job,) in rows]
        if jobs:
            self._execute(
                "UPDATE due SET at = ? WHERE job IN"
                " (SELECT job FROM due WHERE at <= ? ORDER BY at, job LIMIT ?)",
                (now + hold_ms, now, limit),
            )
        return Due(jobs, self._execute("SELECT min(at) FROM due").fetchone()[0])

    def names_after(self, name: str | None, limit: int) -> list[str]:
        query = f"SELECT DISTINCT name FROM keys WHERE name {'>=' if name is None else '>'} ?"
        return [found for (found,) in self._execute(f"{query} ORDER BY name LIMIT ?", (name or "", limit))]

    def items(self, name: str) -> list[Item]:
        """All that is kept under a name."""
        query = (
            "SELECT id, kind, expires_at FROM keys WHERE name = ? AND (expires_at IS NULL OR expires_at > ?)"
        )
        return [self._item(name, *row) for row in self._execute(query, (name, clock())).fetchall()]

    def _item(self, name: str, key_id: int, kind: _Kind, expires_at: int | None) -> Item:
        content: Record | list[Entry] | list[Ranked]
        if kind == "log":
            content = self._entries(key_id, 1, -1)
        elif kind == "record":
            query = "SELECT version, value FROM records WHERE key = ?"
            content = Record(*self._execute(query, (key_id,)).fetchone())
        else:
            query = "SELECT member, score FROM members WHERE key = ? ORDER BY score, member"
            content = [Ranked(*row) for row in self._execute(query, (key_id,))]
        return Item(name, content, expires_at)

    def jobs(self) -> list[Job]:
        return [Job(*row) for row in self._execute("SELECT job, at FROM due")]

    def sweep(self) -> bool:
        """Free at most SWEEP_ROWS rows of deleted and expired keys. Says whether there may be more."""
        with self._transaction():
            self._execute("DELETE FROM receipts WHERE expires_at <= ?", (self._now,))
            budget = SWEEP_ROWS
            query = "SELECT id, name, kind FROM keys WHERE expires_at <= ? ORDER BY expires_at LIMIT 1"
            while budget > 0:
                row = self._execute(query, (self._now,)).fetchone()
                if row is None:
                    return False
                key_id, name, kind = row
                if name is not None:
                    self._unname("id = ?", key_id)
                    self._logs.pop(name, None)
                table, column = _ROWS[kind]
                budget -= self._execute(
                    f"DELETE FROM {table} WHERE key = :id AND {column} IN"
                    f" (SELECT {column} FROM {table} WHERE key = :id LIMIT :budget)",
                    {"id": key_id, "budget": budget},
                ).rowcount
                if budget > 0:
                    self._execute("DELETE FROM keys WHERE id = ?", (key_id,))
                    budget -= SWEEP_ROWS // 20  # A key costs several statements, however few its rows.
            return True

    def checkpoint(self) -> None:
        """Put everything committed so far on the disk itself."""
        self._execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._now = clock()
        if len(self._logs) > _REMEMBERED_LOGS:
            self._logs.clear()  # Never within a batch, whose entries are in no table until its end.
        self._execute("BEGIN")
        try:
            yield
            self._execute("COMMIT")
        except BaseException:
            self._logs.clear()
            self._connection.rollback()
            raise

    def _apply(self, commits: Sequence[Commit]) -> _Conflicts:
        self._appended, self._dropped = [], []
        conflicts: _Conflicts = {}
        for index, commit in enumerate(commits):
            for key, head in commit.heads.items():
                log = self._log(key)
                if head != ((log.position, log.token) if log else EMPTY):
                    conflicts.setdefault(index, {})[key] = head.position
            for key, version in commit.versions.items():
                record = self._record(key)
                if version != (record.version if record else None):
                    conflicts.setdefault(index, {})
            if commit.era not in (None, ERA):
                conflicts.setdefault(index, {})
            if index not in conflicts:
                for write in commit.writes:
                    self._write(write, commit.token)
        for start in range(0, len(self._appended), 4 * _ROWS_PER_INSERT):
            values = self._appended[start : start + 4 * _ROWS_PER_INSERT]
            self._execute(
                "INSERT INTO entries VALUES " + ",".join(["(?,?,?,?)"] * (len(values) // 4)), values
            )
        for last_dropped in self._dropped:
            self._execute("DELETE FROM entries WHERE key = ? AND position <= ?", last_dropped)
        return conflicts

    def _write(self, write: op.Write, token: bytes) -> None:
        match write:
            case op.Append():
                log = self._log(write.key)
                if log is None:
                    key_id = self._create(write.key, "log")
                    log = self._logs[write.key] = _Log(key_id, None, write.first - 1, token)
                log.position += 1
                log.token = token
                self._appended += (log.id, log.position, token, write.data)
                if write.keep is not None and log.position > write.keep:
                    self._dropped.append((log.id, log.position - write.keep))
            case op.Squash(key, data) if old := self._log(key):
                self._logs[key] = _Log(key_id := self._create(key, "log"), None, old.position, old.token)
                self._appended += (key_id, old.position, old.token, data)
            case op.Put(key, value):
                key_id = self._find(key, "record") or self._create(key, "record")
                self._execute("REPLACE INTO records VALUES (?, ?, ?)", (key_id, token, value))
            case op.Rank(key, member, score):
                key_id = self._find(key, "ranking") or self._create(key, "ranking")
                query = (
                    "INSERT INTO members VALUES (?, ?, ?)"
                    " ON CONFLICT (key, member) DO UPDATE SET score = excluded.score"
                )
                self._execute(query, (key_id, member, float(score)))
            case op.Unrank(key, member):
                self._drop_members(key, "member = ?", member)
            case op.Trim(key, below):
                self._drop_members(key, "score < ?", float(below))
            case op.Expire(key, after_ms) if after_ms > 0:
                expires_at = self._now + after_ms
                if log := self._log(key):
                    log.expires_at = expires_at
                self._execute(
                    "UPDATE keys SET expires_at = ?"
                    " WHERE name = ? AND (expires_at IS NULL OR expires_at > ?)",
                    (expires_at, key, self._now),
                )
            case op.Delete(key) | op.Expire(key):
                self._unname("name = ?", key)
                self._logs.pop(key, None)
            case op.Schedule(job, None):
                self._execute("DELETE FROM due WHERE job = ?", (job,))
            case op.Schedule(job, at):
                self._execute("REPLACE INTO due VALUES (?, ?)", (job, at))

    def _drop_members(self, key: str, condition: str, value: str | float) -> None:
        if key_id := self._find(key, "ranking"):
            self._execute(f"DELETE FROM members WHERE key = ? AND {condition}", (key_id, value))
            # As in Redis, a ranking with no members does not exist, and so has no expiry.
            self._execute("DELETE FROM keys WHERE id = ? AND members = 0", (key_id,))

    def _find(self, key: str, kind: _Kind) -> int | None:
        row = self._execute(f"SELECT id FROM keys WHERE {_LIVE}", (key, kind, self._now)).fetchone()
        return int(row[0]) if row else None

    def _create(self, key: str, kind: _Kind) -> int:
        self._unname("name = ? AND kind = ?", key, kind)  # It may have expired and not been swept yet.
        key_id = self._execute("INSERT INTO keys (name, kind) VALUES (?, ?)", (key, kind)).lastrowid
        assert key_id is not None
        return key_id

    def _unname(self, condition: str, *values: str | int) -> None:
        self._execute(f"UPDATE keys SET name = NULL, expires_at = 0 WHERE {condition}", values)

    def _log(self, key: str) -> _Log | None:
        log = self._logs.get(key)
        if log is None:
            row = self._execute(
                "SELECT key, (SELECT expires_at FROM keys WHERE id = key), position, token FROM entries"
                " WHERE key = (SELECT id FROM keys WHERE name = ? AND kind = 'log')"
                " ORDER BY position DESC LIMIT 1",
                (key,),
            ).fetchone()
            if row is None:
                return None
            log = self._logs[key] = _Log(*row)
        return log if log.expires_at is None or log.expires_at > self._now else None

    def _entries(self, key_id: int, start: int, limit: int) -> list[Entry]:
        query = "SELECT position, token, data FROM entries WHERE key = ? AND position >= ?"
        rows = self._execute(f"{query} ORDER BY position LIMIT ?", (key_id, start, limit))
        return [Entry(*row) for row in rows]

    def _record(self, key: str) -> Record | None:
        query = f"SELECT version, value FROM records WHERE key = (SELECT id FROM keys WHERE {_LIVE})"
        row = self._execute(query, (key, "record", self._now)).fetchone()
        return Record(*row) if row else None
