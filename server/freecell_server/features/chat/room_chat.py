"""A served room's chat."""

from freecell_server.features.rooms.audience import Viewer
from freecell_server.features.rooms.served_room import Extension, ServedRoom
from freecell_server.node import Node

from .readers import ChatReaders
from .service import chat_key


class RoomChat(Extension):
    def __init__(self, node: Node, room: ServedRoom) -> None:
        self.readers = ChatReaders(node, chat_key("room", room.log.state.code), room.audience.broadcast)
        self.refresher = room.follow(self.readers.key, self.readers.read)
        self.refresher.poke()

    def enter(self, viewer: Viewer) -> None:
        self.readers.enter(viewer.session)

    def leave(self, viewer: Viewer) -> None:
        self.readers.leave(viewer.session)
