"""`correct` and `replay`: a preview of what they void, and then the deed."""

from collections.abc import Iterator
from typing import Annotated

import typer

from freecell_protocol.to_client import Voids
from freecell_protocol.tournaments import Match

from ...sdk.address import DEFAULT_URL
from ...sdk.tournament import Tournament
from ...terminal.tournament_phrases import match_state
from ..arguments import Name
from ..online import AsJson, Url, run
from ..output import fail, print_json, printable
from .arguments import Code, Yes, entrant_named
from .desk import attending, can_ask, make_sure

MatchId = Annotated[str, typer.Argument(metavar="MATCH", help="Such as W1-2, as `show` prints it.")]


def correct(
    code: Code,
    match: MatchId,
    order: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="The winner, or a heat's finishing order.")
    ] = None,
    draw: Annotated[
        bool, typer.Option("--draw", help="In a round robin or a Swiss: make it a draw.")
    ] = False,
    yes: Yes = False,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Set a match's result, after a preview of what that voids."""
    if bool(order) == draw:
        fail("name the winner, or give --draw", 2)
    _amend(code, match, order or [], yes, url, name, as_json)


def replay(
    code: Code,
    match: MatchId,
    yes: Yes = False,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Have a match played again, after a preview of what that voids."""
    _amend(code, match, None, yes, url, name, as_json)


def _amend(
    code: str, match: str, order: list[str] | None, yes: bool, url: str, name: str | None, as_json: bool
) -> None:
    """No `order` is a replay, and an empty one a draw."""
    match = match.strip().upper()

    async def ask(confirm: Voids | None) -> Voids:
        async with attending(code, url, name) as (_, t):
            winners = [entrant_named(t.info, each) for each in order or ()]
            if order is None:
                voids, deed = await t.replay(match, confirm=confirm), f"has {match} played again"
            else:
                voids = await t.correct(
                    match, [each.entrant for each in winners], draw=not winners, confirm=confirm
                )
                to = ", then ".join(each.name for each in winners)
                deed = f"gives {match} to {to}" if to else f"makes {match} a draw"
            if confirm is None and not as_json:
                for line in _preview(t, deed, voids):
                    print(printable(line), flush=True)
            return voids

    # The question is asked between two connections, so that a slow answer starves no heartbeat.
    voids = run(ask(None))
    if not yes:
        if as_json:
            print_json({"match": match, "voids": voids.matches, "reopens": voids.reopens, "done": False})
        if not can_ask():
            fail("nothing was changed; add --yes to go ahead")
        make_sure("Go ahead?", yes)
    voids = run(ask(voids))
    if as_json:
        print_json({"match": match, "voids": voids.matches, "reopens": voids.reopens, "done": True})
    else:
        voided = f" It voided {', '.join(voids.matches)}." * bool(voids.matches)
        print(printable(f"Done.{voided}" + " The tournament is open again." * voids.reopens), flush=True)


def _preview(t: Tournament, deed: str, voids: Voids) -> Iterator[str]:
    yield f"This {deed}, and voids {'these:' if voids.matches else 'no other match.'}"
    for each in map(t.match, voids.matches):
        yield f"  {each.id}  {each.title}: {', '.join(each.players) or 'nobody'} ({_state(each)})"
    if voids.reopens:
        champion = t.info.champion
        yield "It reopens the tournament" + (f", and {champion} is no longer champion." if champion else ".")


def _state(match: Match) -> str:
    parts = [match.winner and f"won by {match.winner}", match_state(match)]
    return ", ".join(filter(None, parts)) or ("done" if match.status == "done" else "between games")
