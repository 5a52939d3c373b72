"""Filling an empty store from a backup."""

import itertools
import secrets
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from freecell_server.app import FEATURES
from freecell_server.runtime import outages
from freecell_server.store import PAGE, RESTORING, Commit, Job, Store, StoreError
from freecell_server.store import interface as op
from freecell_server.store.backup_file import (
    BadFile,
    JobPart,
    LogPart,
    Part,
    RankingPart,
    RecordPart,
    data_format,
    read_parts,
)

from .outcome import BackupError, Counts


class Checked(NamedTuple):
    """A backup that was found whole."""

    path: Path
    counts: Counts


async def restore(store: Store, backup: Checked) -> None:
    """Fill a store that is empty, or holds only an unfinished restore, from a backup. Raises BackupError.

    Open the store `to_restore`. If this fails half way, no server will open it until a restore succeeds.
    """
    loader = _Loader(store)
    with _explained(backup.path, loader), _open(backup.path) as file:
        await loader.begin()
        migration = [JobPart(op.UPGRADED_JOB, 0)] if data_format(file) < op.FORMAT else []
        await loader.load(itertools.chain(read_parts(file), migration))


def check(path: Path) -> Checked:
    """Read all of a backup. Raises BackupError."""
    counts = Counts()
    with _explained(path), _open(path) as file:
        for part in read_parts(file):
            counts.add(part)
    return Checked(path, counts)


@contextmanager
def _explained(path: Path, loader: "_Loader | None" = None) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        problem = f"{path} {error}."
    except OSError as error:
        problem = f"{path} cannot be read: {error.strerror or 'it must be an ordinary file'}."
    except (StoreError, ValueError) as error:
        problem = f"{str(error).rstrip('.')}."
    else:
        return
    left = "The restore is unfinished: run it again." if loader and loader.begun else "Nothing was restored."
    raise BackupError(f"{problem} {left}")


def _open(path: Path) -> BinaryIO:
    if path.exists() and not path.is_file():  # A pipe cannot be read twice, and opening one may never return.
        raise BadFile("is not an ordinary file")
    return path.open("rb")


class _Loader:
    """Every commit is guarded by this restore's own marker, so a later restore stops an earlier one."""

    def __init__(self, store: Store) -> None:
        self.begun = False
        self._store = store
        self._name = f"restore-{secrets.token_hex(6)}"
        self._marker = secrets.token_bytes(8)
        self._numbers = itertools.count(1)
        self._batch: list[Commit] = []
        self._size = 0

    async def begin(self) -> None:
        [unfinished] = await self._store.get([RESTORING])
        if unfinished is None:
            async with aclosing(self._store.scan()) as things:
                idle = outages.KEY, *(key for feature in FEATURES for key in feature.idle_keys)
                if await anext((thing async for thing in things if not thing[0].startswith(idle)), None):
                    raise BackupError(
                        f"The store, {self._store.description}, is not empty, so nothing was restored. "
                        "Restore to a new --data-dir, or to an unused Redis database or --redis-prefix."
                    )
        self.begun = True
        expected = None if unfinished is None else unfinished.version
        self._batch = [Commit([op.Put(RESTORING, b"")], versions={RESTORING: expected}, token=self._marker)]
        await self._flush()
        await self._clear()

    async def _clear(self) -> None:
        writes: list[op.Write] = [
            op.Schedule(thing.job, None) if isinstance(thing, Job) else op.Delete(thing.key)
            async for thing in self._store.scan()
            if thing[0] != RESTORING
        ]
        for write in writes:
            await self._add([write])

    async def load(self, parts: Iterator[Part]) -> None:
        began = await self._store.time()
        expiries: dict[str, int] = {}
        for part in parts:
            if not isinstance(part, JobPart) and part.expires_at is not None:
                if part.expires_at <= began:
                    continue
                expiries[part.key] = part.expires_at
            match part:
                case LogPart():
                    for token, data in part.entries:
                        await self._add([op.Append(part.key, data, first=part.first)], token)
                case RecordPart():
                    await self._add([op.Put(part.key, part.value)], part.version)
                case RankingPart():
                    await self._add([op.Rank(part.key, *member) for member in part.members])
                case JobPart():
                    await self._add([op.Schedule(part.key, part.at)])
        await self._flush()
        # Last, so that no key expires between two of its parts and comes back as only the second.
        remaining = iter(expiries.items())
        while some := list(itertools.islice(remaining, PAGE)):
            now = await self._store.time()
            await self._add([op.Expire(key, at - now) for key, at in some])
            await self._flush()
        await self._add([op.Delete(RESTORING)])
        await self._flush()

    async def _add(self, writes: list[op.Write], token: bytes = b"") -> None:
        self._batch.append(Commit(writes, versions={RESTORING: self._marker}, token=token))
        self._size += len(writes)
        if self._size >= PAGE:
            await self._flush()

    async def _flush(self) -> None:
        batch, self._batch, self._size = self._batch, [], 0
        if any(await self._store.commit(self._name, next(self._numbers), batch)):
            raise BackupError(f"Another restore has taken over the store, {self._store.description}.")
