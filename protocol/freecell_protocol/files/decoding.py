"""Text as people save it: any usual encoding, byte-order mark and line ends."""

import codecs

# Nothing tells short files in other old code pages from Windows-1252, so those have to be named.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "cp1252")
_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# Python has these too, but no file is saved in them, and some take quadratic time.
_NOT_FOR_FILES = frozenset({"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"})
ZIP = b"PK\x03\x04"
_OTHER_FORMATS = {
    ZIP: "a zip archive, or a Word or Excel document",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Word or Excel document",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}


class UnreadableFile(ValueError):
    """The message says what is wrong with the file, without naming it."""


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, with `\\n` line ends and no byte-order mark, and its encoding. Raises UnreadableFile.

    With no `encoding`, `data` is in Unicode or Windows-1252. Bytes that the encoding lacks become U+FFFD.
    """
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise UnreadableFile(f"it is {kind}; save it as plain text")
    encoding = encoding or _detect(data)
    try:
        if codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError(encoding)
        text = data.decode(encoding, errors="strict" if encoding in _WIDE_ENCODINGS else "replace")
    except UnicodeDecodeError:
        raise UnreadableFile(f"it is damaged {encoding.upper()}; save it again as UTF-8") from None
    except (LookupError, ValueError):
        raise UnreadableFile(
            f"{encoding!r} is not an encoding; one is like cp1251, mac-roman or shift-jis"
        ) from None
    if "\0" in text:
        raise UnreadableFile("it is not plain text, or it mixes encodings; save it as UTF-8")
    # Files that were joined keep their marks in the middle, and DOS tools end a file with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


def decode_text(data: bytes) -> str:
    return decode(data)[0]


def _detect(data: bytes) -> str:
    import chardet  # It is slow to import, and most commands read no file.

    found = chardet.detect(
        data, include_encodings=_ENCODINGS + _WIDE_ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )
    return found["encoding"] or "utf-8"
