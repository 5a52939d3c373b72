"""Showing one room's chat to this node's viewers of it."""

import asyncio
from collections import deque

from freecell_protocol import to_client as out
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import ChatLine
from freecell_server.features.players.service import Players
from freecell_server.features.rooms.audience import Viewer
from freecell_server.features.rooms.served_room import Extension, ServedRoom
from freecell_server.node import Node
from freecell_server.store import EMPTY
from freecell_server.transport.limits import Bucket

from . import service


class RoomChat(Extension):
    def __init__(self, node: Node, players: Players, room: ServedRoom) -> None:
        self.lines: deque[ChatLine] = deque(maxlen=service.LINES_KEPT)
        self._node, self._players, self._room = node, players, room
        self._head = EMPTY
        self._rates: dict[Viewer, Bucket] = {}
        room.follow(service.topic(room.log.state.code), self._read).poke()

    def enter(self, viewer: Viewer) -> None:
        if self.lines:
            viewer.socket.tell(out.Chat(list(self.lines)))

    def leave(self, viewer: Viewer) -> None:
        self._rates.pop(viewer, None)

    def spend(self, viewer: Viewer) -> None:
        """Raises a Refusal if they talk too fast."""
        rate, now = self._node.config.chat_rate, asyncio.get_running_loop().time()
        if not self._rates.setdefault(viewer, Bucket(rate / 60, max(1, rate / 3), now)).take(now):
            raise Refusal(ErrorCode.LIMIT, f"you can send {rate} chat lines a minute")

    async def _read(self) -> None:
        store, code = self._node.runtime.store, self._room.log.state.code
        lines, self._head, is_whole = await service.read(store, self._players, code, self._head)
        seen = {(line.n, line.at) for line in self.lines}
        unseen = [line for line in lines if (line.n, line.at) not in seen]
        if is_whole:
            self.lines.clear()
        self.lines += lines
        if unseen:
            self._room.audience.broadcast(out.Chat(unseen))
