"""`freecell-race play` and `watch`."""

from typing import Annotated

import typer

from ..links import ChallengeLink, PrivateLink, RoomLink, read_link
from ..sdk.address import DEFAULT_URL
from .arguments import Name, read
from .launching import open_app, open_to_watch
from .online import Url, run
from .output import fail


def play(
    code: Annotated[
        str | None,
        typer.Argument(
            metavar="[CODE]", help="A room's code or link, a challenge link, or your private link."
        ),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Queue for a rated race with whoever else waits.")
    ] = False,
    url: Url = DEFAULT_URL,
    name: Name = None,
) -> None:
    """Race in the terminal: from the lobby, a link or the queue."""
    link = None if code is None else read(read_link, code)
    if isinstance(link, PrivateLink) and name is not None:
        fail("a private link already says who you are; leave out --name", 2)
    if quick and link is not None and not isinstance(link, PrivateLink):
        fail("--quick finds a room for you; leave out the code or link", 2)
    if isinstance(link, RoomLink) and link.caster_key is not None:
        run(open_to_watch(link.url or url, link, name, link.caster_key))
    else:
        run(open_app((link and link.url) or url, link, name, quick=quick))


def watch(
    code: Annotated[str, typer.Argument(metavar="CODE", help="A room's code or link.")],
    url: Url = DEFAULT_URL,
    name: Name = None,
    caster_key: Annotated[
        str | None,
        typer.Option(
            metavar="KEY",
            envvar="FREECELL_CASTER_KEY",
            help="See every board with no delay.",
        ),
    ] = None,
) -> None:
    """Watch a race in the terminal. It takes a name only to chat."""
    link = read(read_link, code)
    if isinstance(link, PrivateLink):
        fail("that is a private link; give it to `freecell-race play`", 2)
    if isinstance(link, ChallengeLink):
        fail("that is a challenge link; give it to `freecell-race play`", 2)
    run(open_to_watch(link.url or url, link, name, caster_key or link.caster_key))
