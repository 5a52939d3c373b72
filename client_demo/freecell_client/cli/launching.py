"""Opening the full screen, and all that can go wrong before it opens."""

import sys
from typing import TYPE_CHECKING, TypeAlias

import typer

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import room_link, tournament_link

from .. import identity
from ..entering import find_trial, what_code_names
from ..links import ChallengeLink, Destination, PrivateLink, RoomLink, TournamentLink, TrialLink
from ..sdk.client import Client
from ..sdk.room import Room
from ..sdk.tournament import Tournament
from .claiming import name_for_claim
from .output import fail, printable

if TYPE_CHECKING:
    from ..terminal.app import RaceApp

_NAME_REFUSED = (ErrorCode.NAME_TAKEN, ErrorCode.BAD_NAME, ErrorCode.BAD_TOKEN, ErrorCode.NEEDS_INVITATION)
_Watchable: TypeAlias = RoomLink | TournamentLink | TrialLink


async def open_app(
    url: str,
    link: Destination | PrivateLink | None,
    name: str | None,
    *,
    quick: bool = False,
    invitation: str | None = None,
) -> None:
    client, problem = Client(url), ""
    await client.connect()
    place: Destination | None = None
    if isinstance(link, ChallengeLink):
        place = await _look_for_run(client, link)
    elif isinstance(link, RoomLink | TournamentLink | TrialLink):
        place = await _look(client, link, to_play=True)
    code = place.code if isinstance(place, RoomLink) else place
    share_url = await client.share_url()
    _require_terminal()
    if isinstance(place, TournamentLink):
        name = await name_for_claim(url, place, name, invitation)
    if isinstance(link, PrivateLink):
        client = await identity.adopt(url, link.token)
    elif (name := name or identity.usual_name(url)) is not None:
        try:
            client = await identity.sign_in(url, name, invitation)
        except Refusal as refusal:
            if refusal.code not in _NAME_REFUSED:
                raise
            problem = str(refusal)

    from ..terminal.app import RaceApp

    await _show(
        RaceApp(client, share_url=share_url, code=code, quick=quick, problem=problem, invitation=invitation)
    )


async def open_to_watch(
    url: str, link: _Watchable, name: str | None, caster_key: str | None, invitation: str | None
) -> None:
    client = Client(url, patience=None)
    link = await _look(client, link, caster_key)
    share_url = await client.share_url()
    _require_terminal()
    if name is not None:
        client = await identity.sign_in(url, name, invitation)
    elif (name := identity.known_name(url)) is not None:
        try:
            client = await identity.sign_in(url, name)
        except Refusal as refusal:
            if refusal.code not in _NAME_REFUSED:
                raise
    watching: Room | Tournament | TrialLink
    if isinstance(link, RoomLink):
        watching = await client.watch(link.code, caster_key=caster_key)
    else:
        watching = await client.follow(link.code) if isinstance(link, TournamentLink) else link

    from ..terminal.app import RaceApp

    await _show(
        RaceApp(client, share_url=share_url, watching=watching, caster_key=caster_key, invitation=invitation)
    )


async def _look(
    stranger: Client, link: _Watchable, caster_key: str | None = None, *, to_play: bool = False
) -> _Watchable:
    """Check the address, the code and the key, leaving no trace, and find out what a bare code names."""
    async with stranger:
        if isinstance(link, RoomLink) and link.url is None:
            link = await what_code_names(stranger, link.code)
        if isinstance(link, RoomLink):
            try:
                await stranger.watch(link.code, caster_key=caster_key)
            except Refusal as refusal:
                # A sealed room is shut to a stranger, but may be this player's own try.
                if not to_play or refusal.code != ErrorCode.NOT_ALLOWED:
                    raise
        elif isinstance(link, TrialLink):
            await (await find_trial(stranger, link)).read(limit=1)
        else:
            await stranger.tournament(link.code)
    return link


async def _look_for_run(stranger: Client, link: ChallengeLink) -> ChallengeLink:
    report = await stranger.race(link.code)
    if report.sealed:
        raise Refusal(ErrorCode.NOT_ALLOWED, f"race {link.code} is sealed, so it has no ghosts yet")
    if report.phase != "finished":
        raise Refusal(ErrorCode.WRONG_PHASE, f"race {link.code} has not finished, so it has no ghosts")
    if not any(racer.seat == link.seat and (racer.moves or racer.ghost) for racer in report.standings):
        raise Refusal(ErrorCode.NOT_FOUND, f"race {link.code} has no run in seat {link.seat}; check the link")
    return link


def has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def _require_terminal() -> None:
    if not has_terminal():
        fail("this command needs a terminal; in a script, use `rooms --json`, `bots` or the SDK", 2)


async def _show(app: "RaceApp") -> None:
    try:
        await app.run_async()
    finally:
        await app.session.client.close()
    if app.return_code:
        raise typer.Exit(app.return_code)
    if (code := app.kept_entry) is not None:
        link = tournament_link(app.session.client.url, code)
        print(printable(f"You are still entered. To go back: freecell-race tournament join {link}"))
    elif (code := app.kept_seat) is not None:
        link = room_link(app.session.client.url, code)
        print(printable(f"Your seat is kept. To go back: freecell-race play {link}"))
