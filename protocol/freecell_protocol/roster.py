"""Reading a roster as people keep it: a list of names, or a table in a text file or a workbook."""

from msgspec import Struct

from .errors import Refusal
from .files.columns import Column, Columns, UnclearColumn
from .files.decoding import ZIP, UnreadableFile, decode
from .files.layouts import layout_of_text, layout_of_workbook
from .files.names import in_seed_order
from .files.rows import A_SECTION, SECTION, Entry, Notes, Table, bad_roster, quoted
from .files.tables import table_entries
from .files.workbook import read_sheets
from .to_client import RosterColumn

__all__ = ["RosterPreview", "preview_roster", "read_roster"]

LONGEST_NAME = 32
"""What a server allows unless its operator says otherwise."""


class RosterPreview(Struct, frozen=True):
    """A roster's names, and how they were found."""

    names: list[str]
    """In seed order, and then the unseeded in the file's order."""
    notes: list[str]
    """Sentences to show beside the names: a row that was left out, or an encoding that was assumed."""
    columns: list[RosterColumn] = []
    """Those to choose from, if the roster is a table."""
    name_column: str | None = None
    seed_column: str | None = None


def read_roster(
    data: bytes,
    *,
    longest: int = LONGEST_NAME,
    name_column: str | None = None,
    seed_column: str | None = None,
    encoding: str | None = None,
) -> list[str]:
    """Only the names of `preview_roster`."""
    return preview_roster(
        data, longest=longest, name_column=name_column, seed_column=seed_column, encoding=encoding
    ).names


def preview_roster(
    data: bytes,
    *,
    longest: int = LONGEST_NAME,
    name_column: str | None = None,
    seed_column: str | None = None,
    encoding: str | None = None,
    ask: bool = False,
) -> RosterPreview:
    """Raises a Refusal that names the row, for whatever could be read in more than one way.

    A column is given by its header's text. An empty `seed_column` keeps the file's order.
    With `ask`, a table that is refused gives its columns, no names, and the reason as the only note.
    """
    notes = Notes()
    layout = _layout(data, encoding, name_column, notes)
    if not isinstance(layout, Table):
        if seed_column:
            raise bad_roster(f"it is a list of names, with no column {quoted(seed_column)}")
        entries = notes.without(layout, A_SECTION, lambda e: not e.seed and SECTION.fullmatch(e.name))
        if seed_column == "":
            entries = [entry._replace(seed="") for entry in entries]
        return RosterPreview(in_seed_order(entries, longest, notes), notes.sentences())
    columns = Columns(layout)
    name: Column | None = None
    seed: Column | None = None
    try:
        name = columns.for_names(name_column)
        seed = columns.for_seeds(seed_column, name)
        names = in_seed_order(table_entries(layout, name, seed, notes), longest, notes)
        sentences = notes.sentences()
    except Refusal as refusal:
        if ask and columns.offered:
            names, sentences = [], [str(refusal)]
        else:
            if isinstance(refusal, UnclearColumn):  # The message is all that there is to choose from.
                refusal.args = (f"{refusal} from {columns.listing()}",)
            raise
    return RosterPreview(names, sentences, columns.offered, name and name.title, seed and seed.title)


def _layout(data: bytes, encoding: str | None, name_column: str | None, notes: Notes) -> Table | list[Entry]:
    try:
        if data.startswith(ZIP):
            return layout_of_workbook(read_sheets(data, notes), name_column, notes)
        text, used = decode(data, encoding)
    except UnreadableFile as error:
        raise bad_roster(str(error)) from None
    if not encoding and used == "cp1252":
        notes.add(
            "The file is not Unicode, so it was read as Windows-1252 (cp1252)."
            " If a name looks wrong, choose another encoding."
        )
    return layout_of_text(text, name_column, notes)
