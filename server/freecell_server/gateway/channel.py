"""A room as one node serves it: the race, chat, presence and ratings, while anyone is connected."""

from collections import deque

from freecell_protocol import to_client as out
from freecell_protocol.rooms import ChatLine
from freecell_protocol.to_server import Since

from ..node import Node
from ..race import events as ev
from ..race.commands import Interrupt, ReplaceHost
from ..race.standings import unrated
from ..runtime.pulse import Outage
from ..runtime.tasks import Refresher
from ..services import chat, lobby, results
from ..services.presence import LOOK_SECONDS, RENEW_SECONDS, Presence
from ..services.rooms import RaceLog
from ..store import EMPTY
from .audience import Audience, Viewer
from .commentary import Commentary
from .feed import Couriers
from .frames import frame


class Channel:
    def __init__(self, node: Node, couriers: Couriers, room: RaceLog) -> None:
        self.log = room
        self._host = host = node.host
        self._host_grace_ms = node.config.host_grace_seconds * 1000
        self._code = room.state.code
        self._audience = Audience(room, host.clock, couriers, self._follow_up)
        self.commentary = Commentary(node, room, lambda: self._audience.horizon)
        self._lines: deque[ChatLine] = deque(maxlen=chat.LINES_KEPT)
        self._chat_head = EMPTY
        self._presence = Presence(host, self._code)
        self._present: out.Presence | None = None
        self._absence: tuple[str, int] | None = None
        """A host who is not connected, and since when."""
        self._look_seconds = min(LOOK_SECONDS, node.config.host_grace_seconds)
        self._roll_call = Refresher(host.tasks, self._call_roll, pause=0.25)
        self._chat = Refresher(host.tasks, self._read_chat, pause=0.05)
        self._results = node.results
        self._ratings: out.Ratings | None = None
        self._rater = Refresher(host.tasks, self._read_ratings, pause=0.05)
        self._followed = {
            self._presence.topic: self._roll_call,
            chat.topic(self._code): self._chat,
            results.topic(self._code): self._rater,
        }
        for topic, refresher in self._followed.items():
            host.wakes.listen(topic, refresher.poke)
        self._chat.poke()
        if room.state.is_over:
            self._rater.poke()
        room.observers.append(self._audience)

    def close(self) -> None:
        self.log.observers.remove(self._audience)
        for topic, refresher in self._followed.items():
            self._host.wakes.forget(topic, refresher.poke)
            refresher.stop()
        self._presence.withdraw()

    def enter(self, viewer: Viewer, since: Since | None) -> None:
        self._audience.enter(viewer, since)
        self.commentary.enter(viewer)
        if self._present is not None:
            viewer.connection.send(frame(self._present))
        if self._ratings is not None:
            viewer.connection.send(frame(self._ratings))
        if self._lines:
            viewer.connection.send(frame(out.Chat(list(self._lines))))
        self._roll_call.poke()

    def leave(self, viewer: Viewer) -> None:
        self._audience.leave(viewer)
        self.commentary.leave(viewer)
        self._roll_call.poke()

    def interrupt(self, outage: Outage) -> None:
        """This node was out, which matters to the race if someone was racing through it."""
        if self._audience.has_racers:
            self.log.submit(Interrupt(*outage), lambda *_: None)

    def shows(self, player: str) -> bool:
        return any(line.player == player for line in self._lines)

    def _follow_up(self, event: ev.Event) -> None:
        if isinstance(event, ev.Left | ev.HostChanged | ev.Reassigned):
            self._roll_call.poke()
        elif type(event) is ev.Finished:
            self._rater.poke()

    async def _read_chat(self) -> None:
        lines, self._chat_head, is_whole = await chat.read(self._host, self._code, self._chat_head)
        unseen = [line for line in lines if line not in self._lines]
        if is_whole:
            self._lines.clear()
        self._lines += lines
        if unseen:
            self._audience.broadcast(out.Chat(unseen))

    async def _read_ratings(self) -> None:
        if self.log.state.phase == "finished" and unrated(self.log.state) is None:
            ratings = await self._results.changes_in(self._code)
            if ratings is not None and ratings != self._ratings:
                self._ratings = ratings
                self._audience.broadcast(ratings)

    async def _call_roll(self) -> None:
        race = self.log.state
        seated = {entrant.player for entrant in race.entrants.values()}
        players = [viewer.player for viewer in self._audience]
        here = {player for player in players if player and (player in seated or player == race.host)}
        watching = sum(player not in seated for player in players)
        online, spectators, is_shared = await self._presence.exchange(here, watching)
        lobby.keep_listed(self._host, self.log.state, self.log.guard)
        if (present := out.Presence(sorted(online), spectators)) != self._present:
            self._present = present
            self._audience.broadcast(present)
        await self._replace_absent_host(online)
        # Only these change with time alone: another node's life, a host's grace, and an open room's listing.
        must_look = is_shared or self._absence is not None or race.phase == "open"
        self._roll_call.every = self._look_seconds if must_look else RENEW_SECONDS

    async def _replace_absent_host(self, online: frozenset[str]) -> None:
        race, now = self.log.state, self._host.clock.now()
        if race.host is None or race.host in online or race.is_over:
            self._absence = None
        elif self._absence is None or self._absence[0] != race.host:
            self._absence = race.host, now
        elif online and now - self._absence[1] >= self._host_grace_ms:
            await self.log.ask(ReplaceHost(race.host, online))
