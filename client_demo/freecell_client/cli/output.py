"""What every command prints: JSON lines, tables, other people's text, and errors."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

import msgspec
import typer
from rich.cells import cell_len

from ..sanitise import sanitise


def printable(text: str) -> str:
    """`text` with escape codes, line breaks and other unprintable characters spelled out."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def print_json(record: object) -> None:
    """One JSON object on one line, sent at once so that a script can follow along."""
    print(json.dumps(record), flush=True)


def print_records(records: Iterable[msgspec.Struct]) -> None:
    for each in records:
        print_json(msgspec.to_builtins(each))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """A heading that begins with `>` is of a column set to the right. Nothing is cut, so links stay whole."""
    if not rows:
        return
    cells = [
        [each.lstrip(">") for each in headings],
        *([sanitise(str(cell)) for cell in row] for row in rows),
    ]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        line = []
        for heading, width, cell in zip(headings, widths, row, strict=True):
            gap = " " * (width - cell_len(cell))
            line.append(gap + cell if heading.startswith(">") else cell + gap)
        print("  ".join(line).rstrip(), flush=True)


def can_ask() -> bool:
    """Whether a person is at the keyboard, rather than a script."""
    return sys.stdin is not None and sys.stdin.isatty()


def print_error(message: str) -> None:
    print(f"freecell-race: {printable(message)}", file=sys.stderr)


def fail(message: str, status: int = 1) -> NoReturn:
    """End the command with one line on standard error."""
    print_error(message)
    raise typer.Exit(status)
