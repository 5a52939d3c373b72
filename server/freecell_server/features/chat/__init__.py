"""Chat in rooms."""

from collections.abc import Mapping
from functools import partial

from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.changes import PlayerChanges
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import StoredPlayer
from freecell_server.features.rooms.connection import RoomConnection
from freecell_server.features.rooms.served_room import ServedRooms
from freecell_server.features.rooms.socket import RoomMessages
from freecell_server.node import Feature, Node
from freecell_server.transport.limits import Allowance

from . import service
from .room_chat import RoomChat

_CHATTERS = 10
"""How many people at one address can chat in one room at the full rate."""
_BYTES_A_LINE = 200


def install(node: Node) -> None:
    players, served, config = node.get(Players), node.get(ServedRooms), node.config
    make = partial(RoomChat, node)
    served.extensions.append(make)
    allowance = Allowance("chat lines a minute in one room", _CHATTERS * config.chat_rate, 60, verb="send")

    @node.get(RoomMessages).on(msg.Say)
    async def say(connection: RoomConnection, request: msg.Say) -> None:
        by, race = connection.player(), connection.log.state
        if by in race.barred:
            raise Refusal(ErrorCode.REMOVED, "the host removed you from this room")
        readers = connection.room.extension(make).readers
        readers.spend(connection.session)
        lines = 1 + len(request.text[: config.max_chat_length].encode()) // _BYTES_A_LINE
        allowance.spend(f"{connection.session.socket.address} {race.code}", lines)
        await players.require_voice(by)
        await service.say(node.runtime, readers.key, by, request.text, config.max_chat_length)

    def follow(changed: Mapping[str, StoredPlayer]) -> None:
        for chat in (room.extension(make) for room in served):
            if chat.readers.follow(changed):
                chat.refresher.poke()

    node.get(PlayerChanges).listeners.append(follow)


FEATURE = Feature(install)
