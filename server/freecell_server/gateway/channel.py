"""A room as one node serves it: the race, chat, presence and ratings, while anyone is connected."""

import asyncio
from collections import deque

from freecell_protocol import to_client as out
from freecell_protocol.rooms import ChatLine
from freecell_protocol.to_server import Since

from ..node import Node
from ..race import events as ev
from ..race.commands import Arrive, Interrupt
from ..race.decide import may_lose_seat
from ..race.sight import sight
from ..race.standings import unrated
from ..runtime.pulse import Outage
from ..runtime.tasks import Refresher
from ..services import chat, lobby, results
from ..services.presence import LOOK_SECONDS, RENEW_SECONDS, Presence, Present
from ..services.rooms import RaceLog
from ..store import EMPTY
from .absences import Absences
from .audience import Audience, Viewer
from .commentary import Commentary
from .feed import Couriers
from .frames import frame


class Channel:
    def __init__(self, node: Node, couriers: Couriers, room: RaceLog) -> None:
        self.log = room
        self._host = host = node.host
        self._code = room.state.code
        self._audience = Audience(host, room, couriers, self._follow_up)
        self.commentary = Commentary(node, room, lambda: self._audience.delayed.horizon)
        self._lines: deque[ChatLine] = deque(maxlen=chat.LINES_KEPT)
        self._chat_head = EMPTY
        self._presence = Presence(host, self._code)
        self._present: out.Presence | None = None
        self._absences = Absences(node.config.host_grace_seconds * 1000)
        self._roll_was_called = asyncio.Event()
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
        self._audience.delayed.stop()

    async def prepare_for(self, player: str | None, *, caster: bool = False) -> None:
        """Wait until the boards that they may see are up to date."""
        if sight(self.log.state, player, caster=caster).boards == "delayed":
            self._audience.delayed.follow()
            await self._audience.delayed.caught_up.wait()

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
        if self._audience.seats:
            stepped = self.log.state.stepped
            self.log.submit(Interrupt(outage.began + stepped, outage.ended + stepped), lambda *_: None)

    async def online(self) -> frozenset[str]:
        """The racers and the host who are connected, on any node."""
        return (await self._exchange_presence()).online

    async def free_stale_seats(self) -> None:
        """Wait for the first roll call, so that no rated race starts with a racer who left long ago."""
        race = self.log.state
        if any(entrant.ready and may_lose_seat(race, entrant) for entrant in race.entrants.values()):
            await self._roll_was_called.wait()

    def shows(self, player: str) -> bool:
        return any(line.player == player for line in self._lines)

    def _follow_up(self, event: ev.Event) -> None:
        if isinstance(event, ev.Left | ev.HostChanged | ev.Reassigned | ev.CountdownStopped):
            self._roll_call.poke()
        elif type(event) is ev.Started and self.log.state.booking is not None:
            self.log.submit(Arrive(self._audience.seats), lambda *_: None)
        elif type(event) is ev.Finished:
            self._rater.poke()

    async def _read_chat(self) -> None:
        lines, self._chat_head, is_whole = await chat.read(self._host, self._code, self._chat_head)
        seen = {(line.n, line.at) for line in self._lines}
        unseen = [line for line in lines if (line.n, line.at) not in seen]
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

    async def _exchange_presence(self) -> Present:
        race = self.log.state
        seated = {entrant.player for entrant in race.entrants.values()}
        players = [viewer.player for viewer in self._audience]
        here = {player for player in players if player and (player in seated or player == race.host)}
        return await self._presence.exchange(here, sum(player not in seated for player in players))

    async def _call_roll(self) -> None:
        race = self.log.state
        online, spectators, is_shared = await self._exchange_presence()
        lobby.keep_listed(self._host, self.log.state, self.log.guard)
        if (present := out.Presence(sorted(online), spectators)) != self._present:
            self._present = present
            self._audience.broadcast(present)
        for command in self._absences.note(race, online, self.log.now()):
            await self.log.ask(command)
        self._roll_was_called.set()
        # Only these change with time alone: another node's life, an absence, and an open room's listing.
        must_look = is_shared or self._absences or race.phase == "open"
        self._roll_call.every = self._look_seconds if must_look else RENEW_SECONDS
