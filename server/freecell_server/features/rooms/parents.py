"""The contract between a room and its parent, which opened it: a tournament, a trial or the queue.

A parent opens a room with `Rooms.logs.create`, and names itself in the room's policy. It is then told of the
room by due work, so at least once, on some node.
"""

from abc import ABC, abstractmethod
from functools import partial

from freecell_server.runtime.core import Runtime
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit, Schedule

from .rules import events as ev
from .rules.state import Race
from .service import RaceLog, Rooms

_BEGUN_JOB, _ENDED_JOB = "begun", "report"


class RoomParent(ABC):
    async def room_began(self, parent: str, room: RaceLog) -> Guard:
        """Its countdown has begun. `parent` is the id in its policy."""
        return {}

    @abstractmethod
    async def room_ended(self, parent: str, room: RaceLog) -> Guard:
        """It has finished or was cancelled. Its state has the whole result, times included."""

    async def room_voided(self, parent: str, room: RaceLog, culprits: frozenset[str]) -> Guard:
        """A moderator has voided the runs of these players, and no others. An empty id is the whole race."""
        return {}

    async def sealed_room_wanted(self, parent: str, room: RaceLog) -> None:
        """Someone waits to be shown a room whose policy sealed it. Unseal it now if its time has come."""
        raise NotImplementedError


class Parents:
    def __init__(self, runtime: Runtime, rooms: Rooms) -> None:
        self.by_kind: dict[str, RoomParent] = {}
        self._rooms = rooms
        rooms.logs.on_event.append(_schedule)
        rooms.logs.before_showing.append(self._check_seal)
        for kind in _BEGUN_JOB, _ENDED_JOB:
            runtime.due.handle(kind, partial(self._tell, kind))

    async def _check_seal(self, room: RaceLog) -> None:
        if room.state.sealed and (parent := room.state.policy.parent) is not None:
            await self.by_kind[parent.kind].sealed_room_wanted(parent.id, room)

    async def _tell(self, kind: str, job: str) -> Guard:
        async with self._rooms.logs.open(job.rpartition(":")[2]) as room:
            race, guard = await room.ask(None), room.guard
            if (parent := race.policy.parent) is not None and kind == _BEGUN_JOB:
                return await self.by_kind[parent.kind].room_began(parent.id, room)
            if parent is not None and race.is_over:
                guard |= await self.by_kind[parent.kind].room_ended(parent.id, room)
            return guard


def _schedule(commit: Commit, event: ev.Event, race: Race) -> None:
    if race.policy.parent is not None and isinstance(event, ev.CountdownBegan):
        commit.writes.append(Schedule(f"{_BEGUN_JOB}:{race.code}", race.at))
    elif race.policy.parent is not None and isinstance(event, ev.Finished | ev.Cancelled):
        commit.writes.append(Schedule(f"{_ENDED_JOB}:{race.code}", race.at))
