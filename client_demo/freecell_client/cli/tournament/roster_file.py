"""The options that give a command a roster file, and reading it."""

from typing import Annotated

import typer

from freecell_protocol.errors import Refusal
from freecell_protocol.files.columns import UnclearNames, UnclearSeeds
from freecell_protocol.files.decoding import UnreadableFile
from freecell_protocol.roster import RosterPreview, preview_roster

from ..output import fail, print_error
from ..textfile import read_bytes

Roster = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="One name a line, or a table in CSV or .xlsx; - is standard input."),
]
NameColumn = Annotated[
    str | None, typer.Option(metavar="HEADER", help="The roster's column that holds the names.")
]
SeedColumn = Annotated[
    str | None,
    typer.Option(metavar="HEADER", help="The column that holds the seeds; '' keeps the file's order."),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The roster's encoding, if it is an old one such as cp1251."),
]

_OPTIONS: dict[type[Exception], str] = {UnclearNames: "--name-column", UnclearSeeds: "--seed-column"}


def read_roster_file(
    path: str | None, name_column: str | None, seed_column: str | None, encoding: str | None
) -> RosterPreview:
    """No names if there is no `path`. Its notes go to standard error, and a problem ends the command."""
    if path is None:
        if name_column is not None or seed_column is not None:
            fail("--name-column and --seed-column are for --roster FILE", 2)
        return RosterPreview([], [])
    where = "standard input" if path == "-" else path
    try:
        roster = preview_roster(
            read_bytes(path), name_column=name_column, seed_column=seed_column, encoding=encoding
        )
    except (UnreadableFile, Refusal) as error:
        option = f", with {_OPTIONS[type(error)]}" if type(error) in _OPTIONS else ""
        fail(f"{where}: {error}{option}{_encoding_advice(str(error))}", 2)
    for note in roster.notes:
        print_error(f"{where}: {note.removesuffix('.')}{_encoding_advice(note)}")
    return roster


def _encoding_advice(message: str) -> str:
    return " (--encoding takes a name such as cp1250)" if "another encoding" in message else ""
