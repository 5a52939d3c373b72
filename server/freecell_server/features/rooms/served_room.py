"""A room as one node serves it while anyone is connected: its audience, and who is present."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeAlias, TypeVar, cast

from freecell_protocol import to_client as out
from freecell_protocol.to_server import Since
from freecell_server.node import Node
from freecell_server.runtime.outages import Outage
from freecell_server.runtime.ref_counted import RefCounted
from freecell_server.runtime.tasks import Refresher

from .absences import Absences, noting_absent
from .audience import Audience, Viewer
from .presence import LOOK_SECONDS, RENEW_SECONDS, Presence, Present, announce_node
from .rules import events as ev
from .rules.commands import Arrive, Command, Interrupt
from .rules.decide import stakes_ratings
from .rules.sight import sight
from .service import RaceLog, Rooms


class Extension:
    """What another feature adds to each served room, such as its chat."""

    def enter(self, viewer: Viewer) -> None:
        """A viewer has been sent the room, perhaps not for the first time."""

    def leave(self, viewer: Viewer) -> None: ...

    def changed(self, event: ev.Event) -> None:
        """For each event that is not an action."""

    def on_heartbeat(self) -> None:
        """Called every few seconds while the room is open."""


X = TypeVar("X", bound=Extension)


class ServedRoom:
    def __init__(self, node: Node, extensions: Sequence["MakeExtension"], log: RaceLog) -> None:
        self.log = log
        self.audience = Audience(node.runtime, log, node.gateway.connections.flushers, self._follow_up)
        self._runtime = node.runtime
        self._followed: dict[str, Refresher] = {}
        self._presence = Presence(node.runtime, log.state.code)
        self._present: out.Presence | None = None
        self._absences = Absences(node.config.host_grace_seconds * 1000)
        self._look_seconds = min(LOOK_SECONDS, node.config.host_grace_seconds)
        self._looker = self.follow(self._presence.topic, self._look_who_is_here, pause=0.25)
        self._extensions = {make: make(self) for make in extensions}
        log.observers.append(self.audience)

    def extension(self, make: Callable[["ServedRoom"], X]) -> X:
        return cast(X, self._extensions[make])

    def follow(self, topic: str, refresh: Callable[[], Awaitable[None]], *, pause: float = 0.05) -> Refresher:
        """Run `refresh` whenever the topic is woken, for as long as the room is served."""
        self._followed[topic] = refresher = Refresher(self._runtime.tasks, refresh, pause=pause)
        self._runtime.wakes.listen(topic, refresher.poke)
        return refresher

    def close(self) -> None:
        self.log.observers.remove(self.audience)
        for topic, refresher in self._followed.items():
            self._runtime.wakes.forget(topic, refresher.poke)
            refresher.stop()
        self._presence.withdraw()
        self.audience.delayed.stop()
        del self.audience, self._extensions  # As cycles they would hold the race until a full collection.

    async def prepare_for(self, player: str | None, *, caster: bool = False) -> None:
        """Wait until the boards that they may see are up to date."""
        if sight(self.log.state, player, caster=caster).boards == "delayed":
            self.audience.delayed.follow()
            await self.audience.delayed.caught_up.wait()

    def enter(self, viewer: Viewer, since: Since | None) -> None:
        self.audience.enter(viewer, since)
        if self._present is not None:
            viewer.socket.tell(self._present)
        for extension in self._extensions.values():
            extension.enter(viewer)
        self._looker.poke()

    def leave(self, viewer: Viewer) -> None:
        self.audience.leave(viewer)
        for extension in self._extensions.values():
            extension.leave(viewer)
        self._looker.poke()

    async def who_is_here(self) -> Present:
        """The racers and the host who are connected, on any node, and how many watch."""
        race = self.log.state
        seated = {racer.player for racer in race.racers.values()}
        players = [viewer.player for viewer in self.audience]
        here = {player for player in players if player and (player in seated or player == race.host)}
        return await self._presence.exchange(here, sum(player not in seated for player in players))

    async def ask(self, command: Command) -> None:
        """For a command that could begin a countdown. Looking also tells other nodes that we are here."""
        if self.log.state.phase == "open" and stakes_ratings(race := await self.log.ask(None)):
            command = noting_absent(race, (await self.who_is_here()).online, command)
        await self.log.ask(command)

    def _follow_up(self, event: ev.Event) -> None:
        if isinstance(event, ev.Left | ev.HostChanged | ev.Reassigned | ev.CountdownStopped):
            self._looker.poke()
        elif type(event) is ev.Started and self.log.state.policy.arrive_ms is not None:
            self.log.submit(Arrive(self.audience.seats), lambda *_: None)
        for extension in self._extensions.values():
            extension.changed(event)

    async def _look_who_is_here(self) -> None:
        race = self.log.state
        online, spectators, is_shared = await self.who_is_here()
        for extension in self._extensions.values():
            extension.on_heartbeat()
        if (present := out.Presence(sorted(online), spectators)) != self._present:
            self._present = present
            self.audience.broadcast(present)
        for command in self._absences.note(race, online, self.log.now()):
            await self.log.ask(command)
        # Only these change with time alone: another node's life, an absence, and an open room's listing.
        must_look = is_shared or self._absences or race.phase == "open"
        self._looker.every = self._look_seconds if must_look else RENEW_SECONDS


MakeExtension: TypeAlias = Callable[[ServedRoom], Extension]


class ServedRooms(RefCounted[RaceLog, ServedRoom]):
    def __init__(self, node: Node, rooms: Rooms) -> None:
        self.extensions: list[MakeExtension] = []
        self.actions = 0
        node.metrics.counter(
            "actions", "Racers' actions that were stored and acknowledged.", lambda: self.actions
        )
        super().__init__(rooms.logs, partial(ServedRoom, node, self.extensions))
        node.runtime.outages.on_own_outage.append(self._interrupt)
        node.on_start.append(partial(announce_node, node.runtime))
        rooms.logs.on_rename = self._show_names

    def _show_names(self, log: RaceLog) -> None:
        """Nobody is disconnected for it, since any racer can take a new name."""
        for room in (room for room in self if room.log is log):
            room.audience.renamed()

    def _interrupt(self, outage: Outage) -> None:
        """This node was out, which matters to a race if someone was racing through it."""
        for room in self:
            if room.audience.seats:
                stepped = room.log.state.stepped
                room.log.submit(Interrupt(outage.began + stepped, outage.ended + stepped), lambda *_: None)
