"""Acting on a tournament from the command line: as whom, and what is said about it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Literal

import typer

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import tournament_link
from freecell_protocol.text import name_key
from freecell_protocol.tournaments import Claim, TournamentInfo

from ... import identity
from ...sdk.client import Client
from ...sdk.errors import Unreachable
from ...sdk.tournament import Tournament
from ..online import run
from ..output import can_ask, fail, print_json, printable
from .arguments import tournament_at

PATIENCE = 10
"""Seconds for which a command waits for a server that it has lost."""


_PASSING = (ErrorCode.UNAVAILABLE, ErrorCode.INTERNAL, ErrorCode.LIMIT)

Role = Literal["organiser", "entrant", "newcomer"]


@asynccontextmanager
async def attending(
    code: str, url: str, name: str | None, *, role: Role = "organiser", invitation: str | None = None
) -> AsyncIterator[tuple[Client, Tournament]]:
    """As `name`, or else as the tournament's creator if that was you, or else under your usual name.

    A wrong code or name leaves no new player behind, and is not remembered. Only a newcomer's may be new.
    """
    link = tournament_at(code)
    url = link.url or url
    info = await Client(url).tournament(link.code)
    if name is not None:
        _check_name(info, url, name, role)
    creator = identity.creator_name(link.code) if role == "organiser" else None
    if (who := name or creator or identity.known_name(url)) is None:
        raise Refusal(ErrorCode.NO_NAME, "say who you are with --name")
    async with Client(url, who, patience=PATIENCE, invitation=invitation, device=identity.DEVICE) as client:
        tournament = await client.follow(link.code)
        if role == "organiser" and not tournament.is_organiser:
            raise _not_an_organiser(tournament.info, who)
        if name is not None and (role != "entrant" or tournament.me is not None):
            identity.keep(url, client)
        yield client, tournament


def _check_name(t: TournamentInfo, url: str, name: str, role: Role) -> None:
    if not name.strip():
        raise Refusal(ErrorCode.BAD_NAME, "a player's name cannot be empty")
    if role == "organiser" and name_key(name) not in {name_key(each.name) for each in t.organisers}:
        raise _not_an_organiser(t, name)
    # An entrant may be listed under a roster's name, so the standings cannot tell.
    if role == "entrant" and not identity.has_used(url, name):
        raise Refusal(ErrorCode.NOT_FOUND, f"you have not played as {name} on this server; check --name")


def _not_an_organiser(t: TournamentInfo, name: str) -> Refusal:
    names = ", ".join(each.name for each in t.organisers)
    return Refusal(ErrorCode.NOT_ORGANISER, f"only an organiser ({names}) can do that, and {name} is not one")


def act(
    code: str,
    url: str,
    name: str | None,
    as_json: bool,
    deed: Callable[[Tournament], Awaitable[str]],
    *,
    role: Role = "organiser",
) -> None:
    """Do `deed`, which says in a sentence what it did."""

    async def work() -> None:
        async with attending(code, url, name, role=role) as (_, t):
            said = await deed(t)
        if as_json:
            print_json({"tournament": t.code, "phase": t.phase, "paused": t.info.paused, "message": said})
        else:
            print(printable(said), flush=True)

    run(work())


def make_sure(question: str, yes: bool) -> None:
    """Ask a person before something final. A script is not asked."""
    if not yes and can_ask() and not typer.confirm(printable(question), err=True):
        fail("nothing was changed")


@contextmanager
def pointing_to_links(url: str, code: str, state: str) -> Iterator[None]:
    """If the server fails to give new claim links, tell the `state` of things and how to go on."""
    try:
        yield
    except (Refusal, Unreachable) as error:
        if isinstance(error, Refusal) and error.code not in _PASSING:
            raise
        again = f"freecell-race tournament links {tournament_link(url, code)}"
        raise Refusal(
            ErrorCode.UNAVAILABLE, f"{error}; {state}, so get the claim links with: {again}"
        ) from error


def claim_links(share_url: str, code: str, claims: Sequence[Claim]) -> list[dict[str, str]]:
    return [{"name": each.name, "link": tournament_link(share_url, code, each.key)} for each in claims]


def print_links(links: Sequence[dict[str, str]], as_json: bool) -> None:
    for each in links:
        if as_json:
            print_json(each)
        else:
            print(printable(f"{each['link']}  {each['name']}"), flush=True)
