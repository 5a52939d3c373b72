"""A player's commands."""

from typing import Annotated

import msgspec
import typer

from ...entering import take_part
from ...links import TournamentLink
from ...sdk.address import DEFAULT_URL
from ...sdk.tournament import Tournament
from ...terminal.tournament_phrases import entry_state
from ..arguments import Invitation, Name
from ..claiming import name_for_claim
from ..launching import has_terminal, open_app
from ..online import AsJson, Url, run
from ..output import print_json, printable
from .acting import act, attending, make_sure
from .arguments import Code, Yes, entrant_named, tournament_at


def join(
    code: Code,
    url: Url = DEFAULT_URL,
    name: Name = None,
    invitation: Invitation = None,
    as_json: AsJson = False,
) -> None:
    """Enter, or claim a roster name by its link, and play.

    With --json or with no terminal, it only enters and checks in.
    """
    link = tournament_at(code)
    if has_terminal() and not as_json:
        run(open_app(link.url or url, link, name, invitation=invitation))
    else:
        run(_enter(code, link, link.url or url, name, invitation, as_json))


async def _enter(
    code: str, link: TournamentLink, url: str, name: str | None, invitation: str | None, as_json: bool
) -> None:
    name = await name_for_claim(url, link, name, invitation)
    async with attending(code, url, name, role="newcomer", invitation=invitation) as (_, t):
        await take_part(t, link.key)
    assert t.me is not None
    if as_json:
        print_json({"tournament": t.code} | msgspec.to_builtins(t.me))
    else:
        print(printable(entry_state(t.me)), flush=True)


def check_in(
    code: Code,
    entrants: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="For an organiser: whom to check in.")
    ] = None,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Say that you are here or, as an organiser, that others are."""

    async def deed(t: Tournament) -> str:
        named = [entrant_named(t.info, each) for each in entrants or ()]
        if not named:
            await t.check_in()
            return "Checked in."
        for each in named:
            await t.check_in(each.entrant)
        return f"Checked in {', '.join(each.name for each in named)}."

    act(code, url, name, as_json, deed, role="organiser" if entrants else "entrant")


def withdraw(
    code: Code, yes: Yes = False, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False
) -> None:
    """Leave a tournament. After its start, only an organiser can undo that."""
    make_sure("Withdraw from the tournament?", yes)

    async def deed(t: Tournament) -> str:
        await t.withdraw()
        return "You have withdrawn."

    act(code, url, name, as_json, deed, role="entrant")


def release(code: Code, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False) -> None:
    """Give back a roster name that you claimed by mistake."""

    async def deed(t: Tournament) -> str:
        await t.release()
        return "The name is free again, and its link works."

    act(code, url, name, as_json, deed, role="entrant")
