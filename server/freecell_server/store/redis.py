"""The store on Redis: streams for logs, strings for records, sorted sets for rankings and due work."""

import asyncio
import random
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from typing import NoReturn, Self

import msgpack
import msgspec
from redis.asyncio.connection import AbstractConnection

from . import interface as op
from .contract import PATIENCE_S, RECEIPT_MS, check_batch, check_format, stale_batch
from .interface import (
    FORMAT,
    PAGE,
    UPGRADED_JOB,
    Commit,
    Conflict,
    Due,
    Entry,
    Item,
    Job,
    Ranked,
    Record,
    StoreError,
    TornBatch,
)
from .redis_address import Address, Denied
from .redis_fitness import (
    TO_BACK_UP,
    TO_SERVE,
    TO_UPGRADE,
    Needs,
    pattern,
    require_primary,
    require_rights,
    settings_warnings,
)
from .redis_pool import FAILURES, Pool, Script, entries, members
from .redis_sentinel import Sentinels
from .redis_snapshot import Snapshot, names_from

_COMMIT = Script("reading.lua", "commit.lua")
_CLAIM = Script("claim.lua")
_GET = Script("reading.lua", "get.lua")
_READ_LOG = Script("reading.lua", "read_log.lua")
_UPGRADE = Script("upgrade.lua")

_QUIET_S = 1.0
"""How long a subscription may be silent before it is asked whether it is still there."""
_RESUBSCRIBE_S = 0.2
_FAILURES_TO_REPORT = 2
_WAKE = msgspec.msgpack.Decoder(tuple[str, list[str]])


