"""Getting into a tournament, or into a race against the server's own rivals."""

import contextlib

from freecell_protocol.errors import Refusal
from freecell_protocol.rooms import Settings

from .links import RoomLink, TournamentLink
from .sdk.client import Client
from .sdk.room import Room
from .sdk.tournament import Tournament

_AGAINST_A_BOT = Settings(public=False, size=2, hints=True, countdown=3)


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


async def sit_ready(client: Client, code: str, bot: str | None = None) -> Room:
    """Take a seat, seat a bot if one is named, and be ready."""
    room = await client.join(code)
    try:
        if bot is not None:
            await room.add_bot(bot)
        if room.phase == "open":
            await room.ready()
    except BaseException:
        await room.close()
        raise
    return room


async def against_bot(client: Client, strength: str) -> Room:
    return await sit_ready(client, (await client.create(_AGAINST_A_BOT)).code, strength)


async def against_ghost(client: Client, race: str, seat: int) -> Room:
    return await sit_ready(client, (await client.race_ghost(race, seat)).code)
