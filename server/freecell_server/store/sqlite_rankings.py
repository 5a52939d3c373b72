"""Reading a ranking by position in SQLite, which has no way to the nth row but to walk there.

So a long ranking is cut into blocks, each known by its first member and its size, and a walk begins at the
nearest block. The blocks are made when a ranking is first read that way. They are kept in memory, in a
temporary table, where triggers keep their sizes right and a rollback undoes them with the rest.
"""

import math
import sqlite3
from typing import NamedTuple

from .interface import Ranked

_BLOCK = 512
"""A block that has grown to twice this is cut up."""

_RESIZE = """
    UPDATE blocks SET size = size {change} WHERE key = {row}.key AND (score, member) = (
        SELECT score, member FROM blocks
        WHERE key = {row}.key AND (score, member) <= ({row}.score, {row}.member)
        ORDER BY score DESC, member DESC LIMIT 1
    );"""
_GROW, _SHRINK = _RESIZE.format(row="new", change="+ 1"), _RESIZE.format(row="old", change="- 1")
_SCHEMA = f"""
PRAGMA temp_store = MEMORY;
CREATE TEMP TABLE blocks (
    key INTEGER, score REAL, member TEXT, size INTEGER NOT NULL, PRIMARY KEY (key, score, member)
) WITHOUT ROWID;
CREATE TEMP TRIGGER block_grew AFTER INSERT ON members BEGIN {_GROW} END;
CREATE TEMP TRIGGER block_shrank AFTER DELETE ON members BEGIN {_SHRINK} END;
CREATE TEMP TRIGGER member_moved AFTER UPDATE ON members BEGIN {_SHRINK} {_GROW} END;
"""
_FROM_BLOCK = "FROM members WHERE key = ? AND (score, member) >= (?, ?)"


class _Block(NamedTuple):
    score: float
    member: str
    size: int


class Rankings:
    """Each method takes a ranking's id and how many members it has."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        connection.executescript(_SCHEMA)
        self._connection, self._execute = connection, connection.execute

    def page(self, key: int, size: int, descending: bool, offset: int, limit: int) -> list[Ranked]:
        if descending:
            beyond = size - offset - limit
            if offset < _BLOCK:
                return self.between(key, -math.inf, math.inf, True, offset, limit)
            return self.page(key, size, False, max(0, beyond), max(0, limit + min(0, beyond)))[::-1]
        for block in self._blocks(key, size) if offset >= _BLOCK else [_whole(size)]:
            if offset < block.size:
                return self._walk(key, block, offset, limit)
            offset -= block.size
        return []

    def between(
        self, key: int, low: float, high: float, descending: bool, offset: int, limit: int
    ) -> list[Ranked]:
        order = "DESC" if descending else "ASC"
        rows = self._execute(
            "SELECT member, score FROM members WHERE key = ? AND score BETWEEN ? AND ?"
            f" ORDER BY score {order}, member {order} LIMIT ? OFFSET ?",
            (key, low, high, limit, offset),
        )
        return [Ranked(*row) for row in rows]

    def count_below(self, key: int, size: int, score: float) -> int:
        *passed, last = [each for each in self._blocks(key, size) if each.score < score] or [_whole(size)]
        rest = self._execute(f"SELECT count(*) {_FROM_BLOCK} AND score < ?", (key, *last[:2], score))
        return sum(block.size for block in passed) + int(rest.fetchone()[0])

    def _walk(self, key: int, block: _Block, offset: int, limit: int) -> list[Ranked]:
        query = f"SELECT member, score {_FROM_BLOCK} ORDER BY score, member LIMIT ? OFFSET ?"
        return [Ranked(*row) for row in self._execute(query, (key, *block[:2], limit, offset))]

    def _blocks(self, key: int, size: int) -> list[_Block]:
        """In order, and none of them too long to walk."""
        if size < 2 * _BLOCK:
            return [_whole(size)]
        query = "SELECT score, member, size FROM blocks WHERE key = ? ORDER BY score, member"
        blocks = [_Block(*row) for row in self._execute(query, (key,))] or [_whole(size)]
        if max(block.size for block in blocks) < 2 * _BLOCK:
            return blocks
        # An empty block is of no use, unless it is the first, which takes whatever is ranked before all.
        kept = [block for index, block in enumerate(blocks) if block.size or not index]
        blocks = [piece for block in kept for piece in self._cut(key, block)]
        self._execute("DELETE FROM blocks WHERE key = ?", (key,))
        self._connection.executemany(
            "INSERT INTO blocks VALUES (?, ?, ?, ?)", [(key, *each) for each in blocks]
        )
        return blocks

    def _cut(self, key: int, block: _Block) -> list[_Block]:
        pieces = []
        while block.size >= 2 * _BLOCK:
            [(member, score)] = self._walk(key, block, _BLOCK, 1)
            pieces.append(block._replace(size=_BLOCK))
            block = _Block(score, member, block.size - _BLOCK)
        return [*pieces, block]


def _whole(size: int) -> _Block:
    return _Block(-math.inf, "", size)