class RedisStore:
    """Implements Store. Any number of these, in any number of processes, may share a Redis and a prefix."""

    def __init__(self, address: Address, prefix: str) -> None:
        self._address = address
        self._prefix = prefix
        self._marker = f"{prefix}format"
        # Channels ignore the database number, so it is part of the name.
        self._channel = f"{prefix}wake:{address.database}"
        self._sentinels = Sentinels(address.sentinels, address.service, address.description)
        find_primary = self._sentinels.primary if address.sentinels else None
        # Two links, so that a commit never queues behind a crowd of reads.
        self._writes = Pool(address, find_primary, size=1)
        self._reads = Pool(address, find_primary, leader=self._writes)
        self._subscriptions: set[AbstractConnection] = set()
        self._listening: set[str] = set()
        """The writers whose subscriptions are thought to be up."""
        self._kept_quiet: set[str] = set()
        """Those that have committed meanwhile, and so may have woken nobody."""
        self._deaf: dict[str, Exception] = {}
        """Those whose subscriptions keep failing, and why."""
        # Redis's cmsgpack predates msgpack's bin type. Its strings hold any bytes.
        self._pack = msgpack.Packer(use_bin_type=False).pack
        self._is_upgraded = False
        self._closed = False

    @classmethod
    async def open(cls, url: str, prefix: str, *, alone: bool = False) -> Self:
        store = cls(Address(url), prefix)
        try:
            await require_primary(store._reads)
            await store.format()
            if alone:
                await store._check_alone()
        except BaseException:
            await store.close()
            raise
        return store

    async def format(self) -> int:
        try:
            found = await self._reads.call("GET", self._marker)
        except Denied:
            await self._require(TO_SERVE)  # This names what is missing.
            raise
        return FORMAT if found is None else self._read_marker(found)

    def _read_marker(self, found: bytes) -> int:
        if not found.isdigit():
            raise StoreError(f"{self.description} holds another program's data at {self._marker}.")
        check_format(int(found), self.description)
        return int(found)

    async def upgrade(self) -> None:
        await self._require(TO_SERVE)
        receipts = []
        if (found := await self.format()) < FORMAT:
            await self._require(TO_UPGRADE)
            pages = names_from(self._reads, f"{self._prefix}writer:")
            receipts = [name.decode() async for names in pages for name in names]
        keys = [self._marker, f"{self._prefix}due", *receipts]
        if await self._writes.run(_UPGRADE, keys, FORMAT, self._channel, RECEIPT_MS, UPGRADED_JOB):
            raise StoreError(
                f"{self.description} is in use by a server of an older version, which cannot read what this "
                f"one writes (format {FORMAT}, not {found}). Stop every server on it first."
            )
        self._is_upgraded = True

    async def check(self) -> None:
        await require_primary(self._reads)
        await self._require(TO_SERVE)
        for failure in self._deaf.values():
            raise StoreError(f"Other nodes cannot be heard, since SUBSCRIBE keeps failing: {failure}")

    async def _require(self, needs: Needs) -> None:
        await require_rights(self._reads, self._prefix, self._channel, needs)

    async def _check_alone(self) -> None:
        _, servers = await self._reads.call("PUBSUB", "NUMSUB", self._channel)
        if servers:
            raise StoreError(f"{self.description} is in use by a server. Stop every server on it first.")

    @property
    def description(self) -> str:
        return self._address.description

    @property
    def era(self) -> int:
        """Redis loses writes only in a restart or a failover, and neither spares a connection."""
        return self._writes.era

    async def warnings(self) -> list[str]:
        return await settings_warnings(self._reads, self.description)

    async def time(self) -> int:
        seconds, microseconds = await self._reads.call("TIME")
        return int(seconds) * 1000 + int(microseconds) // 1000

    async def commit(self, writer: str, number: int, commits: Sequence[Commit]) -> list[Conflict | None]:
        check_batch(commits)
        if not self._is_upgraded:
            await self.upgrade()
        batch = (self._prefix, self._channel, FORMAT, str(RECEIPT_MS), writer, number, _for_lua(commits))
        if listens := writer in self._listening:
            self._kept_quiet.add(writer)
        reply = await self._writes.run_with_era(_COMMIT, self._pack(batch), PAGE, int(listens))
        if isinstance(reply, int):
            raise stale_batch(writer, number, reply)
        if isinstance(reply, bytes):
            self._refuse(reply)
        outcomes: list[Conflict | None] = [None] * len(commits)
        for index, *logs in reply:
            outcomes[index - 1] = Conflict({key.decode(): entries(rows) for key, rows in logs})
        return outcomes

    def _refuse(self, reply: bytes) -> NoReturn:
        kind, _, detail = reply.partition(b" ")
        text = detail.decode(errors="replace")
        if kind == b"torn":
            raise TornBatch(f"{self.description} stored only a part of a batch: {text}")
        if kind == b"format":
            self._read_marker(detail)
        raise StoreError(f"{self.description} does not let this user run {text}, so nothing was written.")

    async def read_log(self, key: str, start: int = 1, limit: int = PAGE) -> list[Entry]:
        if limit <= 0:
            return []
        log = f"{self._prefix}log:{key}"
        return entries(await self._reads.run(_READ_LOG, [log], max(start, 1), limit))

    async def get(self, keys: Sequence[str]) -> list[Record | None]:
        if not keys:
            return []
        rows = await self._reads.run(_GET, [f"{self._prefix}record:{key}" for key in keys])
        return [None if version is None else Record(version, value) for version, value in rows]

    async def record_keys(self, prefix: str, cursor: str) -> tuple[list[str], str]:
        start = f"{self._prefix}record:"
        after, names = await self._reads.call(
            "SCAN", cursor or 0, "MATCH", pattern(start + prefix), "COUNT", PAGE
        )
        return [name.decode().removeprefix(start) for name in names], "" if after == b"0" else after.decode()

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
        ranking, offset = f"{self._prefix}ranking:{key}", max(offset, 0)
        if low is None and high is None and limit > 0:
            # By index, because LIMIT walks over each member that it skips.
            by_index = "ZREVRANGE" if descending else "ZRANGE"
            return members(
                await self._reads.call(by_index, ranking, offset, offset + limit - 1, "WITHSCORES")
            )
        bounds = ["-inf" if low is None else _score(low), "+inf" if high is None else _score(high)]
        command = "ZRANGEBYSCORE"
        if descending:
            command = "ZREVRANGEBYSCORE"
            bounds.reverse()
        page = ("LIMIT", offset, max(limit, 0))
        return members(await self._reads.call(command, ranking, *bounds, "WITHSCORES", *page))

    async def count(self, key: str, *, below: float | None = None) -> int:
        ranking = f"{self._prefix}ranking:{key}"
        if below is None:
            return int(await self._reads.call("ZCARD", ranking))
        return int(await self._reads.call("ZCOUNT", ranking, "-inf", f"({_score(below)}"))

    async def claim_due(self, now: int, hold_ms: int, limit: int) -> Due:
        index = f"{self._prefix}due"
        jobs, next_at = await self._writes.run(_CLAIM, [index], now, now + hold_ms, max(limit, 0))
        return Due([job.decode() for job in jobs], None if next_at is None else int(float(next_at)))

    async def wakeups(self, writer: str) -> AsyncIterator[list[str] | None]:
        failures = 0
        try:
            while not self._closed:
                try:
                    async with aclosing(self._subscribe(writer)) as heard:
                        async for topics in heard:
                            if topics is not None:  # It has done more than subscribe.
                                failures = 0
                                self._deaf.pop(writer, None)
                            if topics != []:
                                yield topics
                except (*FAILURES, StoreError) as error:
                    failures += 1
                    if failures >= _FAILURES_TO_REPORT:
                        is_explained = isinstance(error, StoreError)
                        self._deaf[writer] = error if is_explained else self._address.explain(error)
                await asyncio.sleep(_RESUBSCRIBE_S * random.uniform(0.5, 1.5))
        finally:
            self._deaf.pop(writer, None)

    async def _subscribe(self, writer: str) -> AsyncGenerator[list[str] | None, None]:
        """One subscription, until it fails or the primary moves. It yields no topics for a quiet spell."""
        connection = None
        try:
            async with asyncio.timeout(PATIENCE_S):
                place = await self._reads.place()
                connection = self._address.connection(place)
                self._subscriptions.add(connection)
                await connection.send_command("SUBSCRIBE", self._channel)
                await connection.read_response()
            if writer in self._kept_quiet:
                # While it was down, this writer may have taken another's subscription for its own.
                await self._reads.call("PUBLISH", self._channel, b"")
            self._listening.add(writer)
            yield None
            while not self._closed and await self._reads.place() == place:
                yield _topics(await _next_message(connection), writer)
        finally:
            self._listening.discard(writer)
            if connection is not None:
                self._subscriptions.discard(connection)
                await connection.disconnect(nowait=True)

    async def scan(self) -> AsyncGenerator[Item | Job, None]:
        await self._require(TO_BACK_UP)
        async with aclosing(Snapshot(self._reads, self._prefix).scan()) as things:
            async for thing in things:
                yield thing

    async def close(self) -> None:
        self._closed = True
        await self._reads.close()
        await self._writes.close()
        await self._sentinels.close()
        for connection in list(self._subscriptions):
            await connection.disconnect(nowait=True)


