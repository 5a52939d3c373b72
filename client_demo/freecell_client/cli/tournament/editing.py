"""`freecell-race tournament edit`."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from freecell_protocol.engine import Supermove
from freecell_protocol.text import plain
from freecell_protocol.tournaments import Format, Plain

from ...sdk.address import DEFAULT_URL
from ...sdk.tournament import Tournament
from ..arguments import Name
from ..online import AsJson, Url
from ..output import fail
from ..times import moment
from .acting import act
from .arguments import Code

Count = Annotated[int | None, typer.Option(metavar="N", min=1, max=4096)]
CountOrAny = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=4096, help="0 leaves it to the field.")
]
Seconds = Annotated[int | None, typer.Option(metavar="SECONDS", min=-1, max=86_400)]


def edit(
    code: Code,
    title: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    kind: Annotated[Format | None, typer.Option("--format")] = None,
    roster_only: Annotated[bool | None, typer.Option("--roster-only/--open")] = None,
    unlisted: Annotated[bool | None, typer.Option("--unlisted/--listed")] = None,
    size: CountOrAny = None,
    seeding: Literal["list", "random", "rating"] | None = None,
    best_of: Count = None,
    third_place: bool | None = None,
    rounds: CountOrAny = None,
    heat_size: Count = None,
    advance: Count = None,
    starts_at: Annotated[str | None, typer.Option(metavar="TIME", help="A time, or by-hand.")] = None,
    check_in: Seconds = None,
    no_show: Seconds = None,
    time_limit: Seconds = None,
    grace: Seconds = None,
    countdown: Seconds = None,
    spectator_delay: Seconds = None,
    supermove: Supermove | None = None,
    autoplay: bool | None = None,
    undo: bool | None = None,
    hints: bool | None = None,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Change settings before the start. The options mean what they do for `create`."""
    given: dict[str, Plain] = {
        "name": title and plain(title),
        "format": kind,
        "open": None if roster_only is None else not roster_only,
        "public": None if unlisted is None else not unlisted,
        "size": size,
        "seeding": seeding,
        "best_of": best_of,
        "third_place": third_place,
        "rounds": rounds,
        "heat_size": heat_size,
        "advance": advance,
        "starts_at": starts_at if starts_at in (None, "by-hand") else moment(str(starts_at), datetime.now()),
        "check_in": check_in,
        "no_show": no_show,
        "time_limit": time_limit,
        "grace": grace,
        "countdown": countdown,
        "spectator_delay": spectator_delay,
        "supermove": supermove,
        "autoplay": autoplay,
        "undo": undo,
        "hints": hints,
    }
    unset = {("size", 0), ("rounds", 0), ("starts_at", "by-hand"), ("spectator_delay", -1)}
    changes = {
        key: None if (key, value) in unset else value for key, value in given.items() if value is not None
    }
    if not changes:
        fail("give a setting to change, such as --title or --starts-at", 2)

    async def deed(t: Tournament) -> str:
        await t.edit(**changes)
        return " ".join(("The settings are saved.", *t.info.notices))

    act(code, url, name, as_json, deed)
