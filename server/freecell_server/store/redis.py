"""The store on Redis: streams for logs, hashes for records, sorted sets for rankings and due work."""

import asyncio
import random
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import Any, Self

import msgpack
import msgspec
from redis.asyncio.connection import AbstractConnection

from freecell_server.store.contract import PATIENCE_S, RECEIPT_MS, check_batch, check_format, stale_batch
from freecell_server.store.interface import (
    FORMAT,
    PAGE,
    Append,
    Commit,
    Conflict,
    Delete,
    Due,
    Entry,
    Expire,
    Item,
    Job,
    Put,
    Rank,
    Ranked,
    Record,
    Schedule,
    StoreError,
    Trim,
    Unrank,
    Write,
)
from freecell_server.store.redis_link import FAILURES, Address, Link, Script
from freecell_server.store.redis_settings import settings_warnings

_COMMIT = Script("commit.lua")
_CLAIM = Script("claim.lua")
_GET = Script("get.lua")

_QUIET_S = 1.0
"""How long a subscription may be silent before it is asked whether it is still there."""
_RESUBSCRIBE_S = 0.2
_WAKE = msgspec.msgpack.Decoder(tuple[str, list[str]])


class RedisStore:
    """Implements Store. Any number of these, in any number of processes, may share a Redis and a prefix."""

    def __init__(self, address: Address, prefix: str) -> None:
        self._address = address
        self._prefix = prefix
        # Channels ignore the database number, so it is part of the name.
        self._channel = f"{prefix}wake:{address.database}"
        # Two links, so that a commit never queues behind a crowd of reads.
        self._reads = Link(address)
        self._writes = Link(address)
        self._subscriptions: set[AbstractConnection] = set()
        self._closed = False

    @classmethod
    async def open(cls, url: str, prefix: str) -> Self:
        store = cls(Address(url), prefix)
        try:
            await store._check_format()
        except BaseException:
            await store.close()
            raise
        return store

    async def _check_format(self) -> None:
        key = f"{self._prefix}format"
        found = await self._reads.call("GET", key)
        if found is None:
            await self._reads.call("SETNX", key, FORMAT)
            found = await self._reads.call("GET", key)
        if not (found and found.isdigit()):
            raise StoreError(f"{self.description} holds another program's data at {key}.")
        check_format(int(found), self.description)

    @property
    def description(self) -> str:
        return self._address.description

    async def warnings(self) -> list[str]:
        return await settings_warnings(self._reads, self.description)

    async def time(self) -> int:
        seconds, microseconds = await self._reads.call("TIME")
        return int(seconds) * 1000 + int(microseconds) // 1000

    async def commit(self, writer: str, number: int, commits: Sequence[Commit]) -> list[Conflict | None]:
        check_batch(commits)
        batch = (self._prefix, self._channel, FORMAT, str(RECEIPT_MS), writer, number, _for_lua(commits))
        # Redis's cmsgpack predates msgpack's bin type. Its strings hold any bytes.
        reply = await self._writes.run(_COMMIT, [], msgpack.packb(batch, use_bin_type=False), PAGE)
        if isinstance(reply, int):
            raise stale_batch(writer, number, reply)
        outcomes: list[Conflict | None] = [None] * len(commits)
        for index, *logs in reply:
            outcomes[index - 1] = Conflict({key.decode(): _entries(rows) for key, rows in logs})
        return outcomes

    async def read_log(self, key: str, start: int = 1, limit: int = PAGE) -> list[Entry]:
        if limit <= 0:
            return []
        log = f"{self._prefix}log:{key}"
        return _entries(await self._reads.call("XRANGE", log, f"{max(start, 1)}-0", "+", "COUNT", limit))

    async def get(self, keys: Sequence[str]) -> list[Record | None]:
        rows = await self._reads.run(_GET, [f"{self._prefix}record:{key}" for key in keys])
        return [None if version is None else Record(version, value) for version, value in rows]

    async def ranking(
        self,
        key: str,
        *,
        low: float | None = None,
        high: float | None = None,
        descending: bool = False,
        offset: int = 0,
        limit: int = PAGE,
    ) -> list[Ranked]:
        bounds = ["-inf" if low is None else _score(low), "+inf" if high is None else _score(high)]
        command = "ZRANGEBYSCORE"
        if descending:
            command = "ZREVRANGEBYSCORE"
            bounds.reverse()
        page = ("LIMIT", max(offset, 0), max(limit, 0))
        ranking = f"{self._prefix}ranking:{key}"
        return _members(await self._reads.call(command, ranking, *bounds, "WITHSCORES", *page))

    async def count(self, key: str) -> int:
        return int(await self._reads.call("ZCARD", f"{self._prefix}ranking:{key}"))

    async def claim_due(self, now: int, hold_ms: int, limit: int) -> Due:
        index = f"{self._prefix}due"
        jobs, next_at = await self._writes.run(_CLAIM, [index], now, now + hold_ms, max(limit, 0))
        return Due([job.decode() for job in jobs], None if next_at is None else int(float(next_at)))

    async def wakeups(self, writer: str) -> AsyncIterator[list[str] | None]:
        while not self._closed:
            connection = self._address.connection()
            self._subscriptions.add(connection)
            try:
                with suppress(*FAILURES):
                    async with asyncio.timeout(PATIENCE_S):
                        await connection.send_command("SUBSCRIBE", self._channel)
                        await connection.read_response()
                    yield None
                    while not self._closed:
                        try:
                            sender, topics = _WAKE.decode(await _next_message(connection))
                        except (msgspec.DecodeError, UnicodeDecodeError):
                            yield None
                        else:
                            if sender != writer:
                                yield topics
            finally:
                self._subscriptions.discard(connection)
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_RESUBSCRIBE_S * random.uniform(0.5, 1.5))

    async def scan(self) -> AsyncIterator[Item | Job]:
        pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", self._prefix) + "*"
        seen: set[bytes] = set()  # SCAN may name a key twice.
        cursor = b"0"
        while True:
            cursor, names = await self._reads.call("SCAN", cursor, "MATCH", pattern, "COUNT", PAGE)
            for name in names:
                if name not in seen:
                    seen.add(name)
                    if item := await self._item(name.decode(errors="replace")):
                        yield item
            if cursor == b"0":
                break
        for job, at in _members(await self._reads.call("ZRANGE", f"{self._prefix}due", 0, -1, "WITHSCORES")):
            yield Job(job, int(at))

    async def _item(self, name: str) -> Item | None:
        content: Record | list[Entry] | list[Ranked] | None
        match name.removeprefix(self._prefix).split(":", 1):
            case ["log", key]:
                content = entries = list[Entry]()
                while page := await self.read_log(key, entries[-1].position + 1 if entries else 1):
                    entries += page
                    if len(page) < PAGE:
                        break
            case ["record", key]:
                [content] = await self.get([key])
            case ["ranking", key]:
                content = _members(await self._reads.call("ZRANGE", name, 0, -1, "WITHSCORES"))
            case _:
                return None
        left_ms = await self._reads.call("PTTL", name)
        if not content or left_ms == -2:  # It went while it was being read.
            return None
        return Item(key, content, None if left_ms == -1 else await self.time() + left_ms)

    async def close(self) -> None:
        self._closed = True
        await self._reads.close()
        await self._writes.close()
        for connection in list(self._subscriptions):
            await connection.disconnect(nowait=True)


