"""Playing, reading and organising one time trial."""

from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING, cast
from urllib.parse import urlencode

from freecell_protocol import to_client, to_server
from freecell_protocol.trials import TrialInfo, TrialStanding

from .arguments import checked_text
from .room import Room

if TYPE_CHECKING:
    from .client import Client

_LARGEST_PAGE = 100


class Trial:
    """Made by `Client.trial`. It holds no connection and no copy: each method asks the server."""

    def __init__(self, client: "Client", code: str) -> None:
        self.code = code
        self._client = client

    async def read(
        self, *, offset: int = 0, limit: int = 20, index: int | None = None, player: str | None = None
    ) -> TrialInfo:
        """The trial, with a page of its standings and your `own` part in it.

        `index` orders the standings by that deal alone, and `player` keeps only the row of that name.
        """
        query = {"offset": offset, "limit": limit, "index": index, "player": player and checked_text(player)}
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return await self._client._read(f"/api/trials/{self.code}?{given}", TrialInfo, signed=True)

    async def standings(self) -> AsyncIterator[TrialStanding]:
        """Every row, best first, each player once."""
        offset, seen = 0, set()
        while rows := (await self.read(offset=offset, limit=_LARGEST_PAGE)).standings:
            for row in rows:
                if row.player not in seen:
                    seen.add(row.player)
                    yield row
            offset += _LARGEST_PAGE

    async def attempt(self, index: int | None = None) -> str:
        """The code of the room for your next try at a deal, or for the try that is running there.

        With no index it is a deal that you are playing, or else the first that you can try. `play` goes on
        into that room.
        """
        return cast(to_client.Created, await self._ask(to_server.Attempt(index))).code

    async def play(self, index: int | None = None) -> Room:
        """Start a try, or go back to one. Its countdown has begun when this returns."""
        room = await self._client.join(await self.attempt(index))
        try:
            await room.ready()
        except BaseException:
            await room.close()
            raise
        return room

    # Organising.

    async def extend(self, seconds: int) -> None:
        """Put off the close."""
        await self._ask(to_server.Extend(seconds))

    async def cancel(self) -> None:
        await self._ask(to_server.Cancel())

    async def invite(self, names: Sequence[str], *, invited: bool = True) -> None:
        await self._ask(to_server.Invite((names,) if isinstance(names, str) else tuple(names), invited))

    async def describe(self, text: str) -> None:
        await self._ask(to_server.Describe(text))

    async def appoint(self, name: str, *, organiser: bool = True) -> None:
        await self._ask(to_server.Appoint(name, organiser))

    async def disqualify(self, name: str, reason: str = "") -> None:
        await self._ask(to_server.DisqualifyPlayer(name, True, reason))

    async def reinstate(self, name: str, reason: str = "") -> None:
        await self._ask(to_server.DisqualifyPlayer(name, False, reason))

    async def grant_try(self, name: str | None = None, index: int | None = None) -> None:
        """Let a player take their latest try again or, with no name, everyone whose try an outage spoilt."""
        await self._ask(to_server.GrantTry(name, index))

    async def _ask(self, request: to_server.Request) -> to_client.Answer:
        return await self._client._ask(request, f"/ws/trials/{self.code}")
