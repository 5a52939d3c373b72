"""The embedded store's file: its schema, and opening it without harm to what is already there."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from .contract import check_format
from .interface import FORMAT, StoreError

_APPLICATION_ID = int.from_bytes(b"FCel")
_UNWRITABLE = "cannot be written ({}). Choose a data folder that this user can write to, or chown this one."
_DAMAGED = "is damaged ({}). It was left as it is: restore a backup, or move its folder away to start afresh."

_CHECKED_AT_START = 32 << 20
"""Bytes. A larger file is inspected while it is in use, so that a start does not grow slower with it."""

_SCHEMA = f"""
BEGIN;
-- A deleted or expired key loses its name at once, and its rows a few at a time.
CREATE TABLE keys (
    id INTEGER PRIMARY KEY, name TEXT, kind TEXT NOT NULL, expires_at INTEGER,
    members INTEGER NOT NULL DEFAULT 0, UNIQUE (name, kind)
);
CREATE INDEX keys_by_expiry ON keys (expires_at) WHERE expires_at IS NOT NULL;
CREATE TABLE entries (
    key INTEGER, position INTEGER, token BLOB NOT NULL, data BLOB NOT NULL, PRIMARY KEY (key, position)
) WITHOUT ROWID;
CREATE TABLE records (key INTEGER PRIMARY KEY, version BLOB NOT NULL, value BLOB NOT NULL);
CREATE TABLE members (key INTEGER, member TEXT, score REAL NOT NULL, PRIMARY KEY (key, member)) WITHOUT ROWID;
CREATE INDEX members_by_score ON members (key, score, member);
CREATE TRIGGER member_added AFTER INSERT ON members
    BEGIN UPDATE keys SET members = members + 1 WHERE id = new.key; END;
CREATE TRIGGER member_dropped AFTER DELETE ON members
    BEGIN UPDATE keys SET members = members - 1 WHERE id = old.key; END;
CREATE TABLE due (job TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX due_by_time ON due (at, job);
CREATE TABLE receipts (
    writer TEXT PRIMARY KEY, number INTEGER NOT NULL, conflicts BLOB NOT NULL, expires_at INTEGER NOT NULL
) WITHOUT ROWID;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def locate(data_dir: Path) -> Path:
    return data_dir.absolute() / "freecell.sqlite3"


def connect(path: Path) -> sqlite3.Connection:
    """Open or create the file, and lock it against everyone else for as long as the connection lives."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    journal = path.with_name(f"{path.name}-wal")
    # SQLite opens such a file to read, and then calls its failure to lock it a disk error.
    if any(part.exists() and not os.access(part, os.W_OK) for part in (path, journal)):
        raise _refusal(path, _UNWRITABLE.format("Permission denied"))
    crashed = journal.exists() and journal.stat().st_size > 0
    if crashed:
        # A connection that can write folds the journal into the file as it closes, even a damaged file,
        # and deletes the journal of an empty one. So look first with a connection that cannot.
        if not path.exists() or path.stat().st_size == 0:
            raise _refusal(path, _DAMAGED.format("only its journal is left"))
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=1)) as reader:
            _check_pages(reader, path)
            _is_new(reader, path)
    connection = sqlite3.connect(path, timeout=1, isolation_level=None, cached_statements=256)
    try:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        # Every append rewrites a page, so small pages mean less to write and shorter checkpoints.
        connection.execute("PRAGMA page_size = 1024")
        if not crashed:
            _check_pages(connection, path)
        new = _is_new(connection, path)
        connection.execute("PRAGMA journal_mode = WAL")
        # A commit reaches the operating system before it returns, and the disk at the next checkpoint.
        connection.execute("PRAGMA synchronous = NORMAL")
        # On macOS an ordinary sync leaves the data in the drive's own cache.
        connection.execute("PRAGMA checkpoint_fullfsync = ON")
        connection.execute("PRAGMA wal_autocheckpoint = 8000")
        connection.execute(f"PRAGMA journal_size_limit = {64 << 20}")
        # Either is a write, which shows now whether the file can be written.
        connection.executescript(_SCHEMA if new else f"PRAGMA application_id = {_APPLICATION_ID}")
        path.with_name(f"{path.name}-shm").unlink(missing_ok=True)  # Only the look above uses one.
    except BaseException:
        connection.close()
        raise
    return connection


def is_checked_at_start(path: Path) -> bool:
    return path.stat().st_size <= _CHECKED_AT_START or _suspicion(path).exists()


def found_damaged(error: sqlite3.Error, path: Path) -> StoreError:
    """While it is in use. The next start then checks every page, however long that takes."""
    with suppress(OSError):
        _suspicion(path).touch()
    return _refusal(path, f"is damaged ({error}). Stop the server, and restore a backup.")


def _suspicion(path: Path) -> Path:
    return path.with_name("check-every-page")


def _check_pages(connection: sqlite3.Connection, path: Path) -> None:
    if not is_checked_at_start(path):
        return
    [verdict] = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise _refusal(path, _DAMAGED.format(verdict.splitlines()[-1]))
    _suspicion(path).unlink(missing_ok=True)


def _is_new(connection: sqlite3.Connection, path: Path) -> bool:
    """Whether the file holds nothing yet. Raises StoreError if it holds what this version cannot use."""
    [application] = connection.execute("PRAGMA application_id").fetchone()
    if application == _APPLICATION_ID:
        [found] = connection.execute("PRAGMA user_version").fetchone()
        check_format(found, f"The store in {path}")
        return False
    if application or connection.execute("SELECT 1 FROM sqlite_master").fetchall():
        raise _refusal(path, "is another program's database. Choose another data folder.")
    return True


def explain(error: sqlite3.Error | OSError, path: Path) -> StoreError:
    if isinstance(error, OSError):
        return _refusal(path, _UNWRITABLE.format(error.strerror))
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            problem = (
                "is in use by another server. Stop that one or choose another data folder; "
                "to run several servers together, use Redis. A command such as backup may not reach a "
                "running server of another version."
            )
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            problem = _DAMAGED.format(error)
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            problem = _UNWRITABLE.format(error)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            problem = f"is on a disk that is full or failing ({error}). Free some space, or check the disk."
        case _:
            problem = f"failed ({error})."
    return _refusal(path, problem)


def _refusal(path: Path, problem: str) -> StoreError:
    return StoreError(f"The store in {path} {problem}")
