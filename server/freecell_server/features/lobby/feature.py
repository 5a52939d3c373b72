"""The list of public rooms."""

from functools import partial

from freecell_protocol import reports
from freecell_protocol import to_server as msg
from freecell_server.features.players.service import Players
from freecell_server.features.rooms.served_room import ServedRooms
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Feature, Node
from freecell_server.transport.http import Request
from freecell_server.transport.routes import About

from .room_list import RoomList
from .service import KeepListed, read_listings, update_listing


def install(node: Node) -> None:
    read = partial(read_listings, node.runtime, node.get(Players))
    room_list = RoomList(node.runtime, read)
    node.get(Rooms).logs.on_event.append(update_listing)
    node.get(ServedRooms).extensions.append(partial(KeepListed, node.runtime))
    node.sockets.on(msg.ListRooms, cost=2, is_large=True)(room_list.subscribe)
    node.sockets.on_close.append(room_list.unsubscribe)

    @node.routes.get("/api/rooms", About("The public rooms.", reports.RoomList))
    async def rooms(_: Request) -> object:
        return reports.RoomList(rooms=await read())


FEATURE = Feature(install)
