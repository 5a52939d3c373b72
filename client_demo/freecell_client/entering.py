"""Getting into a tournament or a trial, or into a race against the server's own rivals."""

import contextlib

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Settings

from .links import RoomLink, TournamentLink, TrialLink
from .sdk.client import Client
from .sdk.room import Room
from .sdk.tournament import Tournament
from .sdk.trial import Trial

_AGAINST_A_BOT = Settings(public=False, size=2, hints=True, countdown=3)


async def what_code_names(client: Client, code: str) -> RoomLink | TournamentLink | TrialLink:
    """A bare code does not say what it is. One that names nothing is left to fail as a room."""
    with contextlib.suppress(Refusal):
        await client.tournament(code)
        return TournamentLink(code)
    # Each miss counts against the address, so a room's code is not also tried as a trial's.
    try:
        await client.race(code)
    except Refusal as refusal:
        if refusal.code == ErrorCode.NOT_FOUND:
            with contextlib.suppress(Refusal):
                await client.trial(code).read(limit=1)
                return TrialLink(code)
    return RoomLink(code)


async def find_trial(client: Client, link: TrialLink) -> Trial:
    return client.trial(link.code or (await client.daily()).trial)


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
