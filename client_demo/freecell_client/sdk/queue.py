"""Waiting for a quick race."""

from freecell_protocol import to_client, to_server
from freecell_protocol.rooms import Offer

from .live import Live
from .nodes import Nodes
from .wire import Wire


class Queue(Live):
    """Your place in the quick-race queue, made by `Client.queue`. Close it to stop waiting."""

    def __init__(self, nodes: Nodes, hello: to_server.Hello, patience: float | None) -> None:
        super().__init__(nodes, "/ws", hello, patience)
        self.since: int | None = None
        """When you began to wait, on the server's clock."""
        self.waiting = 1
        """How many are waiting, you included."""
        self.offer: Offer | None = None
        """After a few seconds, a bot's strength and perhaps a ghost that you could race at once."""
        self.code: str | None = None
        """Your room, once you have one."""

    async def matched(self) -> str:
        """Wait for rivals. Join the room that this gives, and be ready, within 20 seconds."""
        await self.until(lambda: self.code)
        assert self.code is not None
        return self.code

    async def _enter(self, wire: Wire) -> None:
        if self.code is None:
            await wire.request(to_server.Quick())

    def _receive(self, message: to_client.Message) -> None:
        if isinstance(message, to_client.Queue):
            self.since, self.waiting, self.offer = message.since, message.waiting, message.offer
        elif isinstance(message, to_client.Matched):
            self.code = message.code
        super()._receive(message)