async def _next_message(connection: AbstractConnection) -> bytes:
    """Wait for a published message. Raises TimeoutError if Redis goes quiet and ignores a ping."""
    while True:
        reply = await connection.read_response(timeout=_QUIET_S)
        if reply is None:
            async with asyncio.timeout(PATIENCE_S):
                await connection.send_command("PING")
                reply = await connection.read_response()
        if reply[0] == b"message":
            return bytes(reply[2])


def _for_lua(commits: Sequence[Commit]) -> list[tuple[object, ...]]:
    # A Lua table cannot hold nil, so False stands for None.
    return [
        (
            commit.token,
            commit.heads,
            commit.versions and {key: False if at is None else at for key, at in commit.versions.items()},
            [_write_for_lua(write) for write in commit.writes],
            commit.wakes,
        )
        for commit in commits
    ]


def _write_for_lua(write: Write) -> tuple[str | bytes | bool, ...]:
    # Numbers go as text, because Lua prints a large one rounded or with an exponent.
    match write:
        case Append():
            return "append", write.key, write.data, write.keep is not None and str(write.keep)
        case Put():
            return "put", write.key, write.value
        case Rank():
            return "ZADD", write.key, _score(write.score), write.member
        case Unrank():
            return "ZREM", write.key, write.member
        case Trim():
            return "ZREMRANGEBYSCORE", write.key, "-inf", f"({_score(write.below)}"
        case Delete():
            return "delete", write.key
        case Expire():
            if write.after_ms <= 0:
                return "delete", write.key
            return "expire", write.key, str(write.after_ms)
        case Schedule():
            if write.at is None:
                return "ZREM", False, write.job
            return "ZADD", False, str(write.at), write.job


def _score(score: float) -> str:
    return repr(float(score))


def _entries(rows: list[Any]) -> list[Entry]:
    """From a stream's rows, which look like [b"7-0", [b"token", token, b"data", data]]."""
    return [Entry(int(position[:-2]), fields[1], fields[3]) for position, fields in rows]


def _members(reply: list[bytes]) -> list[Ranked]:
    pairs = zip(reply[::2], reply[1::2], strict=True)
    return [Ranked(member.decode(), float(score)) for member, score in pairs]
