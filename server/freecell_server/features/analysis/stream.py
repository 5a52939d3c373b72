"""Streaming a race's analysis to those of this node's viewers who ask for it.

It looks at the room a few times a second while it has subscribers, so it adds nothing to a racer's move.
"""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from freecell_protocol import to_client as out
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Boards
from freecell_server.features.rooms.audience import Viewer
from freecell_server.features.rooms.rules.sight import Sight, analysis_sight, is_contending, require_unsealed
from freecell_server.features.rooms.served_room import Extension, ServedRoom
from freecell_server.runtime.core import Runtime
from freecell_server.steps import Steps
from freecell_server.transport.frames import frame

from .analyst import Analyst
from .rules.history import RacerHistory
from .rules.live import LiveAnalysis
from .rules.search_plan import Search, for_spectators

_TICK = 0.25
_FRAMES_A_SECOND = 10_000
"""A larger crowd is told less often."""


class _Kind(NamedTuple):
    """Viewers of one kind are sent the same."""

    player: str | None
    """None for anyone without a seat."""
    caster: bool
    seats: frozenset[int] | None


@dataclass(slots=True)
class _Group:
    viewers: dict[Viewer, bool] = field(default_factory=dict)
    """With whether each has yet to be sent the whole."""
    has_newcomers: bool = False
    sight: Sight | None = None


