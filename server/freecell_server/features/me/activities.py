"""Reading a player's notes against the logs that they name."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from freecell_protocol.online import Activity
from freecell_server.features.players.named_logs import NamedLogs
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.tournaments.service import Tournaments
from freecell_server.features.trials.service import Trials
from freecell_server.node import Node
from freecell_server.runtime.due import NoSuchLog
from freecell_server.store import EMPTY, Commit, Unrank

from . import index, rules

_MOST = 8
_Describe: TypeAlias = Callable[[Any, Mapping[str, str], str], Activity | None]


class Activities:
    def __init__(self, node: Node) -> None:
        self._runtime = node.runtime
        self._kinds: dict[str, tuple[NamedLogs[Any, Any, Any], _Describe]] = {
            "room": (node.get(Rooms).logs, rules.in_room),
            "tournament": (node.get(Tournaments).logs, rules.in_tournament),
            "trial": (node.get(Trials).logs, rules.in_trial),
        }

    async def of(self, player: str) -> list[Activity]:
        found: list[Activity] = []
        for key in index.rooms_key(player), index.events_key(player):
            for member, _ in await self._runtime.store.ranking(key, descending=True, limit=_MOST):
                found += filter(None, [await self._read(player, key, member)])
        return found

    async def _read(self, player: str, key: str, member: str) -> Activity | None:
        kind, _, code = member.partition(":")
        logs, describe = self._kinds[kind]
        try:
            async with logs.open(code) as log:
                activity, guard = describe(log.state, log.names, player), log.guard
        except NoSuchLog as gone:
            activity, guard = None, {gone.key: EMPTY}
        if activity is None:
            self._runtime.writer.post(Commit([Unrank(key, member)], guard))
        return activity
