"""What a player can read of themselves on any device: their open rooms and events, and recent rivals."""

from freecell_protocol.online import Me, RecentRival
from freecell_server.features.community.queues import queues_of
from freecell_server.features.community.service import Community
from freecell_server.features.notices import service as notices
from freecell_server.features.online.preferences import PreferenceStore
from freecell_server.features.online.service import OnlinePlayers
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import ERASED
from freecell_server.features.results.reader import ResultReader
from freecell_server.features.results.records import history_key
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.tournaments.service import Tournaments
from freecell_server.features.trials.scorebook import Scorebook
from freecell_server.features.trials.service import Trials
from freecell_server.node import Feature, Node
from freecell_server.transport.http import Request
from freecell_server.transport.routes import About

from . import index
from .activities import Activities


def install(node: Node) -> None:
    node.get(Rooms).logs.on_event.append(index.note_room)
    node.get(Tournaments).logs.on_event.append(index.note_tournament)
    node.get(Trials).logs.on_event.append(index.note_trial)
    players, activities = node.get(Players), Activities(node)

    @node.routes.get(
        "/api/me", About("Your open rooms and events, rivals and notices.", Me, token="needed"), cost=10
    )
    async def me(request: Request) -> Me:
        found, store = await players.reader(request), node.runtime.store
        player, stored, community = found.player, found.stored, await node.get(Community).read()
        has_one_way_in = stored.password_hash is None and len(stored.devices) == 1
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
            role=community.role(player.id),
            reports=sum([await store.count(queue) for queue in queues_of(community.role(player.id))]),
            notices=await notices.read(store, player.id),
            blocked=list(stored.blocked),
            at_risk=has_one_way_in and await _has_played(node, player.id),
        )


async def _has_played(node: Node, player: str) -> bool:
    """A try at the daily deal is in no history until midnight."""
    if await node.runtime.store.count(history_key(player)):
        return True
    return (await node.get(Scorebook).solved(player))[1] is not None


FEATURE = Feature(install)
