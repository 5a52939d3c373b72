"""`freecell-race play` and `watch`."""

from typing import Annotated

import typer

from ..links import ChallengeLink, PrivateLink, RoomLink, TrialLink, read_link
from ..sdk.address import DEFAULT_URL
from .arguments import Invitation, Name, read
from .launching import open_app, open_to_watch
from .online import Url, run
from .output import fail


def play(
    code: Annotated[
        str | None,
        typer.Argument(
            metavar="[CODE]",
            help="The code or link of a room, tournament or trial, a challenge link, or your private link.",
        ),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Queue for a rated race with whoever else waits.")
    ] = False,
    daily: Annotated[bool, typer.Option("--daily", help="Play today's daily deal.")] = False,
    url: Url = DEFAULT_URL,
    name: Name = None,
    invitation: Invitation = None,
) -> None:
    """Race in the terminal: from the lobby, a link, the queue or the daily deal."""
    link = None if code is None else read(read_link, code)
    if isinstance(link, PrivateLink) and name is not None:
        fail("a private link already says who you are; leave out --name", 2)
    if quick and link is not None and not isinstance(link, PrivateLink):
        fail("--quick finds a room for you; leave out the code or link", 2)
    if daily and (quick or link is not None):
        fail("--daily goes to today's daily deal; leave out --quick, and any code or link", 2)
    if daily:
        link = TrialLink(None)
    if isinstance(link, RoomLink) and link.caster_key is not None:
        run(open_to_watch(link.url or url, link, name, link.caster_key, invitation))
    else:
        run(open_app((link and link.url) or url, link, name, quick=quick, invitation=invitation))


def watch(
    code: Annotated[
        str, typer.Argument(metavar="CODE", help="The code or link of a room, tournament or trial.")
    ],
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
    invitation: Invitation = None,
) -> None:
    """Watch a race in the terminal. It takes a name only to chat."""
    link = read(read_link, code)
    if isinstance(link, PrivateLink):
        fail("that is a private link; give it to `freecell-race play`", 2)
    if isinstance(link, ChallengeLink):
        fail("that is a challenge link; give it to `freecell-race play`", 2)
    if not isinstance(link, TrialLink):
        caster_key = caster_key or link.caster_key
    run(open_to_watch(link.url or url, link, name, caster_key, invitation))
