"""What moderators have voided of each race.

Several of their acts can void one race, and each can be undone alone. So a race has a record of them, and the
results log and the room's parent are told what they come to.
"""

from collections.abc import Sequence

import msgspec

from freecell_server.features.rooms.parents import Parents
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit, Delete, Put, Schedule

from .batch import Batch
from .entries import Outcome, Voided, append, outcome_key

_JOB = "voided"
_decode = msgspec.msgpack.Decoder(dict[str, str]).decode


class Voids:
    def __init__(self, node: Node) -> None:
        self._runtime, self._rooms, self._parents = node.runtime, node.get(Rooms), node.get(Parents)
        node.runtime.due.handle(_JOB, self._tell_parent)

    async def of(self, race: str) -> dict[str, str]:
        """By act, its culprit."""
        [found] = await self._runtime.store.get([_key(race)])
        return _decode(found.value) if found else {}

    async def add(self, commit: Commit, races: Sequence[str], act: str, culprit: str | None) -> set[str]:
        """Add, with its guards, what voids these races for an act. A `culprit` of None undoes that.

        Gives the players of the races that it changes.
        """
        store, now, players = self._runtime.store, self._runtime.clock.now(), set[str]()
        outcomes = await Batch(store).get_all([*map(outcome_key, races)], Outcome)
        for race, found, outcome in zip(races, await store.get([*map(_key, races)]), outcomes, strict=True):
            old = _decode(found.value) if found else {}
            new = {each: old[each] for each in old if each != act} | (
                {} if culprit is None else {act: culprit}
            )
            commit.versions[_key(race)] = found.version if found else None
            if new == old:
                continue
            commit.writes.append(Put(_key(race), msgspec.msgpack.encode(new)) if new else Delete(_key(race)))
            append(commit, Voided(race, tuple(sorted({*new.values()}))), now)
            result = outcome.result if outcome else None
            if result is None or result.tournament or result.trial:
                commit.writes.append(Schedule(f"{_JOB}:{race}:{act}:{culprit is None}", now))
            players.update(result.players if result else ())
        return players

    async def _tell_parent(self, job: str) -> Guard:
        """Until what it has told is still so, since the job of an undoing may have passed this one."""
        code, told, guard = job.partition(":")[0], None, Guard()
        async with self._rooms.logs.open(code) as room:
            parent = (await room.ask(None)).policy.parent
            while parent is not None and (culprits := frozenset((await self.of(code)).values())) != told:
                guard, told = (
                    await self._parents.by_kind[parent.kind].room_voided(parent.id, room, culprits),
                    culprits,
                )
        return guard


def _key(race: str) -> str:
    return f"voids:{race}"
