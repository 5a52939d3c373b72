"""Results, and all that is worked out from them: histories, best times, rivalries and ratings.

A result joins one ordered log in the commit that ends its race, so it is there exactly once, and so does
an organiser's or a moderator's ruling. Everything else is a fold of that log, and can be rebuilt from it.
"""

from functools import partial

from freecell_server.features.players.service import Players
from freecell_server.features.rooms.served_room import ServedRooms
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Feature, Node, OperatorCommand

from . import routes
from .entries import record
from .folds import Folds
from .ratings import RatingsFold
from .reader import ResultReader
from .records import RecordsFold
from .room_ratings import RoomRatings
from .stats import StatsFold
from .voids import Voids


def install(node: Node) -> None:
    folds = node.add(Folds(node.runtime))
    folds.registered += [RecordsFold(), RatingsFold(), StatsFold()]
    node.add(Voids(node))
    node.on_start.append(folds.wake_if_behind)
    reader = node.add(ResultReader(node.runtime.store, node.get(Players)))
    node.get(Rooms).logs.on_event.append(record)
    node.get(ServedRooms).extensions.append(partial(RoomRatings, reader))
    routes.register(node, reader)


async def _rebuild(node: Node) -> str:
    count = await node.get(Folds).rebuild()
    return f"Rebuilt ratings, histories and best times from the results log ({count} entries)."


FEATURE = Feature(
    install, [OperatorCommand("rebuild", "", "work out ratings, histories and best times anew", _rebuild)]
)
