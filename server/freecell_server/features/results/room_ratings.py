"""Telling a room's viewers how its race changed the ratings, and whose result is void."""

from freecell_protocol import to_client as out
from freecell_server.features.rooms.audience import Viewer
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.rooms.rules.standings import unrated
from freecell_server.features.rooms.served_room import Extension, ServedRoom

from .entries import topic
from .reader import ResultReader


class RoomRatings(Extension):
    def __init__(self, reader: ResultReader, room: ServedRoom) -> None:
        self._reader, self._room = reader, room
        self._ratings: out.Ratings | None = None
        self._refresher = room.follow(topic(room.log.state.code), self._read)
        if room.log.state.is_over:
            self._refresher.poke()

    def enter(self, viewer: Viewer) -> None:
        if self._ratings is not None:
            viewer.socket.tell(self._ratings)

    def changed(self, event: ev.Event) -> None:
        if isinstance(event, ev.Finished):
            self._refresher.poke()

    async def _read(self) -> None:
        race = self._room.log.state
        if race.phase != "finished" or (ratings := await self._reader.changes_in(race.code)) is None:
            return
        is_told = unrated(race) is None or ratings.after_voids or self._ratings is not None
        if is_told and ratings != self._ratings:
            self._ratings = ratings
            self._room.audience.broadcast(ratings)
