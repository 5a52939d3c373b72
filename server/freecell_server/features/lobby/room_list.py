"""Pushing the room list to the connections that asked for it."""

from collections.abc import Awaitable, Callable

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.rooms import Listing
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.tasks import Refresher
from freecell_server.transport.copies import Copies
from freecell_server.transport.frames import frame
from freecell_server.transport.session import Session

from . import service

_LONGEST_WAIT = 5


class RoomList:
    def __init__(self, runtime: Runtime, read: Callable[[], Awaitable[list[Listing]]]) -> None:
        self._runtime, self._read = runtime, read
        self._whole = Copies[list[Listing]](lambda _, rooms: frame(out.Rooms(rooms)))
        self._changes = Copies(_changes)
        self._refresher = Refresher(runtime.tasks, self._refresh, pause=0.25)
        self._refresher.every = 5  # A room drops out with time alone.
        runtime.wakes.listen(service.TOPIC, self._refresher.poke)

    async def subscribe(self, session: Session, request: msg.ListRooms) -> None:
        self.unsubscribe(session)
        (self._changes if request.changes else self._whole).shown[session.socket] = None
        self._refresher.poke()

    def unsubscribe(self, session: Session) -> None:
        for copies in self._whole, self._changes:
            copies.shown.pop(session.socket, None)

    async def _refresh(self) -> None:
        if self._whole.shown or self._changes.shown:
            rooms = await self._read()
            for copies, longest_wait in (self._changes, 0), (self._whole, _LONGEST_WAIT):
                copies.show(rooms)
                if not await self._runtime.slicer.run(copies.send_all(longest_wait)):
                    self._refresher.poke()


def _changes(before: list[Listing] | None, after: list[Listing]) -> bytes:
    if before is None:
        return frame(out.Rooms(after))
    gone = {room.code: room for room in before}
    changed = [room for room in after if gone.pop(room.code, None) != room]
    return frame(out.RoomsChanged(changed, list(gone)))
