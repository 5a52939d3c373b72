"""Reading and acting as a moderator or the owner."""

from typing import TYPE_CHECKING, cast
from urllib.parse import quote

from freecell_protocol import to_client, to_server
from freecell_protocol.moderation import ActPage, PlayerEvidence, RaceEvidence, ReportPage

from .arguments import checked_code

if TYPE_CHECKING:
    from .client import Client


class Moderation:
    """It is `Client.moderation`. Each method asks the server, which refuses anyone but a moderator."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    async def act(self, request: to_server.ModeratorRequest) -> to_client.Moderated:
        """For example `to_server.Mute(player.id, 3600, reason="insults")`."""
        return cast(to_client.Moderated, await self._client._ask(request))

    async def reports(self, *, offset: int = 0, limit: int = 20) -> ReportPage:
        path = f"/api/moderation/reports?offset={offset}&limit={limit}"
        return await self._client._read(path, ReportPage, signed=True)

    async def log(self, *, offset: int = 0, limit: int = 20) -> ActPage:
        return await self._client._read(
            f"/api/moderation/log?offset={offset}&limit={limit}", ActPage, signed=True
        )

    async def race(self, code: str) -> RaceEvidence:
        return await self._client._read(
            f"/api/moderation/races/{checked_code(code)}", RaceEvidence, signed=True
        )

    async def player(self, player: str) -> PlayerEvidence:
        """`player` is an id."""
        path = f"/api/moderation/players/{quote(player, safe='')}"
        return await self._client._read(path, PlayerEvidence, signed=True)
