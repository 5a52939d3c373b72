"""Reading the file that a command is given."""

import sys

from freecell_protocol.files.decoding import UnreadableFile, decode_text

MAX_FILE_BYTES = 16 * 2**20


def read_bytes(path: str) -> bytes:
    """The content of the file at `path`, or of standard input for `-`. Raises UnreadableFile."""
    try:
        if path != "-":
            with open(path, "rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        elif sys.stdin is None:
            raise UnreadableFile("it is closed")
        else:
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableFile((error.strerror or "it cannot be read").lower()) from error
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableFile(f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_text(path: str) -> str:
    """The same, as text."""
    return decode_text(read_bytes(path))
