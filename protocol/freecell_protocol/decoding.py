"""Text as people save it: any usual encoding, byte-order mark and line ends."""

import codecs

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive, or a Word or Excel document",
    b"\xd0\xcf\x11\xe0": "a Word or Excel document",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}


class UnreadableFile(ValueError):
    """The message says what is wrong with the file, without naming it."""


def decode_text(data: bytes) -> str:
    """`data` as text with `\\n` line ends and no byte-order mark. Raises UnreadableFile if it is not text.

    UTF-8, UTF-16 and UTF-32 are recognised; anything else is taken to be Windows-1252.
    """
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise UnreadableFile(f"it is {kind}; save it as plain text")
    if encoding := _wide_encoding(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            raise UnreadableFile(f"it is damaged {encoding.upper()}; save it again as UTF-8") from error
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise UnreadableFile("it is not plain text, or it mixes encodings; save it as UTF-8")
    # Files that were joined keep their marks in the middle, and DOS tools end a file with Ctrl-Z.
    return text.replace("\ufeff", "").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each ASCII character.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def is_guessed(data: bytes) -> bool:
    """Whether `decode_text` has to fall back on Windows-1252, which the bytes cannot confirm."""
    return _wide_encoding(data) is None and data.decode(errors="ignore").encode() != data
