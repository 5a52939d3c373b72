"""The chats of tournaments and trials, each kept on a node for as long as someone there reads it."""

from collections.abc import Collection, Mapping

from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.changes import PlayerChanges
from freecell_server.features.players.stored import StoredPlayer
from freecell_server.node import Node
from freecell_server.runtime.tasks import Refresher
from freecell_server.transport.session import Session

from .readers import ChatReaders
from .service import chat_key
from .speaking import Speaking

_KEPT_MS = 14 * 24 * 3600 * 1000


class EventChats:
    def __init__(self, node: Node, speaking: Speaking) -> None:
        self._node, self._speaking = node, speaking
        self._chats: dict[str, tuple[ChatReaders, Refresher]] = {}
        self._reading: dict[Session, str] = {}
        node.sockets.on_close.append(self._leave)
        node.get(PlayerChanges).listeners.append(self._follow)

    async def take(
        self, session: Session, kind: str, code: str, request: msg.JoinChat | msg.Say, barred: Collection[str]
    ) -> None:
        if isinstance(request, msg.JoinChat):
            self._enter(session, chat_key(kind, code))
        elif session not in self._reading:
            raise Refusal(ErrorCode.UNEXPECTED, "ask for the chat before you say something in it")
        elif session.require_player().id in barred:
            raise Refusal(ErrorCode.REMOVED, f"an organiser removed you from this {kind}")
        else:
            await self._speaking.say(session, self._chats[self._reading[session]][0], request.text, _KEPT_MS)

    def _enter(self, session: Session, key: str) -> None:
        if key not in self._chats:
            readers = ChatReaders(self._node, key)
            refresher = Refresher(self._node.runtime.tasks, readers.read, pause=0.1)
            self._chats[key] = readers, refresher
            self._node.runtime.wakes.listen(key, refresher.poke)
            refresher.poke()
        self._reading[session] = key
        self._chats[key][0].enter(session)

    def _leave(self, session: Session) -> None:
        if (key := self._reading.pop(session, None)) is not None:
            readers, refresher = self._chats[key]
            readers.leave(session)
            if readers.is_empty:
                del self._chats[key]
                self._node.runtime.wakes.forget(key, refresher.poke)
                refresher.stop()

    def _follow(self, changed: Mapping[str, StoredPlayer]) -> None:
        for readers, refresher in list(self._chats.values()):
            if readers.follow(changed):
                refresher.poke()
