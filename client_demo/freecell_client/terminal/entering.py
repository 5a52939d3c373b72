"""Getting into a tournament, from the command line or the lobby."""

import contextlib

from freecell_protocol.errors import Refusal

from ..sdk.client import Client
from ..sdk.tournament import Tournament
from .links import RoomLink, TournamentLink


async def room_or_tournament(client: Client, code: str) -> RoomLink | TournamentLink:
    """A bare code does not say which it is. One that is neither is left to fail as a room."""
    with contextlib.suppress(Refusal):
        await client.tournament(code)
        return TournamentLink(code)
    return RoomLink(code)


async def take_part(tournament: Tournament, key: str | None) -> None:
    """Enter or claim, and check in if that is open. Someone who is out may still come back to look."""
    me = tournament.me
    if me is None or (not tournament.is_over and (key is not None or me.status in ("in", "absent"))):
        await tournament.enter(key)
