"""`correct`, `replay` and `reinstate`: a preview of what they change, and then the deed."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Annotated

import typer

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import name_key
from freecell_protocol.to_client import Voids
from freecell_protocol.tournaments import Match

from ...sdk.address import DEFAULT_URL
from ...sdk.tournament import Tournament
from ...terminal.tournament_phrases import match_state
from ..arguments import Name
from ..online import AsJson, Url, run
from ..output import can_ask, fail, print_json, printable
from .acting import attending, make_sure
from .arguments import Code, Entrant, Yes, entrant_named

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


def reinstate(
    code: Code,
    entrant: Entrant,
    yes: Yes = False,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Put back someone who was removed or disqualified, or withdrew, after a preview."""

    async def ask(t: Tournament, confirm: Voids | None) -> tuple[Voids, str]:
        dropped = await t.dropped()
        if (
            who := next((each for each in dropped if name_key(each.name) == name_key(entrant)), None)
        ) is None:
            names = ", ".join(each.name for each in dropped[:10]) or "nobody"
            raise Refusal(ErrorCode.NOT_FOUND, f"{entrant} is not among those who are out: {names}")
        return await t.reinstate(who.entrant, confirm=confirm), f"reinstates {who.name}"

    _preview_and_do(code, ask, {"name": entrant}, yes, url, name, as_json)


def _amend(
    code: str, match: str, order: list[str] | None, yes: bool, url: str, name: str | None, as_json: bool
) -> None:
    """No `order` is a replay, and an empty one a draw."""
    match = match.strip().upper()

    async def ask(t: Tournament, confirm: Voids | None) -> tuple[Voids, str]:
        if order is None:
            return await t.replay(match, confirm=confirm), f"has {match} played again"
        winners = [entrant_named(t.info, each) for each in order]
        voids = await t.correct(match, [each.entrant for each in winners], draw=not winners, confirm=confirm)
        to = ", then ".join(each.name for each in winners)
        return voids, f"gives {match} to {to}" if to else f"makes {match} a draw"

    _preview_and_do(code, ask, {"match": match}, yes, url, name, as_json)


def _preview_and_do(
    code: str,
    ask: Callable[[Tournament, Voids | None], Awaitable[tuple[Voids, str]]],
    subject: dict[str, object],
    yes: bool,
    url: str,
    name: str | None,
    as_json: bool,
) -> None:
    """`ask` previews or confirms, and also gives the deed in words."""

    async def visit(confirm: Voids | None) -> Voids:
        async with attending(code, url, name) as (_, t):
            voids, deed = await ask(t, confirm)
            if confirm is None and not as_json:
                for line in _preview(t, deed, voids):
                    print(printable(line), flush=True)
            return voids

    # The question is asked between two connections, so that a slow answer starves no heartbeat.
    voids = run(visit(None))
    told = subject | {"voids": voids.matches, "reopens": voids.reopens, "effects": voids.effects}
    if not yes:
        if as_json:
            print_json(told | {"done": False})
        if not can_ask():
            fail("nothing was changed; add --yes to go ahead")
        make_sure("Go ahead?", yes)
    voids = run(visit(voids))
    if as_json:
        print_json(told | {"reopens": voids.reopens, "done": True})
    else:
        voided = f" It voided {', '.join(voids.matches)}." * bool(voids.matches)
        print(printable(f"Done.{voided}" + " The tournament is open again." * voids.reopens), flush=True)


def _preview(t: Tournament, deed: str, voids: Voids) -> Iterator[str]:
    yield f"This {deed}, and voids {'these:' if voids.matches else 'no other match.'}"
    for each in map(t.match, voids.matches):
        yield f"  {each.id}  {each.title}: {', '.join(each.players) or 'nobody'} ({_state(each)})"
    if voids.reopens:
        yield "It reopens the tournament."
    yield from voids.effects


def _state(match: Match) -> str:
    parts = [match.winner and f"won by {match.winner}", match_state(match)]
    return ", ".join(filter(None, parts)) or ("done" if match.status == "done" else "between games")
