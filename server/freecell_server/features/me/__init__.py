"""What a player can read of themselves on any device: their open rooms and events, and recent rivals."""

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.online import Me, RecentRival
from freecell_server.features.online.preferences import PreferenceStore
from freecell_server.features.online.service import OnlinePlayers
from freecell_server.features.players.service import ERASED, Players
from freecell_server.features.results.reader import ResultReader
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.tournaments.service import Tournaments
from freecell_server.features.trials.service import Trials
from freecell_server.node import Feature, Node
from freecell_server.transport.http import Request

from . import index
from .activities import Activities


def install(node: Node) -> None:
    node.get(Rooms).logs.on_event.append(index.note_room)
    node.get(Tournaments).logs.on_event.append(index.note_tournament)
    node.get(Trials).logs.on_event.append(index.note_trial)
    players, activities = node.get(Players), Activities(node)

    @node.routes.get("/api/me", cost=10)
    async def me(request: Request) -> Me:
        if (player := await players.reader(request)) is None:
            raise Refusal(ErrorCode.NO_NAME, "send your token as Freecell-Token")
        rivals = await node.get(ResultReader).recent_rivals(player.id)
        names, online = await players.names(rivals), await node.get(OnlinePlayers).are_online(rivals)
        return Me(
            player=player,
            preferences=await node.get(PreferenceStore).of(player.id),
            activities=await activities.of(player.id),
            rivals=[
                RecentRival(name=names[each], online=is_online)
                for each, is_online in zip(rivals, online, strict=True)
                if names.get(each, ERASED) != ERASED
            ],
        )


FEATURE = Feature(install)
