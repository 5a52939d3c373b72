"""Showing one chat to this node's readers of it, each without the lines of those whom they have blocked."""

import asyncio
from collections.abc import Callable, Collection, Mapping

from freecell_protocol import to_client as out
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import StoredPlayer
from freecell_server.node import Node
from freecell_server.store import EMPTY
from freecell_server.transport.frames import frame
from freecell_server.transport.limits import Bucket
from freecell_server.transport.session import Session

from . import service


class ChatReaders:
    def __init__(self, node: Node, key: str, broadcast: Callable[[out.Message], None] | None = None) -> None:
        """`broadcast` is a cheaper way to send all of them the same."""
        self.key = key
        self._node, self._broadcast = node, broadcast
        self._transcript = service.Transcript()
        self._sessions: dict[Session, Bucket | None] = {}
        """Each with its rate, once it has spoken."""

    @property
    def is_empty(self) -> bool:
        return not self._sessions

    def enter(self, session: Session) -> None:
        """They may have been here before, and still show a line that has been hidden since."""
        self._sessions.setdefault(session)
        if self._transcript.lines:
            everything = out.Chat(self._transcript.shown, sorted(self._transcript.hidden))
            session.socket.tell(_without(everything, session.blocked))

    def leave(self, session: Session) -> None:
        self._sessions.pop(session, None)

    def spend(self, session: Session) -> None:
        """Raises a Refusal if they talk too fast."""
        rate, now = self._node.config.chat_rate, asyncio.get_running_loop().time()
        bucket = self._sessions[session] = self._sessions.get(session) or Bucket(
            rate / 60, max(1, rate / 3), now
        )
        if not bucket.take(now):
            raise Refusal(ErrorCode.LIMIT, f"you can send {rate} chat lines a minute")

    def follow(self, changed: Mapping[str, StoredPlayer]) -> bool:
        """Whether the chat must be read again, since one of its authors is renamed, banned or let back."""
        lines, banned = self._transcript.lines, self._transcript.banned
        for session in list(self._sessions) if lines else ():
            if session.player is not None and session.player.id in changed:
                self.enter(session)
        if is_stale := any(
            (now.name, now.ban is not None) != (each.name, each.player in banned)
            for each in lines
            if (now := changed.get(each.player)) is not None
        ):
            self._transcript = self._transcript._replace(head=EMPTY)
        return is_stale

    async def read(self) -> None:
        before = self._transcript
        after = await service.read(self._node.runtime.store, self._node.get(Players), self.key, before)
        self._transcript = after if self._transcript is before else after._replace(head=EMPTY)
        had = {(line.n, line.at): line for line in before.shown}
        lines = [line for line in after.shown if had.get((line.n, line.at)) != line]
        gone = had.keys() & {*after.hidden, *((line.n, line.at) for line in lines)}
        if lines or gone:
            self._send(out.Chat(lines, sorted(gone)))

    def _send(self, news: out.Chat) -> None:
        authors = {line.player for line in news.lines}
        blockers = {each for each in self._sessions if each.blocked and not authors.isdisjoint(each.blocked)}
        if self._broadcast is not None and not blockers:
            self._broadcast(news)
            return
        data = frame(news)
        for session in list(self._sessions):
            if session in blockers:
                session.socket.tell(_without(news, session.blocked))
            else:
                session.socket.send(data)


def _without(news: out.Chat, blocked: Collection[str]) -> out.Chat:
    left_out = [(line.n, line.at) for line in news.lines if line.player in blocked]
    return out.Chat([line for line in news.lines if line.player not in blocked], [*news.hidden, *left_out])
