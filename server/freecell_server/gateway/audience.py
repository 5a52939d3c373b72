"""Streaming one race to this node's viewers of it, each as far as they may see."""

import asyncio
import secrets
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol.engine import Game
from freecell_protocol.errors import CloseCode
from freecell_protocol.to_server import Since

from ..race import events as ev
from ..race import views
from ..race.sight import Sight, released, replayed, sight
from ..race.state import Race
from ..runtime.clock import Clock
from ..services.rooms import RaceLog
from .connection import Connection
from .feed import Feed, Ticker
from .frames import frame

_DIFFS_KEPT = 256
_DELAY_TICK = 0.1


@dataclass(eq=False, slots=True)
class Viewer:
    connection: Connection
    player: str | None
    caster: bool = False
    seat: int | None = None
    """The seat that this connection plays, under `claim`."""
    claim: int = 0
    sight: Sight | None = None
    """None until it has entered."""


@dataclass(slots=True)
class _Group:
    """Viewers who see the same. Racers are sent it at once, and spectators on the tick."""

    feed: Feed
    racers: dict[Viewer, None] = field(default_factory=dict)
    spectators: dict[Viewer, None] = field(default_factory=dict)

    def send(self, data: bytes) -> None:
        for viewer in self.racers:
            viewer.connection.send(data)
        if self.spectators:
            self.feed.add(data)


class Audience:
    def __init__(self, room: RaceLog, clock: Clock, ticker: Ticker) -> None:
        self.horizon = 0
        """The `seq` of the last action that delayed viewers have been sent."""
        self._room = room
        self._clock = clock
        self._ticker = ticker
        self._groups: dict[Sight, _Group] = {}
        self._past: deque[tuple[int, out.Diff | None]] = deque(maxlen=_DIFFS_KEPT)
        """The stamp and the diff of the latest events."""
        self._past.append((views.stamp(room.state), None))
        self._stream = secrets.randbits(32)
        self._snapshots: dict[Sight, bytes] = {}
        self._delayed: dict[int, Game] = {}
        self._delay_timer: asyncio.TimerHandle | None = None

    def __iter__(self) -> Iterator[Viewer]:
        return chain.from_iterable(chain(group.racers, group.spectators) for group in self._groups.values())

    @property
    def has_racers(self) -> bool:
        return any(viewer.seat is not None for viewer in self._racers())

    def enter(self, viewer: Viewer, since: Since | None = None) -> None:
        """Bring a viewer up to date, by the diffs that they missed or by a snapshot, and keep them so."""
        self._place(viewer, sight(self._room.state, viewer.player, caster=viewer.caster), since)

    def leave(self, viewer: Viewer) -> None:
        if viewer.sight is not None:
            group = self._groups[viewer.sight]
            if viewer in group.racers:
                del group.racers[viewer]
            else:
                del group.spectators[viewer]
                group.feed.dismiss(viewer.connection)
            if not (group.racers or group.spectators):
                del self._groups[viewer.sight]
            viewer.sight = None

    def broadcast(self, message: out.Message) -> None:
        data = frame(message)
        for group in self._groups.values():
            group.send(data)

    def changed(self, event: ev.Event, state: Race) -> None:
        self._snapshots.clear()
        diff = views.diff(state, self._room.names, event)
        self._past.append((views.stamp(state), diff))
        if diff is not None:
            whole = hidden = None
            for seen, group in self._groups.items():
                if views.hides(seen, diff):
                    group.send(hidden := hidden or frame(views.censor(diff, seen)))
                else:
                    group.send(whole := whole or frame(diff))
        if type(event) is not ev.Acted:
            self._reseat(event, state)

    def broke(self) -> None:
        for viewer in self:
            viewer.connection.close(CloseCode.RECONNECT, "the room must be read again")

    def _racers(self) -> Iterator[Viewer]:
        return (viewer for group in self._groups.values() for viewer in group.racers)

    def _place(self, viewer: Viewer, seen: Sight, since: Since | None = None) -> None:
        self.leave(viewer)
        viewer.sight, connection = seen, viewer.connection
        if seen.boards == "delayed" and self._delay_timer is None:
            self._release_delayed()
        if (missed := self._missed(since, seen)) is None:
            data = self._snapshots.get(seen) or self._snapshot(seen)
        else:
            data = b"".join(frame(views.censor(diff, seen)) for diff in missed)
        if (group := self._groups.get(seen)) is None:
            group = self._groups[seen] = _Group(Feed(self._ticker))
        if viewer.seat is None:
            group.spectators[viewer] = None
            connection.send_later(data)
            group.feed.admit(connection)
        else:
            group.racers[viewer] = None
            connection.send(data)

    def _snapshot(self, seen: Sight) -> bytes:
        snapshot = views.snapshot(self._room.state, self._room.names, seen, self._delayed)
        data = self._snapshots[seen] = frame(replace(snapshot, stream=self._stream))
        return data

    def _reseat(self, event: ev.Event, race: Race) -> None:
        """Follow up on an event that changes who holds a seat, or what someone may see."""
        if isinstance(event, ev.Claimed | ev.Reassigned | ev.Left):
            for viewer in (viewer for viewer in self._racers() if viewer.seat == event.seat):
                viewer.seat = None
                if not isinstance(event, ev.Left):
                    viewer.connection.close(CloseCode.REPLACED, "you are playing somewhere else")
        if isinstance(event, ev.Won | ev.Forfeited | ev.Disqualified):
            player = race.entrants[event.seat].player
            for viewer in [viewer for viewer in self if viewer.player == player]:
                if viewer.sight != sight(race, player, caster=viewer.caster):
                    self.enter(viewer)
        elif isinstance(event, views.SNAPSHOT_EVENTS):
            self._past = deque([self._past[-1]], maxlen=_DIFFS_KEPT)
            seated = {entrant.player for entrant in race.entrants.values()}
            strangers = sight(race), sight(race, caster=True)
            for viewer in list(self):
                if viewer.player in seated:
                    self.enter(viewer)
                else:
                    self._place(viewer, strangers[viewer.caster])

    def _missed(self, since: Since | None, seen: Sight) -> list[out.Diff] | None:
        # Delayed boards have no number.
        if since is None or since.boards != seen.boards or seen.boards == "delayed":
            return None
        # A log that lost its tail can grow to the same number, and at a deadline even to the same stamp.
        if since.stream not in (None, self._stream):
            return None
        index = len(self._past) - 1 - (self._room.state.seq - since.seq)
        if not 0 <= index < len(self._past) or self._past[index][0] != since.stamp:
            return None
        return [diff for _, diff in list(self._past)[index + 1 :] if diff is not None]

    def _release_delayed(self) -> None:
        actions = released(self._room.state, self._clock.now(), self.horizon)
        self._delayed = replayed(self._room.state, self._delayed, actions)
        for self.horizon, acted in actions:
            self._snapshots.clear()
            data = frame(views.delayed(acted))
            for seen, group in self._groups.items():
                if seen.boards == "delayed" and not seen.is_live(acted.seat):
                    group.send(data)
        self._delay_timer = asyncio.get_running_loop().call_later(_DELAY_TICK, self._tick)

    def _tick(self) -> None:
        self._delay_timer = None
        if any(seen.boards == "delayed" for seen in self._groups):
            self._release_delayed()
