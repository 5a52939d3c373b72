"""Compression for small values, which would gain nothing without a head start."""

import zlib

_MARK = b"\xc1"
"""No msgpack value begins with it. No deflate stream begins with 0x06, which leaves room for another form."""
_NO_HEADER = -15


def is_deflated(data: bytes) -> bool:
    return data.startswith(_MARK)


def deflate(data: bytes, sample: bytes) -> bytes:
    """`sample` is what such data is like. The very same bytes are needed to inflate it."""
    compressor = zlib.compressobj(wbits=_NO_HEADER, memLevel=5, zdict=sample)
    return _MARK + compressor.compress(data) + compressor.flush()


def inflate(data: bytes, sample: bytes) -> bytes:
    """msgpack that was never deflated is given back as it is."""
    return zlib.decompressobj(_NO_HEADER, sample).decompress(data[1:]) if is_deflated(data) else data
