"""Being online, and so open to invitations."""

from freecell_protocol import to_client, to_server
from freecell_protocol.community import Notice
from freecell_protocol.online import RaceInvitation

from .live import Live
from .nodes import Nodes
from .wire import Wire


class Inbox(Live):
    """Made by `Client.go_online`. You show as online until it is closed."""

    def __init__(self, nodes: Nodes, hello: to_server.Hello, patience: float | None) -> None:
        super().__init__(nodes, "/ws", hello, patience)
        self._latest: to_client.Invitations | None = None
        self._notices: list[Notice] = []

    @property
    def received(self) -> list[RaceInvitation]:
        """The invitations to race that wait for your answer."""
        return self._open(self._latest.received) if self._latest else []

    @property
    def sent(self) -> list[RaceInvitation]:
        """Yours of the last two minutes, each with its `state`."""
        return self._open(self._latest.sent) if self._latest else []

    @property
    def notices(self) -> list[Notice]:
        """What you have been told and have not dismissed, oldest first."""
        return list(self._notices)

    async def accept(self, code: str) -> None:
        """Then `join` that room."""
        await self._connection.request(to_server.AnswerInvitation(code))

    async def decline(self, code: str) -> None:
        await self._connection.request(to_server.AnswerInvitation(code, accept=False))

    def _open(self, invitations: list[RaceInvitation]) -> list[RaceInvitation]:
        return [each for each in invitations if each.expires_at > self.now()]

    async def _enter(self, wire: Wire) -> None:
        await wire.request(to_server.GoOnline())

    def _receive(self, message: to_client.Message) -> None:
        if isinstance(message, to_client.Invitations):
            self._latest = message
        elif isinstance(message, to_client.Notices):
            self._notices = message.notices
        super()._receive(message)
