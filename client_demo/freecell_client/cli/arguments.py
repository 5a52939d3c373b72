"""Reading what several commands are given: names, deals, codes and links."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from .output import fail

T = TypeVar("T")

Name = Annotated[str | None, typer.Option("--name", metavar="NAME", help="Your name, which is remembered.")]


def read(reader: Callable[[str], T], typed: str) -> T:
    """What `reader` makes of an argument. Its ValueError ends the command."""
    try:
        return reader(typed)
    except ValueError as error:
        fail(str(error), 2)
