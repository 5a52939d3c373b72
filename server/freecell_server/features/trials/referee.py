"""The due work between a trial and the rooms of its tries. Doing a job twice does no harm."""

import asyncio
import contextlib

from freecell_server.features.rooms.parents import RoomParent
from freecell_server.features.rooms.rules.commands import MoveClose, Steer, Unseal
from freecell_server.features.rooms.service import RaceLog, Rooms
from freecell_server.node import Node
from freecell_server.runtime.due import Guard, NoSuchLog
from freecell_server.runtime.machine import encode, to_service_time
from freecell_server.store import Append, Commit, Delete, Put, Schedule, Unrank

from . import keys
from .rules.attempts import player_of
from .rules.events import Closed
from .scorebook import Scorebook
from .service import TrialLog, Trials

_ROOMS_AT_ONCE = 4
_UNSEALED_IN_A_JOB = 25
"""So few that the job ends before its claim does, and only one node works on it."""
_AGAIN_SECONDS, _REST_SECONDS = 0.05, 0.005


class Referee(RoomParent):
    def __init__(self, node: Node, trials: Trials, scorebook: Scorebook) -> None:
        self._runtime = node.runtime
        self._races, self._trials = node.get(Rooms).logs, trials.logs
        self._machine, self._scorebook = trials.logs.machine, scorebook
        node.runtime.due.handle(keys.FOLLOW_JOB, self._follow)
        node.runtime.due.handle(keys.RANK_JOB, self._rank)
        node.runtime.due.handle(keys.UNSEAL_JOB, self._unseal_some)

    async def room_ended(self, parent: str, room: RaceLog) -> Guard:
        async with self._trials.open(parent) as trial:
            await self._scorebook.count(trial, player_of(room.state), room.state.code, room)
        return {}

    async def room_voided(self, parent: str, room: RaceLog, culprits: frozenset[str]) -> Guard:
        async with self._trials.open(parent) as trial:
            await self._scorebook.void(trial, room, voided=bool(culprits))
        return {}

    async def sealed_room_wanted(self, parent: str, room: RaceLog) -> None:
        """Unsealing every room of a large trial takes minutes, and no reader should wait for that."""
        if self._runtime.is_stalled:
            return
        async with self._trials.open(parent) as trial:
            is_time = max(trial.now(), self._runtime.clock.wall()) >= trial.state.closes_at
            if is_time and (await trial.latest()).stage == "closed":
                await room.ask(Unseal(), basis=trial)

    async def _rank(self, job: str) -> None:
        code, player, _ = job.split(":")
        async with self._trials.open(code) as trial:
            await self._scorebook.rank(trial, player, f"{keys.RANK_JOB}:{job}")

    async def _follow(self, job: str) -> Guard:
        """A trial is closed only when no try is left to count. None can begin once its window has ended."""
        code = job.partition(":")[0]
        async with self._trials.open(code) as trial:
            is_closing = (await trial.ask(None)).stage == "closing"
            await self._update_rooms(trial)
            while is_closing and (await trial.ask(None)).stage == "closing":
                if await self._runtime.store.count(keys.running(code)):
                    await asyncio.sleep(_AGAIN_SECONDS)
                    await self._update_rooms(trial)
                else:
                    await self._close(trial)
            return trial.guard

    async def _close(self, trial: TrialLog) -> None:
        """The close rests on the last tries' counts, which are in no log.

        So it is guarded by a record that is written after them: a store that loses a count loses that too.
        """
        runtime, t, head = self._runtime, trial.state, trial.guard
        step = keys.unsealing(t.code)
        mark = Commit([Put(step, b"")], heads=head)
        if t.stage != "closing" or not await runtime.writer.commit(mark):
            return
        if await runtime.store.count(keys.running(t.code)):  # A count was lost before the mark.
            return
        closed = Closed(max(t.at, trial.now()))
        commit = Commit([Append(trial.key, encode([closed]))], head, {step: mark.token}, [trial.key])
        self._machine.add_effects(commit, closed, self._machine.evolve(t, closed))
        to_service_time(commit, t.stepped)
        await runtime.writer.commit(commit)

    async def _update_rooms(self, trial: TrialLog) -> None:
        """A few at a time, so that other people's commits pass in between."""
        key, low = keys.running(trial.state.code), 0.0
        while some := await self._runtime.store.ranking(key, low=low, limit=_ROOMS_AT_ONCE):
            await asyncio.gather(*(self._update_room(trial, *each.member.split()) for each in some))
            low = some[-1].score + 1

    async def _update_room(self, trial: TrialLog, player: str, race: str) -> None:
        with contextlib.suppress(NoSuchLog):
            async with self._races.open(race) as room:
                t = None
                while t is not trial.state:  # This node's copy may turn out to have been behind.
                    t = trial.state
                    move = MoveClose(t.seq, t.closes_at - t.stepped + room.state.stepped)
                    await room.ask(Steer(t.seq) if t.stage == "cancelled" else move, basis=trial)
                if not room.state.is_over:
                    return
        await self._scorebook.collect(trial, player, race)

    async def _unseal_some(self, code: str) -> None:
        """One room after another, so that the results log is folded as fast as it grows."""
        runtime, key, step = self._runtime, keys.sealed(code), keys.unsealing(code)
        async with self._trials.open(code) as trial:
            is_closed = (await trial.ask(None)).stage == "closed"
            [last] = await runtime.store.get([step])
            some = await runtime.store.ranking(key, limit=_UNSEALED_IN_A_JOB) if is_closed else []
            commit = Commit(heads=trial.guard, versions={step: None if last is None else last.version})
            for race, _ in some:
                async with self._races.open(race) as room:
                    await room.ask(Unseal(), basis=trial)
                    commit.heads |= room.guard
                commit.writes += [Unrank(key, race), Delete(keys.run(race))]
                await asyncio.sleep(_REST_SECONDS)
            commit.writes.append(Put(step, b"") if some else Delete(step))
            commit.writes.append(Schedule(f"{keys.UNSEAL_JOB}:{code}", runtime.clock.now() if some else None))
            await runtime.writer.commit(commit)
