"""Chat in rooms and events."""

from collections.abc import Mapping
from functools import partial

from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.changes import PlayerChanges
from freecell_server.features.players.stored import StoredPlayer
from freecell_server.features.rooms.connection import RoomConnection
from freecell_server.features.rooms.served_room import ServedRooms
from freecell_server.features.rooms.socket import RoomMessages
from freecell_server.node import Feature, Node

from .event_chats import EventChats
from .room_chat import RoomChat
from .speaking import Speaking

_KEPT_MS = 24 * 3600 * 1000


def install(node: Node) -> None:
    served, speaking = node.get(ServedRooms), Speaking(node)
    node.add(EventChats(node, speaking))
    make = partial(RoomChat, node)
    served.extensions.append(make)

    @node.get(RoomMessages).on(msg.Say)
    async def say(connection: RoomConnection, request: msg.Say) -> None:
        by, race = connection.player(), connection.log.state
        if by in race.barred:
            raise Refusal(ErrorCode.REMOVED, "the host removed you from this room")
        await speaking.say(
            connection.session, connection.room.extension(make).readers, request.text, _KEPT_MS
        )

    def follow(changed: Mapping[str, StoredPlayer]) -> None:
        for chat in (room.extension(make) for room in served):
            if chat.readers.follow(changed):
                chat.refresher.poke()

    node.get(PlayerChanges).listeners.append(follow)


FEATURE = Feature(install)
