"""Copying a whole store to a file."""

import asyncio
import os
import tempfile
from collections.abc import Iterator
from contextlib import aclosing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from freecell_server.store import Store, StoreError
from freecell_server.store.backup_file import PartWriter, parts_of

from .outcome import BackupError, Counts


async def backup(store: Store, path: Path) -> Counts:
    """Write the store as it stands to a new file that only its owner can read. Raises BackupError."""
    counts = Counts()
    try:
        with _new_file(path) as file:
            # A backup of an older format says so, and the version that wrote the data can restore it.
            writer = PartWriter(file, data_format := await store.format())
            async with aclosing(store.scan()) as things:
                async for thing in things:
                    for part in parts_of(thing):
                        writer.add(part)
                        counts.add(part)
            if await store.format() != data_format:
                raise StoreError(f"The store, {store.description}, was upgraded meanwhile. Try again.")
            if counts == Counts():
                raise BackupError(
                    f"The store, {store.description}, is empty, so no backup was written. "
                    "Give the same store options as the server has."
                )
            writer.finish()
            file.flush()
            await asyncio.to_thread(os.fsync, file.fileno())  # A server may be serving on this loop.
    except FileExistsError:
        raise BackupError(f"{path} exists already. Choose another name, or remove it first.") from None
    except OSError as error:
        raise BackupError(f"{path} cannot be written: {error.strerror}.") from None
    except StoreError as error:
        raise BackupError(f"{error} No backup was written.") from None
    return counts


@contextmanager
def _new_file(path: Path) -> Iterator[BinaryIO]:
    """A file that gets its name only once it is whole."""
    if os.path.lexists(path):
        raise FileExistsError
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".freecell-", suffix=".partial")
    try:
        with open(descriptor, "wb") as file:
            yield file
        try:
            os.link(draft, path)  # Unlike a rename, this fails if the name has been taken meanwhile.
        except OSError:  # It has been, or the file system has no links.
            path.touch(mode=0o600, exist_ok=False)
            os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    with suppress(OSError):  # Not every system can sync a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
