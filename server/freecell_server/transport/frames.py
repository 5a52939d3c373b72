"""Building frames, and reading the short ones that moves and pongs are. All others go to websockets."""

from websockets.frames import Frame, Opcode

from freecell_protocol import to_client
from freecell_protocol.codec import encode

WHOLE_BINARY, _PONG = 0x82, 0x8A
_MASKED = 0x80
_LONG = 126
"""From this length on, a frame's header has more bytes."""
_HEADERS = [bytes((WHOLE_BINARY, length)) for length in range(_LONG)]
_PART = 16 * 1024
PING = b"\x89\x00"
_LENGTH_BYTES = {126: 2, 127: 8}


def frame(message: to_client.Message) -> bytes:
    data = encode(message)
    if len(data) < _LONG:
        return _HEADERS[len(data)] + data
    return Frame(Opcode.BINARY, data).serialize(mask=False)


def in_parts(message: to_client.Message) -> bytes:
    """A long message as several, so that a client on a slow line can tell that it is still alive."""
    data = encode(message)
    if len(data) <= _PART:
        return frame(message)
    starts = range(0, len(data), _PART)
    return b"".join(frame(to_client.Part(data[at : at + _PART], at == starts[-1])) for at in starts)


def short_length(data: bytes) -> int:
    """If a client's `data` begins with a pong or a whole short binary message, its length, and otherwise 0.

    Such a frame is two bytes of header, four of mask, and the message.
    """
    size = data[1] - _MASKED + 6 if (whole := len(data)) > 1 and data[0] in (WHOLE_BINARY, _PONG) else 0
    return size if 6 <= size < _LONG + 6 and size <= whole else 0


def frame_size(data: bytes) -> int:
    """How long the frame is that `data` begins with, or 0 if too little of it is there to tell."""
    if len(data) < 2:
        return 0
    length = data[1] & ~_MASKED
    if more := _LENGTH_BYTES.get(length, 0):
        length = int.from_bytes(data[2 : 2 + more])
    return 2 + more + (4 if data[1] & _MASKED else 0) + length if len(data) >= 2 + more else 0
