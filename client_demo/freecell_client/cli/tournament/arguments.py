"""Reading what the tournament commands are given: codes, links and names."""

import difflib
from typing import Annotated

import typer

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import name_key
from freecell_protocol.tournaments import Standing, TournamentInfo

from ...links import RoomLink, TournamentLink, read_link
from ..output import fail

Code = Annotated[str, typer.Argument(metavar="CODE", help="The tournament's code or link.")]
Entrant = Annotated[str, typer.Argument(metavar="NAME", help="An entrant's name.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


def tournament_at(typed: str) -> TournamentLink:
    try:
        link = read_link(typed)
    except ValueError:
        link = None
    if isinstance(link, RoomLink) and link.url is None:
        return TournamentLink(link.code)
    if not isinstance(link, TournamentLink):
        fail(
            "that is not a tournament's code or link: a code is like K7QX4M, and a link ends in /t/K7QX4M", 2
        )
    return link


def entrant_named(t: TournamentInfo, name: str) -> Standing:
    """Raises Refusal."""
    by_key = {name_key(each.name): each for each in t.standings}
    if (entrant := by_key.get(name_key(name))) is not None:
        return entrant
    near = "".join(
        f"; did you mean {by_key[key].name}?" for key in difflib.get_close_matches(name_key(name), by_key, 1)
    )
    raise Refusal(ErrorCode.NOT_FOUND, f"no entrant is called {name}{near}")
