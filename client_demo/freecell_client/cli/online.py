"""What the commands that talk to a server share."""

import asyncio
from collections.abc import Coroutine
from typing import Annotated, Any, TypeVar

import typer

from freecell_protocol.errors import ErrorCode, Refusal

from ..sdk.address import DEFAULT_URL, Address
from ..sdk.errors import Cancelled, Unreachable
from .output import fail

T = TypeVar("T")

_ADVICE: dict[str, str] = {
    ErrorCode.BAD_TOKEN: " (see `freecell-race sign-in --help`)",
    ErrorCode.NEEDS_INVITATION: ", and give it with --invitation",
}


def _address(url: str) -> str:
    try:
        return str(Address.parse(url))
    except ValueError as error:
        fail(str(error), 2)


Url = Annotated[
    str, typer.Option("--url", metavar="URL", envvar="FREECELL_URL", callback=_address, help="The server.")
]
Urls = Annotated[
    list[str] | None,
    typer.Option(
        "--url",
        metavar="URL",
        envvar="FREECELL_URL",
        callback=lambda urls: [_address(url) for url in urls or [DEFAULT_URL]],
        help=f"The server, {DEFAULT_URL} by default. Repeat it to spread over several nodes.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object per line.")]
Limit = Annotated[int, typer.Option(metavar="N", min=1, max=100, help="At most this many.")]
Offset = Annotated[int, typer.Option(metavar="N", min=0, max=10**9, help="Skip this many.")]


def run(work: Coroutine[Any, Any, T]) -> T:
    """Run a command's work, and turn what the server or the network did wrong into one line."""
    try:
        return asyncio.run(work)
    except Refusal as refusal:
        fail(f"{refusal}{_ADVICE.get(refusal.code, '')}")
    except (Unreachable, Cancelled) as error:
        fail(str(error))
