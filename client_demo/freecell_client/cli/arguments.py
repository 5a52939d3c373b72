"""Reading what several commands are given: names, codes and links."""

from typing import Annotated

import typer

from ..links import Destination, PrivateLink, read_link
from .output import fail


def decoded(text: str | None) -> str | None:
    if text is not None and text.encode(errors="replace").decode() != text:
        fail(f"{text} is not text in this terminal's encoding", 2)
    return text


Name = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", callback=decoded, help="Your name, which is remembered."),
]


def place_at(typed: str) -> Destination | PrivateLink:
    try:
        return read_link(typed)
    except ValueError as error:
        fail(str(error), 2)
