"""What is coming up, and running events again, on a schedule and as a season."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from freecell_protocol import to_client, to_server
from freecell_protocol.events import (
    EventLinks,
    EventPage,
    PlayerEvents,
    Repeat,
    ScheduleInfo,
    SeasonInfo,
    SeasonSettings,
    WebhookPage,
)

from .arguments import checked_code, player_path

if TYPE_CHECKING:
    from .client import Client


class Events:
    """It is `Client.events`. Each method asks the server. A reference is like `tournament:K7QX4M`."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    async def upcoming(self, *, offset: int = 0, limit: int = 20) -> EventPage:
        """Listed events that are on or to come, with the dates of schedules."""
        return await self._client._read(f"/api/events?offset={offset}&limit={limit}", EventPage)

    async def links(self, reference: str) -> EventLinks:
        kind, _, code = reference.partition(":")
        return await self._client._read(f"/api/{kind}s/{checked_code(code)}/links", EventLinks, signed=True)

    async def of_player(self, name: str, *, offset: int = 0, limit: int = 20) -> PlayerEvents:
        return await self._client._read(
            f"{player_path(name)}/events?offset={offset}&limit={limit}", PlayerEvents
        )

    async def organised(self) -> EventPage:
        """Your schedules and seasons."""
        return await self._client._read("/api/me/organised", EventPage, signed=True)

    async def run_again(self, reference: str, starts_at: int | None = None) -> to_client.Created:
        return await self._create(to_server.RunAgain(reference, starts_at))

    async def create_schedule(self, reference: str, repeat: Repeat) -> to_client.Created:
        return await self._create(to_server.CreateSchedule(reference, repeat))

    async def schedule(self, code: str) -> ScheduleInfo:
        return await self._client._read(f"/api/schedules/{checked_code(code)}", ScheduleInfo, signed=True)

    async def create_season(
        self, settings: SeasonSettings | None = None, references: Sequence[str] = ()
    ) -> to_client.Created:
        return await self._create(to_server.CreateSeason(settings or SeasonSettings(), tuple(references)))

    async def season(self, code: str) -> SeasonInfo:
        """With its whole table."""
        return await self._client._read(f"/api/seasons/{checked_code(code)}", SeasonInfo, signed=True)

    async def seasons(self, *, offset: int = 0, limit: int = 20) -> EventPage:
        return await self._client._read(f"/api/seasons?offset={offset}&limit={limit}", EventPage)

    async def edit(
        self, request: to_server.EditSchedule | to_server.ChangeDate | to_server.EditSeason
    ) -> None:
        """For example `to_server.ChangeDate(code, "2027-01-08", skip=True)`."""
        await self._client._ask(request)

    async def add_webhook(self, url: str) -> str:
        """Gives its id. This and the next three are the owner's."""
        return (await self._create(to_server.AddWebhook(url))).code

    async def try_webhook(self, webhook: str) -> None:
        await self._client._ask(to_server.TryWebhook(webhook))

    async def remove_webhook(self, webhook: str) -> None:
        await self._client._ask(to_server.RemoveWebhook(webhook))

    async def webhooks(self) -> WebhookPage:
        return await self._client._read("/api/webhooks", WebhookPage, signed=True)

    async def _create(self, request: to_server.Request) -> to_client.Created:
        return cast(to_client.Created, await self._client._ask(request))
