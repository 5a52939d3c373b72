"""Acting on a tournament from the command line: as whom, and what is said about it."""

import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

import typer

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import tournament_link
from freecell_protocol.tournaments import Claim

from ... import identity
from ...sdk.client import Client
from ...sdk.tournament import Tournament
from ..online import run
from ..output import fail, print_json, printable
from .arguments import tournament_at

PATIENCE = 10
"""Seconds for which a command waits for a server that it has lost."""


@asynccontextmanager
async def attending(
    code: str, url: str, name: str | None, *, organiser: bool = True
) -> AsyncIterator[tuple[Client, Tournament]]:
    """As `name`, or else as the tournament's creator if that was you, or else under your usual name."""
    link = tournament_at(code)
    url = link.url or url
    await Client(url).tournament(link.code)  # A wrong code must leave no new player behind.
    if name is not None:
        await identity.sign_in(url, name)
    name = name or (identity.creator_name(link.code) if organiser else None) or identity.known_name(url)
    if name is None:
        raise Refusal(ErrorCode.NO_NAME, "say who you are with --name")
    async with Client(url, name, patience=PATIENCE) as client:
        tournament = await client.follow(link.code)
        if organiser and not tournament.is_organiser:
            raise Refusal(ErrorCode.NOT_ORGANISER, f"only an organiser can do that, and {name} is not one")
        yield client, tournament


def act(
    code: str,
    url: str,
    name: str | None,
    as_json: bool,
    deed: Callable[[Tournament], Awaitable[str]],
    *,
    organiser: bool = True,
) -> None:
    """Do `deed`, which says in a sentence what it did."""

    async def work() -> None:
        async with attending(code, url, name, organiser=organiser) as (_, t):
            said = await deed(t)
        if as_json:
            print_json({"tournament": t.code, "phase": t.phase, "paused": t.info.paused, "message": said})
        else:
            print(printable(said), flush=True)

    run(work())


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def make_sure(question: str, yes: bool) -> None:
    """Ask a person before something final. A script is not asked."""
    if not yes and can_ask() and not typer.confirm(printable(question), err=True):
        fail("nothing was changed")


def claim_links(share_url: str, code: str, claims: Sequence[Claim]) -> list[dict[str, str]]:
    return [{"name": each.name, "link": tournament_link(share_url, code, each.key)} for each in claims]


def print_links(links: Sequence[dict[str, str]], as_json: bool) -> None:
    for each in links:
        if as_json:
            print_json(each)
        else:
            print(printable(f"{each['link']}  {each['name']}"), flush=True)
