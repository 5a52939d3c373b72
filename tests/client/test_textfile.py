import codecs
import gzip

import pytest

from freecell_client.cli.textfile import MAX_FILE_BYTES, read_text
from freecell_protocol.files.decoding import UnreadableFile, decode_text

TEXT = "#1 Zoë\n5a 5b\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_encodings_marks_and_line_ends_give_the_same_text(encoding, mark, line_end):
    assert decode_text((mark + TEXT.replace("\n", line_end)).encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-32", "cp1252"])
def test_rarer_encodings_are_read(encoding):
    assert decode_text(TEXT.encode(encoding)) == TEXT


def test_marks_of_joined_files_and_a_dos_ending_are_dropped():
    assert decode_text(TEXT.encode("utf-8-sig") * 2 + b"\x1a") == TEXT * 2


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"PK\x03\x04\x14\x00", "Word or Excel"),
        (b"{\\rtf1 #1 5a}", "rich text"),
        (gzip.compress(b"#1\n", mtime=0), "compressed"),
        (b"\x7fELF\x02\x01\x01\x00 and so on", "not plain text"),
        (bytes(64), "not plain text"),
        (codecs.BOM_UTF16_LE + b"#\x001", "damaged UTF-16"),
    ],
)
def test_what_is_not_text_is_named(data, reason):
    with pytest.raises(UnreadableFile, match=reason):
        decode_text(data)


def test_a_file_may_reach_the_limit_but_not_pass_it(tmp_path):
    path = tmp_path / "large.txt"
    path.write_bytes(b"x" * MAX_FILE_BYTES)
    assert len(read_text(str(path))) == MAX_FILE_BYTES
    path.write_bytes(b"x" * (MAX_FILE_BYTES + 1))
    with pytest.raises(UnreadableFile, match="16 MiB"):
        read_text(str(path))
