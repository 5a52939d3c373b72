"""Who may add a line to a chat, and how fast."""

from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.transport.limits import Allowance
from freecell_server.transport.session import Session

from . import service
from .readers import ChatReaders

_CHATTERS = 10
"""How many people at one address can chat in one place at the full rate."""
_BYTES_A_LINE = 200


class Speaking:
    def __init__(self, node: Node) -> None:
        self._node = node
        most = _CHATTERS * node.config.chat_rate
        self._allowance = Allowance("chat lines a minute in one room", most, 60, verb="send")

    async def say(self, session: Session, readers: ChatReaders, text: str, kept_ms: int) -> None:
        """The chat is kept for so long after this line. Raises Refusal."""
        by, longest = session.require_player().id, self._node.config.max_chat_length
        readers.spend(session)
        lines = 1 + len(text[:longest].encode()) // _BYTES_A_LINE
        self._allowance.spend(f"{session.socket.address} {readers.key}", lines)
        await self._node.get(Players).require_voice(by)
        await service.say(self._node.runtime, readers.key, by, service.checked_line(text, longest), kept_ms)
