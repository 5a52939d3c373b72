"""All that is kept of a player, as one JSON document. It holds no password, token or code."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import TypeAlias

import msgspec

from freecell_protocol.community import Account
from freecell_protocol.rooms import Player
from freecell_server.features.events.finals import Finals
from freecell_server.features.notices import service as notices
from freecell_server.features.online.preferences import PreferenceStore
from freecell_server.features.players.service import Found
from freecell_server.features.results.reader import ResultReader
from freecell_server.node import Node
from freecell_server.transport.limits import Share

PAGE_COST = 5
_ROWS = 100

Pager: TypeAlias = Callable[[Player, int, int], Awaitable[Sequence[object]]]
"""Gives a player's rows, from an offset and up to a limit."""


class Export:
    def __init__(self, node: Node) -> None:
        self._node, self._results = node, (results := node.get(ResultReader))

        async def best_times(player: Player, offset: int, limit: int) -> Sequence[object]:
            return (await results.best_times(player, offset, limit)).best

        async def rivals(player: Player, offset: int, limit: int) -> Sequence[object]:
            return (await results.rivalries(player, offset, limit)).rivals

        async def events(player: Player, offset: int, limit: int) -> Sequence[object]:
            return (await node.get(Finals).of_player(player.id, offset, limit)).events

        self.lists: dict[str, Pager] = {
            "races": results.history,
            "best_times": best_times,
            "rivals": rivals,
            "events": events,
        }
        """Later features add theirs."""

    async def pieces(self, found: Found, account: Account, share: Share) -> AsyncIterator[bytes]:
        page = await self._results.player(found.player, 0, 1)
        head = {
            **msgspec.structs.asdict(account),
            "created_at": found.stored.created_at,
            "preferences": await self._node.get(PreferenceStore).of(found.id),
            "notices": await notices.read(self._node.runtime.store, found.id),
            "rating": page.rating,
            "stats": page.stats,
        }
        yield msgspec.json.encode(head).removesuffix(b"}")
        for name, read in self.lists.items():
            yield b',"%b":[' % name.encode()
            offset = 0
            while rows := await read(found.player, offset, _ROWS):
                yield b"," * bool(offset) + msgspec.json.encode(rows)[1:-1]
                offset += _ROWS
                await share.spend(PAGE_COST)
            yield b"]"
        yield b"}\n"
