"""Reading what the tournament commands are given: codes and links, names and times."""

import difflib
import re
from datetime import datetime, time, timedelta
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

_UNITS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}
_LONGEST_SECONDS = 7 * 86_400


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


def seconds_in(typed: str) -> int:
    """`90`, `90s`, `5m` or `1h`."""
    parts = re.fullmatch(r"\+?(\d{1,7}) ?(s|m|min|h|)", typed.strip().lower())
    if parts is None or not 0 < (seconds := int(parts[1]) * _UNITS[parts[2]]) <= _LONGEST_SECONDS:
        fail(f"{typed} is not a length of time: one is like 90s, 5m or 1h, and at most a week", 2)
    return seconds


def moment(typed: str, now: datetime) -> int:
    """`+10m`, the next `19:30`, or an ISO date and time, as milliseconds since 1970. `now` is local."""
    try:
        if typed.startswith("+"):
            return int(now.timestamp() + seconds_in(typed)) * 1000
        if re.fullmatch(r"\d?\d:\d\d", typed):
            at = datetime.combine(now.date(), time.fromisoformat(typed.zfill(5)))
            return int((at if at > now else at + timedelta(days=1)).timestamp()) * 1000
        if ":" not in typed:
            raise ValueError("a date alone does not say when")
        return max(0, int(datetime.fromisoformat(typed).timestamp()) * 1000)
    except (ValueError, OverflowError):
        fail(f"{typed} is not a time: one is like 19:30, '2031-05-04 19:30' or +10m", 2)
