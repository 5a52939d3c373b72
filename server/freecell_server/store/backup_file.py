"""The file that a backup is kept in, the same for both stores.

It is a line that names it, then frames, then a zero length and the SHA-256 of all that came before. A frame
is a 4-byte length and that much msgpack: first a `Header`, then `Part`s.
"""

import hashlib
from collections.abc import Iterator
from typing import Annotated, BinaryIO, TypeAlias

import msgspec
from msgspec import Meta, Struct

from .interface import FORMAT, PAGE, Entry, Item, Job, Ranked, Record

VERSION = 1
"""Of the file's layout. FORMAT is the version of the data in it."""

_MAGIC = b"FreeCell Race backup\n"
_LARGEST_FRAME = 256 << 20

_Time: TypeAlias = Annotated[int, Meta(ge=-(2**52), le=2**52)]


class BadFile(Exception):
    """The message completes a sentence that begins with the file's name."""


class Header(Struct):
    version: int
    format: int


class _Part(Struct, array_like=True):
    key: str


class LogPart(_Part, tag="log"):
    """A log's entries as (token, data), from position `first` on. A long log has several parts, in order."""

    expires_at: _Time | None
    first: Annotated[int, Meta(ge=1, le=2**52)]
    entries: list[tuple[bytes, bytes]]


class RecordPart(_Part, tag="record"):
    expires_at: _Time | None
    version: bytes
    value: bytes


class RankingPart(_Part, tag="ranking"):
    expires_at: _Time | None
    members: list[tuple[str, float]]


class JobPart(_Part, tag="job"):
    at: int


Part: TypeAlias = LogPart | RecordPart | RankingPart | JobPart

_decode_part = msgspec.msgpack.Decoder(Part).decode


def parts_of(thing: Item | Job) -> Iterator[Part]:
    if isinstance(thing, Job):
        yield JobPart(*thing)
        return
    key, content, expires_at = thing
    if isinstance(content, Record):
        yield RecordPart(key, expires_at, *content)
        return
    for start in range(0, len(content), PAGE):
        page = content[start : start + PAGE]
        if entries := [row for row in page if isinstance(row, Entry)]:
            yield LogPart(key, expires_at, entries[0].position, [(row.token, row.data) for row in entries])
        else:
            yield RankingPart(key, expires_at, [row for row in page if isinstance(row, Ranked)])


class PartWriter:
    def __init__(self, file: BinaryIO, data_format: int) -> None:
        self._file = file
        self._digest = hashlib.sha256()
        self._write(_MAGIC)
        self.add(Header(VERSION, data_format))

    def add(self, frame: Header | Part) -> None:
        data = msgspec.msgpack.encode(frame)
        self._write(len(data).to_bytes(4) + data)

    def finish(self) -> None:
        self._write(bytes(4))
        self._file.write(self._digest.digest())

    def _write(self, data: bytes) -> None:
        self._digest.update(data)
        self._file.write(data)


def data_format(file: BinaryIO) -> int:
    """Of a file whose parts have been read."""
    file.seek(len(_MAGIC))
    return msgspec.msgpack.decode(next(_frames(file)), type=Header).format


def read_parts(file: BinaryIO) -> Iterator[Part]:
    """Raises BadFile, which may be only after the last part: that is where the checksum is."""
    file.seek(0)
    if file.read(len(_MAGIC)) != _MAGIC:
        raise BadFile("is not a FreeCell Race backup")
    frames = _frames(file)
    try:
        header = msgspec.msgpack.decode(next(frames, b""), type=Header)
        if header.version > VERSION or header.format > FORMAT:
            raise BadFile(
                f"is in a newer format (layout {header.version}, data {header.format}) than this version "
                f"reads (layout {VERSION}, data {FORMAT}). Upgrade freecell-race"
            )
        for frame in frames:
            yield _decode_part(frame)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadFile("is damaged: a part of it cannot be read") from None


def _frames(file: BinaryIO) -> Iterator[bytes]:
    digest = hashlib.sha256(_MAGIC)

    def take(size: int) -> bytes:
        if size > _LARGEST_FRAME or len(data := file.read(size)) < size:
            raise BadFile("is damaged or cut short")
        digest.update(data)
        return data

    while size := int.from_bytes(take(4)):
        yield take(size)
    if file.read(digest.digest_size + 1) != digest.digest():
        raise BadFile("is damaged: its checksum does not match")
