"""Who is playing, and on which server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Listing

from .. import identity
from ..links import PrivateLink, read_link
from ..sanitise import sanitise
from ..sdk.client import Client
from ..sdk.inbox import Inbox
from ..sdk.room import Room

_NO_SEAT = (ErrorCode.ROOM_FULL, ErrorCode.WRONG_PHASE, ErrorCode.REMOVED, ErrorCode.NOT_ALLOWED)
_LIST_PATIENCE = 3
_ONLINE_RETRY_SECONDS = 10


class Session:
    """`player_changed` is called when `client` has been replaced by another player's."""

    def __init__(self, client: Client, share_url: str | None, player_changed: Callable[[], None]) -> None:
        self.client = client
        self.share_url = share_url or client.url
        """The server's address in links for other people."""
        self.inbox: Inbox | None = None
        """The player's invitations, while they are online."""
        self._player_changed = player_changed

    @property
    def player_name(self) -> str:
        return "" if self.client.player is None else sanitise(self.client.player.name)

    def is_here(self, url: str) -> bool:
        return url in (self.client.url, self.share_url)

    async def become(self, typed: str) -> None:
        """Sign in by a name or a private link, and remember it. Raises Refusal or OSError."""
        link = None
        with contextlib.suppress(ValueError):
            link = read_link(typed)
        if isinstance(link, PrivateLink):
            # A token goes only to the server that its link names.
            url = self.client.url if self.is_here(link.url) else link.url
            client = await identity.adopt(url, link.token)
            if url != self.client.url:
                self.share_url = await client.share_url()
        elif "://" in typed or "/link" in typed:
            raise Refusal(
                ErrorCode.BAD_TOKEN, "that is not a private link; one ends in /link#token= and a secret"
            )
        else:
            client = await identity.sign_in(self.client.url, typed)
        earlier, self.client = self.client, client
        self._player_changed()
        await earlier.close()

    async def stay_online(self) -> None:
        """Show as online and keep `inbox`, until this is cancelled."""
        while True:
            with contextlib.suppress(Refusal, OSError):  # Everything else works without it.
                async with await self.client.go_online() as inbox:
                    self.inbox = inbox
                    try:
                        await inbox.until(lambda: False)
                    finally:
                        self.inbox = None
            await asyncio.sleep(_ONLINE_RETRY_SECONDS)

    def room_lists(self) -> AsyncIterator[list[Listing]]:
        """The public rooms as they change. It raises soon after the server is lost."""
        return Client(self.client.url, patience=_LIST_PATIENCE).rooms()

    async def open_room(self, code: str, *, seated: bool, caster_key: str | None = None) -> Room:
        """Take a seat or watch. Someone who can have no seat watches."""
        try:
            return await (
                self.client.join(code) if seated else self.client.watch(code, caster_key=caster_key)
            )
        except Refusal as refusal:
            if not seated or refusal.code not in _NO_SEAT:
                raise
            return await self.client.watch(code)
