"""Streaming one race to this node's viewers of it, each as far as they may see."""

import asyncio
import secrets
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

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
from .connection import Connection, frame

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


class _Past(NamedTuple):
    seq: int
    stamp: int
    diff: out.Diff | None


class Audience:
    def __init__(self, room: RaceLog, clock: Clock) -> None:
        self._room = room
        self._clock = clock
        self._groups: dict[Sight, dict[Viewer, None]] = {}
        self._past = deque([_Past(room.state.seq, views.stamp(room.state), None)], maxlen=_DIFFS_KEPT)
        self._stream = secrets.randbits(32)
        self._snapshots: dict[Sight, bytes] = {}
        self._horizon = 0
        """The `seq` of the last action that delayed viewers have been sent."""
        self._delayed: dict[int, Game] = {}
        self._delay_timer: asyncio.TimerHandle | None = None

    def __iter__(self) -> Iterator[Viewer]:
        return (viewer for group in self._groups.values() for viewer in group)

    def enter(self, viewer: Viewer, since: Since | None = None) -> None:
        """Bring a viewer up to date, by the diffs that they missed or by a snapshot, and keep them so."""
        self.leave(viewer)
        seen = viewer.sight = sight(self._room.state, viewer.player, caster=viewer.caster)
        if seen.boards == "delayed" and self._delay_timer is None:
            self._release_delayed()
        self._groups.setdefault(seen, {})[viewer] = None
        if (missed := self._missed(since, seen)) is not None:
            for diff in missed:
                viewer.connection.send(frame(views.censor(diff, seen)))
            return
        if seen not in self._snapshots:
            snapshot = views.snapshot(self._room.state, self._room.names, seen, self._delayed)
            self._snapshots[seen] = frame(replace(snapshot, stream=self._stream))
        viewer.connection.send(self._snapshots[seen])

    def leave(self, viewer: Viewer) -> None:
        if viewer.sight is not None:
            group = self._groups[viewer.sight]
            del group[viewer]
            if not group:
                del self._groups[viewer.sight]
            viewer.sight = None

    def broadcast(self, message: out.Message) -> None:
        data = frame(message)
        for viewer in self:
            viewer.connection.send(data)

    def changed(self, event: ev.Event, state: Race) -> None:
        self._snapshots.clear()
        diff = views.diff(state, self._room.names, event)
        if isinstance(event, views.SNAPSHOT_EVENTS):
            self._past.clear()
        self._past.append(_Past(state.seq, views.stamp(state), diff))
        if diff is not None:
            self._send(diff)
        if type(event) is not ev.Acted:
            self._reseat(event, state)

    def broke(self) -> None:
        for viewer in self:
            viewer.connection.close(CloseCode.RECONNECT, "the room must be read again")

    def _send(self, diff: out.Diff) -> None:
        frames: dict[bool, bytes] = {}
        for seen, group in self._groups.items():
            hidden = views.hides(seen, diff)
            if (data := frames.get(hidden)) is None:
                data = frames[hidden] = frame(views.censor(diff, seen))
            for viewer in group:
                viewer.connection.send(data)

    def _reseat(self, event: ev.Event, race: Race) -> None:
        """Follow up on an event that changes who holds a seat, or what someone may see."""
        if isinstance(event, ev.Claimed | ev.Reassigned | ev.Left):
            for viewer in (viewer for viewer in self if viewer.seat == event.seat):
                viewer.seat = None
                if not isinstance(event, ev.Left):
                    viewer.connection.close(CloseCode.REPLACED, "you are playing somewhere else")
        match event:
            case ev.Won() | ev.Forfeited() | ev.Disqualified():
                player = race.entrants[event.seat].player
                for viewer in [viewer for viewer in self if viewer.player == player]:
                    if viewer.sight != sight(race, player, caster=viewer.caster):
                        self.enter(viewer)
            case _ if isinstance(event, views.SNAPSHOT_EVENTS):
                for viewer in list(self):
                    self.enter(viewer)

    def _missed(self, since: Since | None, seen: Sight) -> list[out.Diff] | None:
        # Delayed boards have no number.
        if since is None or since.boards != seen.boards or seen.boards == "delayed":
            return None
        # A log that lost its tail can grow to the same number, and at a deadline even to the same stamp.
        if since.stream not in (None, self._stream):
            return None
        index = since.seq - self._past[0].seq
        if not 0 <= index < len(self._past) or self._past[index].stamp != since.stamp:
            return None
        return [past.diff for past in list(self._past)[index + 1 :] if past.diff is not None]

    def _release_delayed(self) -> None:
        actions = released(self._room.state, self._clock.now(), self._horizon)
        self._delayed = replayed(self._room.state, self._delayed, actions)
        for seq, acted in actions:
            self._horizon = seq
            self._snapshots.clear()
            data = frame(views.delayed(acted))
            for seen, group in self._groups.items():
                if seen.boards == "delayed" and not seen.is_live(acted.seat):
                    for viewer in group:
                        viewer.connection.send(data)
        self._delay_timer = asyncio.get_running_loop().call_later(_DELAY_TICK, self._tick)

    def _tick(self) -> None:
        self._delay_timer = None
        if any(seen.boards == "delayed" for seen in self._groups):
            self._release_delayed()
