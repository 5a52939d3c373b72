"""Pushing the room list to the connections that asked for it."""

from freecell_protocol.to_client import Rooms

from ..runtime.hosted import Host
from ..runtime.tasks import Refresher
from ..services import lobby
from .connection import Connection
from .frames import frame


class RoomList:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._sent: dict[Connection, bytes | None] = {}
        """Each subscriber, and the list that they have."""
        self._refresher = Refresher(host.tasks, self._refresh, pause=0.25, every=5)
        host.wakes.listen(lobby.TOPIC, self._refresher.poke)

    def subscribe(self, connection: Connection) -> None:
        self._sent[connection] = None
        self._refresher.poke()

    def unsubscribe(self, connection: Connection) -> None:
        self._sent.pop(connection, None)

    def close(self) -> None:
        self._refresher.stop()

    async def _refresh(self) -> None:
        if not self._sent:
            return
        latest = frame(Rooms(await lobby.read_listings(self._host)))
        for connection, sent in self._sent.items():
            if sent != latest:
                connection.send(latest)
            self._sent[connection] = latest
