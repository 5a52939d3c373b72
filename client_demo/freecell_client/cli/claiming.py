"""Who opens a claim link, when they have no player on its server yet."""

from .. import identity
from ..links import TournamentLink
from ..sdk.client import Client


async def name_for_claim(
    url: str, link: TournamentLink, name: str | None, invitation: str | None
) -> str | None:
    """The name to sign in with: `name`, the known one, or that of a new player named after the roster.

    Raises a Refusal rather than let a link that does not work leave a new player behind.
    """
    if link.key is None:
        return name
    name = identity.known_name(url) if name is None else name
    if name is not None and identity.has_used(url, name):
        return name
    async with Client(url) as stranger:
        entrant = await (await stranger.follow(link.code)).check_key(link.key)
    if name is None:
        await identity.sign_in_like(url, entrant.name, invitation)
        return identity.known_name(url)
    return name
