"""The organiser's commands."""

from typing import Annotated

import typer

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import name_key
from freecell_protocol.tournaments import Standing, TournamentInfo

from ...sdk.address import DEFAULT_URL
from ...sdk.client import Client
from ...sdk.tournament import Tournament
from ..arguments import Name
from ..online import AsJson, Url, run
from ..output import print_error
from ..times import seconds_in
from .acting import act, attending, claim_links, make_sure, pointing_to_links, print_links
from .arguments import Code, Entrant, Yes, entrant_named, tournament_at

Player = Annotated[
    str, typer.Argument(metavar="PLAYER", help="An entrant's name, or else a player's on this server.")
]


def links(code: Code, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False) -> None:
    """Print the claim links that have not been used."""

    async def work() -> None:
        async with attending(code, url, name) as (client, t):
            if not (claims := await t.claims()) and not as_json:
                print_error("no roster name is waiting to be claimed")
            print_links(claim_links(await client.share_url(), t.code, claims), as_json)

    run(work())


def reissue(
    code: Code, entrant: Entrant, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False
) -> None:
    """Give a roster name a new claim link in place of its old one."""

    async def work() -> None:
        async with attending(code, url, name) as (client, t):
            who, site = entrant_named(t.info, entrant), await client.share_url()
            with pointing_to_links(client.url, t.code, "the old link may no longer work"):
                claim = await t.reissue(who.entrant)
            print_links(claim_links(site, t.code, [claim]), as_json)

    run(work())


def open_check_in(code: Code, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False) -> None:
    """Open check-in: only those who check in will play."""

    async def deed(t: Tournament) -> str:
        await t.open_check_in()
        return "Check-in is open."

    act(code, url, name, as_json, deed)


def remove(
    code: Code, entrant: Entrant, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False
) -> None:
    """Take an entrant out before the start. Only `reinstate` lets them in again."""

    async def deed(t: Tournament) -> str:
        who = entrant_named(t.info, entrant)
        if t.phase == "running":
            raise Refusal(ErrorCode.WRONG_PHASE, "the tournament has started; use disqualify")
        await t.drop(who.entrant)
        return f"Removed {who.name}."

    act(code, url, name, as_json, deed)


def start(code: Code, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False) -> None:
    """Start the tournament now."""

    async def deed(t: Tournament) -> str:
        await t.start()
        absent = [each.name for each in t.info.standings if each.status == "absent"]
        without = f" Not checked in: {', '.join(absent)}." if absent else ""
        return f"Started with {len(t.info.standings) - len(absent)} players.{without}"

    act(code, url, name, as_json, deed)


def pause(code: Code, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False) -> None:
    """Hold back new games and no-show deadlines."""

    async def deed(t: Tournament) -> str:
        await t.pause()
        return "Paused. Games that have begun go on."

    act(code, url, name, as_json, deed)


def resume(code: Code, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False) -> None:
    """Go on after a pause, with fresh no-show deadlines."""

    async def deed(t: Tournament) -> str:
        await t.resume()
        return "Resumed."

    act(code, url, name, as_json, deed)


def extend(
    code: Code,
    by: Annotated[str, typer.Argument(metavar="TIME", help="Such as 90s, 5m or 1h.")],
    match: Annotated[str | None, typer.Option("--match", metavar="MATCH", help="Such as W1-2.")] = None,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Put off a match's no-show deadline or, with no match, the set start."""
    seconds = seconds_in(by)

    async def deed(t: Tournament) -> str:
        await t.extend(seconds, match)
        return f"Put off {f'the deadline of {match.upper()}' if match else 'the start'} by {seconds} s."

    act(code, url, name, as_json, deed)


def disqualify(
    code: Code,
    entrant: Entrant,
    yes: Yes = False,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Put an entrant out. Their opponents get walkovers."""
    make_sure(f"Disqualify {entrant}?", yes)

    async def deed(t: Tournament) -> str:
        who, done = entrant_named(t.info, entrant), "Disqualified" if t.phase == "running" else "Removed"
        await t.drop(who.entrant)
        return f"{done} {who.name}."

    act(code, url, name, as_json, deed)


def appoint(
    code: Code,
    player: Player,
    outsider: Annotated[
        bool, typer.Option("--outsider", help="Mean the server's player of that name, and not an entrant.")
    ] = False,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Make an entrant, or another player of this server, a co-organiser."""
    link = tournament_at(code)
    entrant = None if outsider else _entry(run(Client(link.url or url).tournament(link.code)), player)
    if entrant is None:
        make_sure(f"{player} is not an entrant. Give this server's {player} the controls?", outsider)

    async def deed(t: Tournament) -> str:
        await t.appoint(player if entrant is None else entrant.entrant, outsider=outsider)
        return f"{player} is a co-organiser."

    act(code, url, name, as_json, deed)


def dismiss(
    code: Code, player: Player, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False
) -> None:
    """Take a co-organiser's powers back."""

    async def deed(t: Tournament) -> str:
        is_listed = any(name_key(each.name) == name_key(player) for each in t.info.organisers)
        entrant = None if is_listed else _entry(t.info, player)
        await t.dismiss(player if entrant is None else entrant.entrant)
        return f"{player} is no longer a co-organiser."

    act(code, url, name, as_json, deed)


def _entry(t: TournamentInfo, name: str) -> Standing | None:
    return next((each for each in t.standings if name_key(each.name) == name_key(name)), None)


def cancel(
    code: Code, yes: Yes = False, url: Url = DEFAULT_URL, name: Name = None, as_json: AsJson = False
) -> None:
    """End the tournament for good, with no result."""
    make_sure("Cancel the tournament for everyone? It cannot be undone.", yes)

    async def deed(t: Tournament) -> str:
        await t.cancel()
        return "Cancelled."

    act(code, url, name, as_json, deed)
