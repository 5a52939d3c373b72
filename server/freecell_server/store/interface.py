"""What a store offers. It knows nothing of FreeCell, so each feature is written once, above it.

A key names one log, one record or one ranking. Times are milliseconds since 1970. Keys expire by the
store's clock, and jobs are due by the clock of whoever claims them.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from typing import Annotated, NamedTuple, Protocol, TypeAlias

from msgspec import Meta, Struct, field

FORMAT = 2
"""The version of the stored data. A store in a newer format is refused."""

UPGRADED_JOB = "upgraded"
"""It is due in a store whose data has come from an older format, by an upgrade or from a backup."""

RESTORING = "restore:unfinished"
"""A record that exists from the first commit of a restore to its last."""


class StoreError(Exception):
    """The store cannot be used at present. The message is fit for an operator and holds no password."""


class TornBatch(StoreError):
    """The store failed half way through a batch and cannot undo it, so sending it again does not help."""


class Head(NamedTuple):
    """Where a log ends. The token tells apart a log that lost its tail and grew to the same length."""

    position: int
    token: bytes


EMPTY = Head(0, b"")


class Entry(NamedTuple):
    """One entry of a log. Positions count from 1, without gaps."""

    position: int
    token: bytes
    data: bytes


class Record(NamedTuple):
    version: bytes
    """The token of the commit that wrote it."""
    value: bytes


class Ranked(NamedTuple):
    member: str
    score: float


_Whole = Annotated[int, Meta(ge=-(2**53), le=2**53)]
"""Redis scores and Lua numbers are doubles, which hold whole numbers this far."""
_Count = Annotated[int, Meta(ge=1, le=2**53)]


class _Write(Struct, frozen=True, gc=False, tag=True, array_like=True):
    pass


class Append(_Write, frozen=True):
    """Add an entry to a log. With `keep`, all but the newest `keep` entries are dropped."""

    key: str
    data: bytes
    keep: _Count | None = None
    first: _Count = 1
    """The entry's position if it begins the log, for restoring a log whose start was dropped."""


class Squash(_Write, frozen=True):
    """Replace all of a log's entries with one, which keeps the log's head and drops its expiry.

    So guards on the log still hold. A log that does not exist stays so.
    """

    key: str
    data: bytes


class Put(_Write, frozen=True):
    key: str
    value: bytes


class Rank(_Write, frozen=True):
    """Add a member to a ranking, or change its score."""

    key: str
    member: str
    score: float


class Unrank(_Write, frozen=True):
    key: str
    member: str


class Trim(_Write, frozen=True):
    """Drop the members of a ranking that score less than `below`."""

    key: str
    below: float


class Delete(_Write, frozen=True):
    """Remove a log, record or ranking, and its expiry."""

    key: str


class Expire(_Write, frozen=True):
    """Delete a key, if it exists now, in `after_ms`. Later writes leave the expiry as it is."""

    key: str
    after_ms: _Whole


class Schedule(_Write, frozen=True):
    """Make a job due at a time, in place of any earlier time or claim. None removes the job."""

    job: str
    at: _Whole | None


Write: TypeAlias = Append | Squash | Put | Rank | Unrank | Trim | Delete | Expire | Schedule


class Commit(Struct, array_like=True):
    """Writes that happen together, in order, and only if every guard holds. It may have no writes."""

    writes: list[Write] = field(default_factory=list)
    heads: dict[str, Head] = field(default_factory=dict)
    """Guards: these logs must end here."""
    versions: dict[str, bytes | None] = field(default_factory=dict)
    """Guards: these records must be at this version, or absent for None."""
    wakes: list[str] = field(default_factory=list)
    """Topics to wake once it is applied."""
    token: bytes = b""
    """Unique to this commit, and set by the writer. It marks the entries and records written."""
    era: int | None = None
    """Guard: `Store.era` must still be this."""


class Conflict(Struct, frozen=True):
    """A guard failed, and the commit wrote nothing."""

    missed: dict[str, list[Entry]]
    """For each guarded log that ends elsewhere: `read_log(key, expected.position, PAGE)`."""


PAGE = 500


class Due(NamedTuple):
    jobs: list[str]
    next_at: int | None
    """The earliest time in the index after this claim."""


class Item(NamedTuple):
    """One key and all that it holds."""

    key: str
    content: Record | list[Entry] | list[Ranked]
    expires_at: int | None


class Job(NamedTuple):
    job: str
    at: int


class Store(Protocol):
    """Every method raises StoreError, within a few seconds, when the store fails. None of them retries."""

    @property
    def description(self) -> str:
        """What and where the store is, without secrets."""

    @property
    def era(self) -> int:
        """A number that changes whenever the store may have lost its latest writes.

        So while it stays the same, all that was read or written since it was noted is still stored.
        """

    async def warnings(self) -> list[str]:
        """A sentence for each way in which the store is set up to lose data, with what to change."""

    async def format(self) -> int:
        """What its data is marked as, or FORMAT if it has no mark yet."""

    async def upgrade(self) -> None:
        """Make sure that it can be written, and mark it as FORMAT, so that older versions refuse it.

        The first commit does this if nothing else has.
        """

    async def check(self) -> None:
        """Raise StoreError for whatever would keep a server from its work, even if no call has failed yet."""

    async def time(self) -> int: ...

    async def commit(self, writer: str, number: int, commits: Sequence[Commit]) -> list[Conflict | None]:
        """Apply a batch in order. Each commit is atomic, sees those before it, and gives None or a Conflict.

        A writer numbers its batches upwards and has one in flight. After a StoreError it sends the same
        batch again: if that number was applied, nothing is written, and the same commits are reported as
        applied and as in conflict. A lower number writes nothing and raises StoreError. A batch that was
        stored only in part raises TornBatch, however often it is sent.
        """

    async def read_log(self, key: str, start: int = 1, limit: int = PAGE) -> list[Entry]:
        """Entries from position `start` on, oldest first."""

    async def get(self, keys: Sequence[str]) -> list[Record | None]:
        """A record, or None, for each key. Asking for no keys costs nothing."""

    async def record_keys(self, prefix: str, cursor: str) -> tuple[list[str], str]:
        """Some of the records whose keys begin so, and the next cursor. The first and the last are empty.

        It is for migrations. A record that exists throughout is named at least once.
        """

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
        """Members that score from `low` to `high` inclusive, by score and then by their UTF-8 bytes."""

    async def count(self, key: str, *, below: float | None = None) -> int:
        """How many members a ranking has, or how many of them score less than `below`."""

    async def claim_due(self, now: int, hold_ms: int, limit: int) -> Due:
        """Take the jobs due by `now`, earliest first, and make them due again `hold_ms` after it.

        A job stays in the index until a commit schedules it anew or removes it, so one whose node dies
        is claimed by another.
        """

    def wakeups(self, writer: str) -> AsyncIterator[list[str] | None]:
        """The topics that other writers wake, as a hint to go and read.

        It yields None first, once it is listening, and whenever it may have missed something. It rides
        out failures of the store, and never ends by itself.
        """

    def scan(self) -> AsyncGenerator[Item | Job, None]:
        """Everything stored, in no set order, for a backup. Close it if you stop early.

        It shows the store at one instant, whatever is written meanwhile.
        """

    async def close(self) -> None: ...