class AnalysisStream(Extension):
    def __init__(self, analyst: Analyst, runtime: Runtime, room: ServedRoom) -> None:
        self._analyst = analyst
        self._tasks = runtime.tasks
        self._slicer = runtime.slicer
        self._room = room.log
        self._delayed = room.audience.delayed
        self._kinds: dict[Viewer, _Kind] = {}
        self._groups: dict[_Kind, _Group] = {}
        self._seated: frozenset[str] = frozenset()
        self._analyses: dict[Boards, LiveAnalysis] = {}
        self._watched: dict[RacerHistory, tuple[int, Search | None]] = {}
        """With the version of each and what it then needed, in the order of their turns."""
        self._task: asyncio.Task[None] | None = None

    def subscribe(self, viewer: Viewer, seats: tuple[int, ...] | None) -> None:
        """Raises a Refusal for a racer, and in a sealed room."""
        if seats == ():
            self.leave(viewer)
            return
        require_unsealed(self._room.state)
        if is_contending(self._room.state, viewer.player):
            raise Refusal(ErrorCode.STILL_RACING, "analysis is not for someone who is racing in this room")
        self._place(viewer, None if seats is None else frozenset(seats))
        self._task = self._task or self._tasks.spawn(self._run())

    def enter(self, viewer: Viewer) -> None:
        """A viewer came in anew on the same connection, perhaps with another key."""
        if (kind := self._kinds.get(viewer)) is not None:
            self._place(viewer, kind.seats)

    def leave(self, viewer: Viewer) -> None:
        self._remove(viewer)
        if not self._kinds and self._task is not None:
            self._task.cancel()
            self._task, self._analyses, self._watched = None, {}, {}
            self._analyst.withdraw(self)

    def next_search(self, busy: set[RacerHistory]) -> tuple[RacerHistory, Search | None] | None:
        wanted = []
        for history, (version, search) in self._watched.items():
            if version != history.version:
                self._watched[history] = _, search = history.version, for_spectators(history)
            if search is not None and history not in busy:
                wanted.append((history, search))
        if (turn := min(wanted, key=lambda turn: turn[1].urgency, default=None)) is not None:
            self._watched[turn[0]] = self._watched.pop(turn[0])
        return turn

    def _place(self, viewer: Viewer, seats: frozenset[int] | None) -> None:
        self._remove(viewer)
        player = viewer.player if viewer.player in self._seated else None
        kind = self._kinds[viewer] = _Kind(player, viewer.caster, seats)
        group = self._groups.setdefault(kind, _Group())
        group.viewers[viewer] = group.has_newcomers = True

    def _remove(self, viewer: Viewer) -> None:
        if (kind := self._kinds.pop(viewer, None)) is not None:
            del self._groups[kind].viewers[viewer]
            if not self._groups[kind].viewers:
                del self._groups[kind]

    async def _run(self) -> None:
        while not self._room.broken:
            if self._room.state.started:
                await self._tick()
            await asyncio.sleep(max(_TICK, len(self._kinds) / _FRAMES_A_SECOND))

    async def _tick(self) -> None:
        self._reseat()
        sights = self._sights()
        watched = self._watched_seats(sights)
        race, horizons = self._room.state, {"live": self._room.state.seq, "delayed": self._delayed.horizon}
        self._analyses = {
            boards: self._analyses.get(boards) or LiveAnalysis(race, judged=self._analyst.is_on)
            for boards in watched
        }
        for boards, analysis in self._analyses.items():
            await self._slicer.run(analysis.update(race, horizons[boards]))
        histories = {
            self._analyses[boards].history(seat): None for boards in watched for seat in watched[boards]
        }
        kept = {history: need for history, need in self._watched.items() if history in histories}
        self._watched = {history: (-1, None) for history in histories if history not in kept} | kept
        if any(version != history.version for history, (version, _) in self._watched.items()):
            self._analyst.offer(self)
        await self._slicer.run(self._send(sights))

    def _reseat(self) -> bool:
        """Sort the viewers again if the seats are in other hands, and say whether they are."""
        seated = frozenset(racer.player for racer in self._room.state.racers.values())
        if seated == self._seated:
            return False
        self._seated = seated
        for viewer in list(self._kinds):
            self.enter(viewer)
        return True

    def _sights(self) -> dict[_Kind, Sight]:
        race = self._room.state
        people = {(kind.player, kind.caster) for kind in self._groups}
        seen = {(player, caster): analysis_sight(race, player, caster=caster) for player, caster in people}
        return {kind: seen[kind.player, kind.caster] for kind in self._groups}

    def _watched_seats(self, sights: dict[_Kind, Sight]) -> dict[Boards, set[int]]:
        everyone = frozenset(self._room.state.racers)
        watched: dict[Boards, set[int]] = {}
        for kind, seen in sights.items():
            if seen.boards != "none":
                seats = everyone if kind.seats is None else everyone & kind.seats
                watched.setdefault(seen.boards, set()).update(seats - {seen.own_seat})
                if seen.own_seat is not None:
                    watched.setdefault("live", set()).update(seats & {seen.own_seat})
        return watched

    def _send(self, sights: dict[_Kind, Sight]) -> Steps[None]:
        """Yields after each frame. Anything may happen meanwhile, such as a viewer being given a seat."""
        frames: dict[tuple[Sight, frozenset[int] | None, bool], bytes | None] = {}
        checked = None
        for kind, seen in sights.items():
            if (group := self._groups.get(kind)) is None:
                continue
            anew, group.sight = seen != group.sight, seen
            if seen.boards == "none":
                continue
            if not (anew or group.has_newcomers or any(each.has_news for each in self._analyses.values())):
                continue
            group.has_newcomers = False
            for viewer in list(group.viewers):
                if checked is not self._room.state and (self._room.broken or self._reseat()):
                    return
                checked = self._room.state
                if (is_new := group.viewers.get(viewer)) is None:
                    continue
                group.viewers[viewer] = False
                if (key := (seen, kind.seats, anew or is_new)) not in frames:
                    frames[key] = self._frame(*key)
                if (data := frames[key]) is not None:
                    viewer.socket.send_now(data)
                    yield

    def _frame(self, seen: Sight, seats: frozenset[int] | None, whole: bool) -> bytes | None:
        news = self._analyses[seen.boards].told(whole=whole)
        verdicts, splits = news.verdicts, news.splits
        if (own := seen.own_seat) is not None:
            live = self._analyses["live"].told(whole=whole)
            verdicts = [v for v in verdicts if v.seat != own] + [v for v in live.verdicts if v.seat == own]
            splits = [s for s in splits if s.seat != own] + [s for s in live.splits if s.seat == own]
        verdicts = [verdict for verdict in verdicts if seats is None or verdict.seat in seats]
        if not (whole or verdicts or splits or news.lead_changes):
            return None
        return frame(out.Analysis(verdicts, splits, news.lead_changes, whole))
