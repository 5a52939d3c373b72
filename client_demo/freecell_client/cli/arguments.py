"""Reading what several commands are given: names, deals, codes and links."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from ..links import read_invitation
from .output import fail

T = TypeVar("T")

Name = Annotated[str | None, typer.Option("--name", metavar="NAME", help="Your name, which is remembered.")]


def read(reader: Callable[[str], T], typed: str) -> T:
    """What `reader` makes of an argument. Its ValueError ends the command."""
    try:
        return reader(typed)
    except ValueError as error:
        fail(str(error), 2)


def _invitation_code(ctx: typer.Context, typed: str | None) -> str | None:
    """A link's server becomes the default of --url."""
    if typed is None:
        return None
    code, url = read(read_invitation, typed)
    if url is not None:
        is_list = any(each.name == "url" and each.multiple for each in ctx.command.params)
        ctx.default_map = {"url": [url] if is_list else url}
    return code


Invitation = Annotated[
    str | None,
    typer.Option(
        "--invitation",
        metavar="CODE",
        envvar="FREECELL_INVITATION",
        callback=_invitation_code,
        is_eager=True,
        help="A moderator's code or link, where a new name needs one.",
    ),
]
