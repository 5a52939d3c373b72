import contextlib
import itertools
import random
import sys

import pytest

from freecell_protocol.errors import Refusal
from freecell_protocol.files.sheets import standings_lines
from freecell_protocol.roster import RosterPreview, preview_roster, read_roster
from freecell_protocol.text import clean_name, name_key
from freecell_protocol.tournaments import Standing
from tests.support.mangling import mangled

NAMES = ["Wren", "Zoë Finch", "Rook"]
LAYOUTS = {
    "lines": "Wren\nZoë Finch\nRook",
    "blank rows": "\n Wren \n\nZoë\xa0Finch\u200b\n\n\nRook\n,,\n",
    "a blank row after the first name": "Wren\n\nZoë Finch\nRook",
    "lone cells": '"Wren",,\nZoë Finch,,\nRook,,',
    "a title": "Friday club night\n\nWren\nZoë Finch\nRook",
    "a title with separators": "Club night; Friday, 7pm | upstairs\n\nWren\nZoë Finch\nRook",
    "any title over a header": "Mill Lane Classic\nPlayers\nWren\nZoë Finch\nRook",
    "a plain title": "Roster\nWren\nZoë Finch\nRook",
    "a title with no gap": "Friday club night\nWren\nZoë Finch\nRook",
    "a title with a colon": "Coming on Friday:\nWren\nZoë Finch\nRook",
    "a comment": "# by strength\nWren\nZoë Finch\nRook",
    "a header": "Friday\nNAME\nWren\nZoë Finch\nRook",
    "numbers": "Friday\n1. Wren\n3) Rook\n2 - Zoë Finch\n4.",
    "bare numbers": "1 Wren\n2 Zoë Finch\n3 Rook",
    "markdown numbers": "1. Wren\n1. Zoë Finch\n1. Rook",
    "bullets": "Friday\n- Wren\n* Zoë Finch\n•Rook",
    "seeds with no header": "Rook,3\nWren,1\nZoë Finch,2",
    "csv": "name,seed\nRook,3\nWren,1\nZoë Finch,2",
    "semicolons": 'Players;;\n;;\n Seed ;Club;Player Name\n3,0;"a;b";Rook\n1;;Wren\n;;\n#2;;Zoë Finch\n4;;',
    "tabs": "SEED\tName\tNickname\n10\tRook\tr\n1st\tWren\tw\n2.0\tZoë Finch\tz",
    "declared separator": "sep=^\nname^seed\nRook^3\nWren^1\nZoë Finch^2",
    "markdown table": "| name | seed |\n|---|--:|\n| Rook | 3 |\n| Wren | 1 |\n| Zoë Finch | 2 |",
    "fenced, with exponents": "```csv\nname,seed\nRook,1.1E+01\nWren,1E+00\nZoë Finch,2\n```",
    "aligned": "Seed  Name\n   3  Rook\n   1  Wren\n   2  Zoë Finch",
    "spaces": 'name seed\nRook 3\nWren 1\n"Zoë Finch" 2',
    "some unseeded": "name,seed\nZoë Finch,\nRook,n/a\nWren,1",
    "two halves": "Last name,First name\n,Wren\nFinch,Zoë\nRook,",
    "joined files and a total": 'name,note\nWren,"a\nb"\nname,note\nZoë Finch,\nRook,\nTotal,3',
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_layout_reads_as_the_clean_file_does(text, encoding):
    assert read_roster(text.replace("\n", "\r\n").encode(encoding, "ignore")) == NAMES


@pytest.mark.parametrize(
    "names",
    [
        ["Finch, Zebra", "Owl, Barn"],
        ["Player 1", "Player 2"],
        ["Nick", "50 Cranes", "007", "-dash-", "#1 fan", "'t Vinkje", '"Ace" Wren', "鶴"],
    ],
)
@pytest.mark.parametrize("header", ["", "name\n"])
def test_odd_names_are_kept_whole(names, header):
    assert read_roster((header + "\n".join(names)).encode()) == names


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Wren\n\nRook\n\uff37REN", "row 4: .* also in row 1"),
        ("name,seed\nWren,1\nRook,01", "row 3: seed 1 is also in row 2"),
        ("name,seed\nWren,1.5", "row 2: the seed '1.5'"),
        ("name,seed\nWren,0", "row 2: the seed '0'"),
        ("name,club\nFinch, Zebra,Leeds", "row 2: it has more cells"),
        ("name,club\nWren,\n,Leeds", "row 3: it has no name"),
        ('name,club\nWren,"Leeds\nRook,York', "row 2: a quote is never closed"),
        ("name,Name\nWren,Rook", "row 1: the columns"),
        ("Name,Player\nWren,Rook", "row 1: the columns 'Name' and 'Player'"),
        ("Wren,1\nname,seed\nRook,2", "row 1: .* above the header"),
        ("Wren\nRook\nPlayer\nLark", "row 3: .* a header or a name"),
        ("Spring Open\nWren\nRook", "row 1: .* a title or a name"),
        ("At the mill\n\nWren\nRook", "row 1: .* a title or a name"),
        ("Wren,1850\nRook,1700", "row 1: it has several columns"),
        ("who,club\nWren,Leeds", "row 1: no header .* from 'who', 'club'"),
        ("Wren, Rook, Lark", "row 1: it has several columns or names"),
        ("1. Wren\n2. Rook\nLark", "row 3: .* not marked"),
        ("Wren\n2. Rook\n3. Lark", "row 1: .* has no number"),
        ("Wren\n#REF!", "row 2: .* a spreadsheet's error"),
        ("Wren\n" + "x" * 33, "row 2: .* at most 32"),
        ("Wren\n\x1b[31mRook", r"row 2: .*U\+001B"),
        ("name,seed\n", "no names"),
        ("name,club\n,Leeds", "row 1: the column 'name' is empty"),
        ("Wren\nPlayer\nRook", "row 2: .* a header or a name"),
        ("PK\x03\x04", "Excel"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_row(text, why):
    with pytest.raises(Refusal, match=why) as refusal:
        read_roster(text.encode())
    assert refusal.value.code == "bad_roster"


@pytest.mark.parametrize(
    ("name", "encoding"), [("Чайка", "cp1251"), ("Zoë", "mac_roman"), ("Gołąb", "cp1250"), ("つる", "cp932")]
)
def test_an_assumed_encoding_is_named_and_another_can_be_given(name, encoding):
    data = f"Wren\n{name}".encode(encoding)
    [note] = preview_roster(data).notes
    assert "Windows-1252" in note
    assert preview_roster(data, encoding=encoding) == RosterPreview(["Wren", name], [])


@pytest.mark.parametrize("encoding", ["ascii", "utf-8", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_needs_no_note(encoding):
    assert preview_roster("Wren\nZoë Finch".encode(encoding, "ignore")).notes == []


def test_a_byte_that_the_encoding_lacks_is_refused_with_its_row():
    with pytest.raises(Refusal, match=r"row 2: .* another encoding"):
        read_roster("Wren\nŠťastný".encode("cp1250"))


@pytest.mark.parametrize("encoding", ["morse", "punycode", "zlib", "unicode_escape", "a\0b"])
def test_what_is_no_encoding_of_files_is_refused(encoding):
    with pytest.raises(Refusal, match="is not an encoding"):
        read_roster(b"Wren", encoding=encoding)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Friday club night\n\nWren\nRook", "a title: row 1 'Friday club night'"),
        ("Lark\n- Wren\n- Rook", "a title: row 1 'Lark'"),
        ("Lark\nname,club\nWren,\nRook,", "a title: row 1 'Lark'"),
        ("Friday\nName\nWren\nRook", "a title: row 1 'Friday'"),
        ("Player\nWren\nRook", "the header: row 1 'Player'"),
        ("Discord handle\nWren\nRook", "the header: row 1 'Discord handle'"),
        ("Attendee\nWren\nRook", "the header: row 1 'Attendee'"),
        ("Who\nWren\nRook", "the header: row 1 'Who'"),
        ("Wren\nWaiting list\nRook", "below it are kept: row 2 'Waiting list'"),
        ("name\nWren\n\nIf there is room:\nRook", "below it are kept: row 4 'If there is room:'"),
        ("name,club\nWren,Hull\nRESERVES (1),\nRook,Bath", "below it are kept: row 3 'RESERVES (1)'"),
        ('Name,Note\nWren,"\nLark,"\nRook,x', "other people's rows: row 2 'Lark,'"),
        ('Name,Note,Paid\nWren,"\nLark,",y\nRook,x,y', "other people's rows: row 2 'Lark,'"),
        ('Club,Name\n",Lark\n",Wren\nHull,Rook', "other people's rows: row 2 ',Lark'"),
        ('Name;Note\nWren;"hi\nLark;x"\nRook;y', "other people's rows: row 2 'hi\\nLark;x'"),
        ("name\nWren\nname\nRook", "a second header: row 3 'name'"),
        ("name,club\nWren,\nname,club\nRook,", "a second header: row 3 'name, club'"),
        ("Id,Your name\n,Open-Ended Response\n1,Wren\n2,Rook", "a second header: row 2"),
        ("Wren\n# Lark\nRook", "a comment: row 2 '# Lark'"),
        ("name,club\nWren,\n# Lark\nRook,", "a comment: row 3 '# Lark'"),
        ("Wren\nRook\nTotal 2", "a total: row 3 'Total 2'"),
        ("name,seed\nWren,1\nRook,2\nTotal,3", "a total: row 4 'Total, 3'"),
        ("1. Wren\n2. Rook\n3.", "nobody took: row 3"),
        ("seed,name\n1,Wren\n2,Rook\n3,", "nobody took: row 4"),
        ("Wren\nRook" + "\n# no" * 500, "row 7 '# no' and 495 more"),
    ],
)
def test_every_row_that_is_left_out_is_named(text, note):
    read = preview_roster(text.encode())
    assert read.names == ["Wren", "Rook"]
    assert [note in each for each in read.notes] == [True]


def test_a_long_answer_is_no_lost_row_and_a_person_is_no_heading():
    read = preview_roster(b'Name,Diet,Paid\nWren,"No nuts, please.\nThanks",y\nReserves,,y')
    assert (read.names, read.notes) == (["Wren", "Reserves"], [])
    assert read_roster(b"1. Wren\n2. Reserves") == ["Wren", "Reserves"]


@pytest.mark.parametrize("word", ["Player", "Name", "Nickname", "Entrants", "Total", "Handle", "=_="])
@pytest.mark.parametrize("at", [1, 2, 3])
@pytest.mark.parametrize(
    "row", ["{name}", "{name},{number}", "{name}, p{number}@example.org", "{name};Leeds"]
)
def test_nobody_vanishes_beside_someone_who_is_called_like_a_header(word, at, row):
    names = ["Wren", "Rook", "Lark"]
    names.insert(at, word)
    data = "\n".join(row.format(name=name, number=n) for n, name in enumerate(names, 1)).encode()
    try:
        read = preview_roster(data)
    except Refusal as refusal:
        said = str(refusal)
        assert f"row {at + 1}: '{word}' could be" in said or "choose the name column" in said
    else:
        assert read.names == names or (word == "Total" and "a total: row 4" in read.notes[0])


COSTLY = {
    "a wide header over many rows": lambda n: "name" + ",a" * n + "\n" + "b\n" * n,
    "a wide row among many": lambda n: "b,1" + ",a" * n + "\n" + "b,c\n" * n,
    "many name columns": lambda n: "name," * n + "\n" + "a," * n + "\n" + "b\n" * n,
    "many titles": lambda n: "club\n" * n + "1. a\n2. b",
    "many headers": lambda n: "name,seed\n" * n,
    "many addresses": lambda n: "".join(f"p{i}, p{i}@example.org\n" for i in range(n)),
}


@pytest.mark.parametrize("text", COSTLY.values(), ids=COSTLY)
def test_the_work_grows_no_faster_than_the_file(text):
    def lines_run(size):
        data, count, before = text(size).encode(), itertools.count(), sys.gettrace()

        def trace(*_):
            next(count)
            return trace

        sys.settrace(trace)
        try:
            with contextlib.suppress(Refusal):
                read_roster(data, encoding="utf-8")
        finally:
            sys.settrace(before)
        return next(count)

    assert lines_run(400) < 5 * lines_run(100)


def test_exported_standings_read_back_in_seed_order():
    names = ["=1+1", "007", "May 4", "'t Vinkje", 'a;b,"c"', "Name", "Total", "鶴", "# one"]

    class Finished:
        phase, matches = "finished", ()
        standings = tuple(
            Standing(entrant=n, name=name, player=None, seed=n + 1, place=9 - n)
            for n, name in enumerate(names)
        )[::-1]

    assert read_roster(b"".join(standings_lines(Finished))) == names


def test_a_mangled_roster_gives_sound_names_or_a_refusal():
    chance, read = random.Random(1), 0
    for _ in range(1000):
        data = mangled(chance, [text.encode() for text in LAYOUTS.values()])
        try:
            names = read_roster(data)
        except Refusal:
            continue
        read += 1
        assert names == [clean_name(name, 32) for name in names], data
        assert len(set(map(name_key, names))) == len(names) > 0, data
    assert 100 < read < 900
