"""Who is playing, and on which server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Listing

from .. import identity
from ..links import PrivateLink, is_link, read_invitation, read_link, read_pairing
from ..sanitise import sanitise
from ..sdk.client import Client
from ..sdk.inbox import Inbox
from ..sdk.room import Room

T = TypeVar("T")

_NO_SEAT = (ErrorCode.ROOM_FULL, ErrorCode.WRONG_PHASE, ErrorCode.REMOVED, ErrorCode.NOT_ALLOWED)
_LIST_PATIENCE = 3
_ONLINE_RETRY_SECONDS = 10


class Session:
    """`player_changed` is called when `client` has been replaced by another player's."""

    def __init__(
        self,
        client: Client,
        share_url: str | None,
        player_changed: Callable[[], None],
        invitation: str | None = None,
    ) -> None:
        self.client = client
        self.share_url = share_url or client.url
        """The server's address in links for other people."""
        self.inbox: Inbox | None = None
        """The player's invitations, while they are online."""
        self._player_changed = player_changed
        self._invitation = invitation

    @property
    def player_name(self) -> str:
        return "" if self.client.player is None else sanitise(self.client.player.name)

    def is_here(self, url: str) -> bool:
        return url in (self.client.url, self.share_url)

    async def become(self, typed: str) -> None:
        """Sign in by a name, a private link or a pairing link, and remember it. Raises Refusal or OSError."""
        link = _read(read_link, typed)
        if isinstance(link, PrivateLink):
            client = await identity.adopt(self._server(link.url), link.token)
        elif is_link(typed) and (pairing := _read(read_pairing, typed)):
            client = await identity.sign_in_by_code(self._server(pairing[1]), pairing[0])
        elif "://" in typed or "/link" in typed:
            raise Refusal(
                ErrorCode.BAD_TOKEN, "that is not a private link; one ends in /link#token= and a secret"
            )
        else:
            client = await identity.sign_in(self.client.url, typed, self._invitation)
        await self._change_to(client)

    async def sign_in(self, name: str, secret: str) -> None:
        """By a password, or by a pairing or recovery code or link. Raises Refusal or OSError."""
        if pairing := _read(read_pairing, secret):
            code, url = pairing
            try:
                return await self._change_to(await identity.sign_in_by_code(self._server(url), code))
            except Refusal:
                if not name or is_link(secret):  # Otherwise it may be a password that looks like a code.
                    raise
        return await self._change_to(await identity.sign_in_by_password(self.client.url, name, secret))

    def take_invitation(self, typed: str) -> bool:
        """Whether this is a link to this server's invitation, which is then kept for the next new name."""
        code, url = _read(read_invitation, typed) or (None, None)
        if is_ours := url is not None and self.is_here(url):
            self._invitation = code
        return is_ours

    def _server(self, linked: str | None) -> str:
        """A secret goes only to the server that its link names."""
        return self.client.url if linked is None or self.is_here(linked) else linked

    async def _change_to(self, client: Client) -> None:
        if client.url != self.client.url:
            self.share_url, self._invitation = await client.share_url(), None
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


def _read(reader: Callable[[str], T], typed: str) -> T | None:
    try:
        return reader(typed)
    except ValueError:
        return None