async def _next_message(connection: AbstractConnection) -> bytes | None:
    """A published message, or None after a quiet spell. Raises TimeoutError if Redis ignores a ping."""
    reply = await connection.read_response(timeout=_QUIET_S)
    if reply is None:
        async with asyncio.timeout(PATIENCE_S):
            await connection.send_command("PING")
            reply = await connection.read_response()
    return bytes(reply[2]) if reply[0] == b"message" else None


def _topics(message: bytes | None, writer: str) -> list[str] | None:
    """What a message wakes for this writer. One that cannot be read wakes everything."""
    if message is None:
        return []
    try:
        sender, topics = _WAKE.decode(message)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    return [] if sender == writer else topics


def _for_lua(commits: Sequence[Commit]) -> list[tuple[object, ...]]:
    # A Lua table cannot hold nil, so False stands for None.
    return [
        (
            commit.token,
            commit.heads,
            commit.versions and {key: False if at is None else at for key, at in commit.versions.items()},
            [*map(_write_for_lua, commit.writes)],
            commit.wakes,
            commit.era is not None and str(commit.era),
        )
        for commit in commits
    ]


def _write_for_lua(write: op.Write) -> tuple[str | bytes | bool, ...]:
    # Numbers go as text, because Lua prints a large one rounded or with an exponent.
    match write:
        case op.Append():
            keep = write.keep is not None and str(write.keep)
            return "append", write.key, write.data, keep, write.first != 1 and str(write.first)
        case op.Squash():
            return "squash", write.key, write.data
        case op.Put():
            return "put", write.key, write.value
        case op.Rank():
            return "ZADD", write.key, _score(write.score), write.member
        case op.Unrank():
            return "ZREM", write.key, write.member
        case op.Trim():
            return "ZREMRANGEBYSCORE", write.key, "-inf", f"({_score(write.below)}"
        case op.Delete():
            return "delete", write.key
        case op.Expire():
            if write.after_ms <= 0:
                return "delete", write.key
            return "expire", write.key, str(write.after_ms)
        case op.Schedule():
            if write.at is None:
                return "ZREM", False, write.job
            return "ZADD", False, str(write.at), write.job


def _score(score: float) -> str:
    return repr(float(score))
