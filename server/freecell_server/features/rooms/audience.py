"""Streaming one race to this node's viewers of it, each as far as they may see."""

import secrets
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol.errors import CloseCode
from freecell_protocol.to_server import Since
from freecell_server.runtime.core import Runtime
from freecell_server.transport.feed import Feed
from freecell_server.transport.flushers import Flushers
from freecell_server.transport.frames import frame
from freecell_server.transport.session import Session
from freecell_server.transport.websocket import WebSocket

from .delayed import DelayedBoards
from .rules import events as ev
from .rules import views
from .rules.sight import Sight, sight
from .rules.state import Race
from .service import RaceLog

_DIFFS_KEPT = 256


@dataclass(eq=False, slots=True)
class Viewer:
    session: Session
    socket: WebSocket
    player: str | None
    caster: bool = False
    seat: int | None = None
    """The seat that this connection plays, under `claim`."""
    claim: int = 0
    group: "_Group | None" = None
    """None until it has entered."""


class _Group(NamedTuple):
    """Viewers who are sent the same, at the same time."""

    sight: Sight
    is_seated: bool
    feed: Feed
    viewers: dict[Viewer, None]


class Audience:
    def __init__(
        self, runtime: Runtime, room: RaceLog, flushers: Flushers, follow_up: Callable[[ev.Event], None]
    ) -> None:
        """`follow_up` is told of each event that is not an action."""
        self.delayed = DelayedBoards(runtime, room, self)
        self._room = room
        self._flushers = flushers
        self._follow_up = follow_up
        self._groups: dict[tuple[Sight, bool], _Group] = {}
        self._past: deque[out.Diff | int] = deque([views.stamp(room.state)], maxlen=_DIFFS_KEPT)
        """For each of the latest events its diff, or if it has none its stamp."""
        self._stream = secrets.randbits(32)
        self._snapshots: dict[Sight, bytes] = {}

    def __iter__(self) -> Iterator[Viewer]:
        return chain.from_iterable(group.viewers for group in self._groups.values())

    @property
    def seats(self) -> tuple[int, ...]:
        """Those that are played from this node."""
        return tuple(viewer.seat for viewer in self._racers() if viewer.seat is not None)

    def enter(self, viewer: Viewer, since: Since | None = None) -> None:
        """Bring a viewer up to date, by the diffs that they missed or by a snapshot, and keep them so."""
        self._place(viewer, sight(self._room.state, viewer.player, caster=viewer.caster), since)

    def leave(self, viewer: Viewer) -> None:
        if (group := viewer.group) is not None:
            viewer.group = None
            del group.viewers[viewer]
            group.feed.dismiss(viewer.socket)
            if not group.viewers:
                del self._groups[group.sight, group.is_seated]

    def broadcast(self, message: out.Message) -> None:
        data = frame(message)
        for group in self._groups.values():
            group.feed.add(data)

    def changed(self, event: ev.Event, state: Race) -> None:
        if self._snapshots:
            self._snapshots.clear()
        diff = views.diff(state, self._room.names, event)
        self._past.append(views.stamp(state) if diff is None else diff)
        if diff is not None:
            whole = hidden = None
            for seen, _, feed, _ in self._groups.values():
                if seen.boards != "live" and views.hides(seen, diff):
                    feed.add(hidden := hidden or frame(views.censor(diff, seen)))
                else:
                    feed.add(whole := whole or frame(diff))
        if type(event) is not ev.Acted:
            self._reseat(event, state)
            self._follow_up(event)

    def broke(self) -> None:
        for viewer in self:
            viewer.socket.close(CloseCode.RECONNECT, "the room must be read again")

    def _racers(self) -> Iterator[Viewer]:
        return chain.from_iterable(group.viewers for group in self._groups.values() if group.is_seated)

    def _place(self, viewer: Viewer, seen: Sight, since: Since | None = None) -> None:
        self.leave(viewer)
        if seen.boards == "delayed":
            self.delayed.follow()
        if (missed := self._missed(since, seen)) is None:
            viewer.socket.send_later(self._snapshots.get(seen) or self._snapshot(seen))
        else:
            viewer.socket.send_later(b"".join(frame(views.censor(diff, seen)) for diff in missed))
        is_seated = viewer.seat is not None
        if (group := self._groups.get((seen, is_seated))) is None:
            feed = Feed(self._flushers.turn if is_seated else self._flushers.tick)
            group = self._groups[seen, is_seated] = _Group(seen, is_seated, feed, {})
        viewer.group, group.viewers[viewer] = group, None
        group.feed.admit(viewer.socket)

    def _snapshot(self, seen: Sight) -> bytes:
        snapshot = views.snapshot(self._room.state, self._room.names, seen, self.delayed.games)
        data = self._snapshots[seen] = frame(replace(snapshot, stream=self._stream))
        return data

    def _reseat(self, event: ev.Event, race: Race) -> None:
        """Follow up on an event that changes who holds a seat, or what someone may see."""
        if isinstance(event, ev.Claimed | ev.Reassigned | ev.Left):
            for viewer in (viewer for viewer in self._racers() if viewer.seat == event.seat):
                viewer.seat = None
                if not isinstance(event, ev.Left):
                    viewer.socket.close(CloseCode.REPLACED, "you are playing somewhere else")
        if isinstance(event, ev.Won | ev.Forfeited | ev.Disqualified):
            player = race.racers[event.seat].player
            for viewer in [viewer for viewer in self if viewer.player == player]:
                if viewer.group and viewer.group.sight != sight(race, player, caster=viewer.caster):
                    self.enter(viewer)
        elif isinstance(event, views.SNAPSHOT_EVENTS):
            self._send_snapshots(race)

    def renamed(self) -> None:
        self._snapshots.clear()
        self._stream = secrets.randbits(32)
        self._send_snapshots(self._room.state)

    def _send_snapshots(self, race: Race) -> None:
        self._past = deque([self._past[-1]], maxlen=_DIFFS_KEPT)
        seated = {racer.player for racer in race.racers.values()}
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
        if not 0 <= index < len(self._past):
            return None
        last_seen, *missed = list(self._past)[index:]
        if since.stamp != (last_seen if isinstance(last_seen, int) else last_seen.stamp):
            return None
        return [diff for diff in missed if not isinstance(diff, int)]

    def has_delayed(self) -> bool:
        return any(seen.boards == "delayed" for seen, _ in self._groups)

    def show_delayed(self, acted: ev.Acted) -> None:
        self._snapshots.clear()
        data = frame(views.delayed(acted))
        for seen, _, feed, _ in self._groups.values():
            if seen.boards == "delayed" and not seen.is_live(acted.seat):
                feed.add(data)

    def delayed_jumped(self) -> None:
        self._snapshots.clear()
        for viewer in list(self):
            if viewer.group is not None and viewer.group.sight.boards == "delayed":
                self._place(viewer, viewer.group.sight)
