"""What every command prints: JSON lines, other people's text, and errors."""

import json
import sys
from typing import NoReturn

import typer


def printable(text: str) -> str:
    """`text` with escape codes, line breaks and other unprintable characters spelled out."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def print_json(record: object) -> None:
    """One JSON object on one line, sent at once so that a script can follow along."""
    print(json.dumps(record), flush=True)


def print_error(message: str) -> None:
    print(f"freecell-race: {printable(message)}", file=sys.stderr)


def fail(message: str, status: int = 1) -> NoReturn:
    """End the command with one line on standard error."""
    print_error(message)
    raise typer.Exit(status)
