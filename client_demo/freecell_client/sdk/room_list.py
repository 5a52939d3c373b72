"""Keeping a copy of the list of public rooms."""

from freecell_protocol.rooms import Listing, in_list_order
from freecell_protocol.to_client import Rooms, RoomsChanged


def updated_list(before: list[Listing], message: Rooms | RoomsChanged) -> list[Listing]:
    if isinstance(message, Rooms):
        return in_list_order(message.rooms)
    dropped = {*message.gone, *(room.code for room in message.rooms)}
    return in_list_order([*(room for room in before if room.code not in dropped), *message.rooms])
