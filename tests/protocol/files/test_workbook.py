import random
import re
import struct
import zipfile
from collections import Counter

import pytest

from freecell_protocol.errors import Refusal
from freecell_protocol.roster import preview_roster, read_roster
from tests.support.mangling import mangled
from tests.support.workbooks import cells, parts, workbook, zipped

ROWS = [
    ["Spring cup"],
    [],
    [None, "Seed", "Name"],
    [None, 2, "Finch, Zoë"],
    [None, 1, 2001],
    [None, 3, "Rook"],
]
NAMES = ["2001", "Finch, Zoë", "Rook"]
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def test_a_workbook_reads_as_its_csv_does():
    read = preview_roster(workbook(ROWS))
    assert (read.names, read.notes) == (NAMES, ["Left out as a title: row 1 'Spring cup'."])


def test_a_lone_column_of_shared_strings_is_a_list():
    rows = [[None, b' t="s"><v>%d</v>' % number] for number in (1, 0)]
    assert read_roster(workbook(rows, strings=['"Ace" Rook', "Owl, Barn\n"])) == ["Owl, Barn", '"Ace" Rook']


@pytest.mark.parametrize(
    "rows", [[["Lark"], ["Wren\nRook"]], [["Name", "Club\nor town"], ["Wren\nRook", "Leeds"]]]
)
def test_two_lines_in_a_cell_do_not_become_one_name(rows):
    with pytest.raises(Refusal, match=r"row 2: .* runs over several lines"):
        read_roster(workbook(rows))


def test_cells_need_not_say_where_they_are():
    assert read_roster(workbook(re.sub(r' r="\w+"', "", cells(ROWS)))) == NAMES


def test_the_visible_sheet_with_a_name_column_is_read_and_the_others_are_named():
    data = workbook([["Name"], ["Old"]], [["Read me"]], [], ROWS, hidden=[1])
    read = preview_roster(data)
    assert read.names == NAMES
    assert read.notes[0] == "Only the sheet 'Sheet4' was read, and not 'Sheet2', 'Sheet3'."
    assert read_roster(workbook(ROWS, [["Late"], ["Lark"]]), name_column="Late") == ["Lark"]


def test_a_formula_gives_its_value_and_no_row_is_lost_to_one_in_silence():
    worked_out = [b' t="str"><f>B1</f><v>Wren</v>']
    assert preview_roster(workbook([worked_out])).notes == []
    unsaved = preview_roster(workbook([worked_out, [b"><f>B2</f><v/>"]]))
    assert (unsaved.names, "as in A2" in unsaved.notes[0]) == (["Wren"], True)
    with pytest.raises(Refusal, match="row 2: #REF! is a spreadsheet's error"):
        read_roster(workbook([worked_out, [b' t="e"><f>B2</f><v>#REF!</v>']]))


def test_a_phone_number_that_is_stored_as_a_number_is_not_a_name():
    with pytest.raises(Refusal, match=r"row 3: .* phone number"):
        read_roster(workbook([["Name"], ["Wren"], [447700900123]]))


def test_formatting_and_pictures_cost_nothing():
    files = parts(cells(ROWS) + '<row r="1048576"><c r="XFD1048576" s="0"/></row>')
    assert read_roster(zipped(files | {"xl/media/image1.bmp": bytes(9 * 2**20)})) == NAMES


def changed(name, old, new):
    files = parts(ROWS, strings=["Wren"])
    assert old in files[name]
    return zipped(files | {name: files[name].replace(old, new, 1)})


def with_rows(xml):
    return changed(SHEET, "</sheetData>", xml + "</sheetData>")


def copies(value):
    return workbook("<row>" + f'<c t="s"><v>{value}</v></c>' * 1000 + "</row>", strings=["x" * 30_000])


def understated():
    """Its directory says that the sheet is small."""
    data = bytearray(with_rows(" " * 9 * 2**20))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 1000)
    return bytes(data)


COSTLY = {
    "a far cell": (lambda: with_rows('<row><c r="XFD1048576"><v>1</v></c></row>'), "as far as XFD1048576"),
    "a far row": (lambda: with_rows('<row r="1048576"><c><v>1</v></c></row>'), "as far as row 1048576"),
    "a far cell with a prefix": (
        lambda: with_rows("<row><x:c xmlns:x='x' r = 'xfd99999'><x:v>1</x:v></x:c></row>"),
        "as far as xfd99999",
    ),
    "a cell outside a row": (lambda: with_rows('<c r="XFD1048576"><v>1</v></c>'), "damaged"),
    "a zip bomb": (lambda: with_rows(" " * 9 * 2**20), "too large"),
    "a zip bomb that hides its size": (understated, "damaged"),
    "another compression": (lambda: zipped(parts(ROWS), zipfile.ZIP_BZIP2), "damaged"),
    "endless tags": (lambda: with_rows("<row/>" * 300_000), "too large"),
    "deep tags": (lambda: changed(STRINGS, "<si>", "<a>" * 1000 + "</a>" * 1000 + "<si>"), "too large"),
    "a claim of many strings": (lambda: changed(STRINGS, 'Count="1"', 'Count="99999999999"'), "too large"),
    "a long string in many cells": (lambda: copies("0"), "too large"),
    "the same in disguise": (lambda: copies("&#48;"), "too large"),
    "entities": (lambda: changed(STRINGS, "<sst", '<!DOCTYPE a [<!ENTITY a "b">]><sst'), "damaged"),
    "half a file": (lambda: workbook(ROWS)[:500], "damaged"),
    "another kind of document": (lambda: zipped({"content.xml": "<a/>"}), "no Excel workbook"),
    "no cells": (lambda: workbook([]), "no names"),
}


@pytest.mark.parametrize(("data", "why"), COSTLY.values(), ids=COSTLY)
def test_a_costly_or_broken_workbook_is_refused_with_the_cause(data, why):
    with pytest.raises(Refusal, match=why):
        read_roster(data())


def test_a_mangled_workbook_is_read_or_refused():
    chance, outcomes = random.Random(1), Counter()
    files = {name: text.encode() for name, text in parts(ROWS).items()}
    for _ in range(400):
        name = chance.choice([*files, None])
        data = (
            zipped(files | {name: mangled(chance, [files[name]])})
            if name
            else mangled(chance, [zipped(files)])
        )
        try:
            outcomes[bool(read_roster(data))] += 1
        except Refusal:
            outcomes[False] += 1
    assert min(outcomes[True], outcomes[False]) > 10
