"""A store in memory that can lose its latest writes, and remembers all that it ever held."""

import asyncio
import itertools
import math
from dataclasses import dataclass

from freecell_server.store import (
    EMPTY,
    PAGE,
    Append,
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
    Squash,
    Trim,
    Unrank,
)
from freecell_server.store.contract import check_batch, stale_batch


@dataclass
class Batch:
    writer: str
    number: int
    applied: list
    conflicts: dict
    store_time: int
    at: float
    """The loop's time when it was written."""
    lost_at: float = math.inf

    @property
    def writes(self):
        return [write for commit in self.applied for write in commit.writes]


class MemoryStore:
    """No method waits, so each is atomic."""

    description = "a store in memory"

    def __init__(self, clock):
        self.clock = clock
        self.era = 0
        self.journal = []
        """Every batch, lost ones included."""
        self.listeners = []
        """Each is called with a writer and the topics that it woke."""
        self.before_commit = None
        """Called with each batch's commits as they arrive."""
        self.after_commit = []
        """Each is called with every write that is applied."""
        self._empty()

    def _empty(self):
        self.logs, self.records, self.rankings, self.due = {}, {}, {}, {}
        self._expiries, self._receipts = {}, {}

    def lose_after(self, kept):
        """Go back to the journal's first batches, as a replica that lags does when it takes over."""
        self.era += 1
        self._empty()
        for index, batch in enumerate(self.journal):
            if index >= kept:
                batch.lost_at = min(batch.lost_at, asyncio.get_running_loop().time())
            elif batch.lost_at == math.inf:
                self._expire(batch.store_time)
                self._receipts[batch.writer] = batch
                for commit in batch.applied:
                    self._apply(commit, batch.store_time)

    async def time(self):
        return self.clock()

    async def commit(self, writer, number, commits):
        check_batch(commits)
        if self.before_commit is not None:
            self.before_commit(commits)
        self._expire(now := self.clock())
        batch = self._receipts.get(writer)
        if batch is not None and number < batch.number:
            raise stale_batch(writer, number, batch.number)
        if batch is None or number > batch.number:
            batch = self._receipts[writer] = Batch(
                writer, number, [], {}, now, asyncio.get_running_loop().time()
            )
            self.journal.append(batch)
            for index, commit in enumerate(commits):
                moved = {key: head.position for key, head in commit.heads.items() if head != self._head(key)}
                changed = any(version != self._version(key) for key, version in commit.versions.items())
                if moved or changed or commit.era not in (None, self.era):
                    batch.conflicts[index] = moved
                else:
                    batch.applied.append(commit)
                    self._apply(commit, now)
            for watcher, write in itertools.product(self.after_commit, batch.writes):
                watcher(write)
            if topics := list(dict.fromkeys(topic for commit in batch.applied for topic in commit.wakes)):
                for listener in self.listeners:
                    listener(writer, topics)
        outcomes = [None] * len(commits)
        for index, moved in batch.conflicts.items():
            outcomes[index] = Conflict({key: await self.read_log(key, start) for key, start in moved.items()})
        return outcomes

    async def read_log(self, key, start=1, limit=PAGE):
        self._expire(self.clock())
        log = self.logs.get(key, [])
        first = max(0, start - log[0].position) if log else 0
        return log[first : first + limit]

    async def get(self, keys):
        self._expire(self.clock())
        return [self.records.get(key) for key in keys]

    async def ranking(self, key, *, low=None, high=None, descending=False, offset=0, limit=PAGE):
        self._expire(self.clock())
        within = [
            Ranked(member, score)
            for member, score in self.rankings.get(key, {}).items()
            if (low is None or low <= score) and (high is None or score <= high)
        ]
        within.sort(key=lambda ranked: (ranked.score, ranked.member.encode()), reverse=descending)
        return within[offset : offset + limit]

    async def record_keys(self, prefix, cursor):
        self._expire(self.clock())
        return [key for key in self.records if key.startswith(prefix)], ""

    async def count(self, key, *, below=None):
        self._expire(self.clock())
        return sum(below is None or score < below for score in self.rankings.get(key, {}).values())

    async def claim_due(self, now, hold_ms, limit):
        jobs = [job for _, job in sorted((at, job) for job, at in self.due.items() if at <= now)[:limit]]
        self.due.update(dict.fromkeys(jobs, now + hold_ms))
        return Due(jobs, min(self.due.values(), default=None))

    async def wakeups(self, writer):
        heard = asyncio.Queue()
        self.listeners.append(lambda by, topics: by == writer or heard.put_nowait(topics))
        yield None
        while True:
            yield await heard.get()

    async def scan(self):
        self._expire(self.clock())
        rankings = {key: await self.ranking(key, limit=len(each)) for key, each in self.rankings.items()}
        for kind in (self.logs, self.records, rankings):
            for key, content in list(kind.items()):
                yield Item(key, content, self._expiries.get(key))
        for job, at in list(self.due.items()):
            yield Job(job, at)

    def _head(self, key):
        return self.logs[key][-1][:2] if key in self.logs else EMPTY

    def _version(self, key):
        return self.records[key].version if key in self.records else None

    def _apply(self, commit, now):
        for write in commit.writes:
            match write:
                case Append(key, data, keep):
                    entry = Entry(self._head(key)[0] + 1, commit.token, data)
                    self.logs[key] = [*self.logs.get(key, ()), entry][-(keep or 0) :]
                case Squash(key, data) if key in self.logs:
                    self.logs[key] = [self.logs[key][-1]._replace(data=data)]
                    self._expiries.pop(key, None)
                case Put(key, value):
                    self.records[key] = Record(commit.token, value)
                case Rank(key, member, score):
                    self.rankings.setdefault(key, {})[member] = float(score)
                case Unrank(key, member):
                    self._keep_members(key, lambda each, _, member=member: each != member)
                case Trim(key, below):
                    self._keep_members(key, lambda _, score, below=below: score >= below)
                case Expire(key, after_ms) if after_ms > 0:
                    if key in self.logs or key in self.records or key in self.rankings:
                        self._expiries[key] = now + after_ms
                case Delete(key) | Expire(key):
                    self._delete(key)
                case Schedule(job, None):
                    self.due.pop(job, None)
                case Schedule(job, at):
                    self.due[job] = at

    def _keep_members(self, key, wanted):
        if key in self.rankings:
            self.rankings[key] = dict(pair for pair in self.rankings[key].items() if wanted(*pair))
            if not self.rankings[key]:
                self._delete(key)

    def _expire(self, now):
        if self._expiries and min(self._expiries.values()) <= now:
            for key in [key for key, at in self._expiries.items() if at <= now]:
                self._delete(key)

    def _delete(self, key):
        for kind in (self.logs, self.records, self.rankings, self._expiries):
            kind.pop(key, None)
