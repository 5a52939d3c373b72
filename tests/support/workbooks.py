"""Writing small .xlsx workbooks, sound or not."""

import io
import zipfile
from xml.sax.saxutils import escape

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_RELATIONS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
)


def cells(rows):
    """The XML of a sheet's rows. A cell is text, a number, None, or bytes with its XML after `<c r="A1"`."""

    def cell(name, value):
        if isinstance(value, bytes):
            return f'<c r="{name}"{value.decode()}</c>'
        if isinstance(value, str):
            return f'<c r="{name}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "" if value is None else f'<c r="{name}"><v>{value}</v></c>'

    def row(number, values):
        return "".join(cell(f"{chr(ord('A') + at)}{number}", each) for at, each in enumerate(values))

    return "".join(f'<row r="{number}">{row(number, values)}</row>' for number, values in enumerate(rows, 1))


def parts(*sheets, strings=(), hidden=()):
    """A sheet is its rows, or their XML. They are called Sheet1, Sheet2 and so on."""
    numbers = range(1, len(sheets) + 1)
    listed = "".join(
        f'<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"'
        f' state="{"hidden" if n in hidden else "visible"}"/>'
        for n in numbers
    )
    related = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATION}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n in numbers
    )
    shared = "".join(f"<si><t>{escape(each)}</t></si>" for each in strings)
    return {
        "_rels/.rels": _RELATIONS.format(
            f'<Relationship Id="rId1" Type="{_RELATION}/officeDocument" Target="xl/workbook.xml"/>'
        ),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _RELATIONS.format(related),
        "xl/sharedStrings.xml": f'<sst {_MAIN} uniqueCount="{len(strings)}">{shared}</sst>',
    } | {
        f"xl/worksheets/sheet{n}.xml": f"<worksheet {_MAIN}><sheetData>"
        f"{sheet if isinstance(sheet, str) else cells(sheet)}</sheetData></worksheet>"
        for n, sheet in zip(numbers, sheets, strict=True)
    }


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def workbook(*sheets, **options):
    return zipped(parts(*sheets, **options))
