"""The job that packs a race's log once it is over, since races are kept for good."""

from functools import partial

from freecell_server.runtime.core import Runtime
from freecell_server.runtime.due import Guard
from freecell_server.store import EMPTY, PAGE, Commit, Head, Schedule, Squash

from .machine import MACHINE
from .packed import pack
from .rules import events as ev
from .rules.state import Race
from .service import Rooms

_JOB = "pack"
AFTER_MS = 10_000
"""By then every node has read the race's end. One that has not must load the room anew."""
_MOST_EVENTS = 5000
"""A longer log stays as it is, since unpacking it would hold a node up for more than a few milliseconds."""


def register(runtime: Runtime, rooms: Rooms) -> None:
    rooms.logs.on_event.append(_schedule)
    runtime.due.handle(_JOB, partial(_pack, runtime))


def _schedule(commit: Commit, _: ev.Event, race: Race) -> None:
    """Also after what follows the end, such as a rematch."""
    if race.is_over and race.started and race.seq <= _MOST_EVENTS:
        commit.writes.append(Schedule(f"{_JOB}:{race.code}", race.at + AFTER_MS))


async def _pack(runtime: Runtime, code: str) -> Guard | None:
    key = f"{MACHINE.kind}:{code}"
    entries = page = await runtime.store.read_log(key)
    while len(page) == PAGE:
        page = await runtime.store.read_log(key, entries[-1].position)
        if page[:1] != entries[-1:]:  # Another node has just packed it, or the store has lost its tail.
            return None
        entries = entries + page[1:]
    guard = {key: Head(entries[-1].position, entries[-1].token) if entries else EMPTY}
    if len(entries) < 2 or (data := await runtime.slicer.run(pack([each.data for each in entries]))) is None:
        return guard
    await runtime.writer.commit(Commit([Squash(key, data), Schedule(f"{_JOB}:{code}", None)], guard))
    return None
