"""Pushing the room list to the connections that asked for it."""

from freecell_protocol.rooms import Listing
from freecell_protocol.to_client import Rooms, RoomsChanged

from ..runtime.hosted import Host
from ..runtime.tasks import Refresher
from ..services import lobby
from .connection import Connection
from .copies import Copies
from .frames import frame

_LONGEST_WAIT = 5


class RoomList:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._whole = Copies[list[Listing]](lambda _, rooms: frame(Rooms(rooms)))
        self._changes = Copies(_changes)
        self._refresher = Refresher(host.tasks, self._refresh, pause=0.25, every=5)
        host.wakes.listen(lobby.TOPIC, self._refresher.poke)

    def subscribe(self, connection: Connection, *, changes: bool) -> None:
        self.unsubscribe(connection)
        (self._changes if changes else self._whole).shown[connection] = None
        self._refresher.poke()

    def unsubscribe(self, connection: Connection) -> None:
        for copies in self._whole, self._changes:
            copies.shown.pop(connection, None)

    def close(self) -> None:
        self._refresher.stop()

    async def _refresh(self) -> None:
        if self._whole.shown or self._changes.shown:
            rooms = await lobby.read_listings(self._host)
            for copies, longest_wait in (self._changes, 0), (self._whole, _LONGEST_WAIT):
                copies.show(rooms)
                if not await self._host.slicer.run(copies.send_all(longest_wait)):
                    self._refresher.poke()


def _changes(before: list[Listing] | None, after: list[Listing]) -> bytes:
    if before is None:
        return frame(Rooms(after))
    gone = {room.code: room for room in before}
    changed = [room for room in after if gone.pop(room.code, None) != room]
    return frame(RoomsChanged(changed, list(gone)))
