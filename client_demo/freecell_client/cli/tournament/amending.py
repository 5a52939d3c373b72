"""`correct` and `replay`: a preview of what they void, and then the deed."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ...sdk.address import DEFAULT_URL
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

    async def ask(confirm: Sequence[str] | None) -> list[str]:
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
                print(printable(f"This {deed}, and voids {'these:' if voids else 'no other match.'}"))
                for each in map(t.match, voids):
                    state = f"won by {each.winner}" if each.winner else each.status
                    print(
                        printable(f"  {each.id}  {each.title}: {', '.join(each.players)} ({state})"),
                        flush=True,
                    )
            return voids

    # The question is asked between two connections, so that a slow answer starves no heartbeat.
    voids = run(ask(None))
    if not yes:
        if as_json:
            print_json({"match": match, "voids": voids, "done": False})
        if not can_ask():
            fail("nothing was changed; add --yes to go ahead")
        make_sure("Go ahead?", yes)
    run(ask(voids))
    if as_json:
        print_json({"match": match, "voids": voids, "done": True})
    else:
        print("Done.", flush=True)
