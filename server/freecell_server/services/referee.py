"""The due work between a tournament and its rooms. Doing a job twice does no harm."""

import contextlib

from ..race.fixtures import places_of_those_who_showed
from ..runtime.due import DueWork
from ..runtime.hosted import Host
from ..runtime.logs import NoSuchLog
from ..store import Commit, Schedule
from ..tournament import bookings, progress, swiss
from ..tournament.commands import PairRound, Report, RoomIsOpen
from .race_machine import REPORT_JOB
from .rooms import Rooms
from .solver_pool import SolverPool
from .tournament_machine import PAIR_JOB, STEER_JOB
from .tournaments import Tournaments


class Referee:
    def __init__(self, host: Host, rooms: Rooms, tournaments: Tournaments, pool: SolverPool) -> None:
        self._host = host
        self._races = rooms.logs
        self._tournaments = tournaments.logs
        self._pool = pool

    def take_jobs(self, due: DueWork) -> None:
        due.handle(STEER_JOB, self._steer)
        due.handle(REPORT_JOB, self._report)
        due.handle(PAIR_JOB, self._pair)

    async def _steer(self, job: str) -> None:
        code, race, _ = job.split(":")
        await self.steer(code, race)
        await self._finish(STEER_JOB, job)

    async def steer(self, code: str, race: str) -> None:
        """Open a room, change it or call it off, as its tournament now wants."""
        with contextlib.suppress(NoSuchLog):  # It was called off before it opened.
            async with self._tournaments.open(code) as tournament:
                t = await tournament.ask(None)
                if (opening := bookings.opening(t, race, self._host.clock.now())) is not None:
                    await self._races.create(race, opening)
                    t = await tournament.ask(RoomIsOpen(race))
            command = bookings.steer(t, race)
            players = {seat.player for seat in command.seats or () if seat and seat.player}
            async with self._races.open(race) as room:
                room.names |= await self._host.names(players - room.names.keys())
                await room.ask(command)

    async def _report(self, race_id: str) -> None:
        with contextlib.suppress(NoSuchLog):
            async with self._races.open(race_id) as room:
                race = await room.ask(None)
            if race.booking is not None and race.is_over:
                async with self._tournaments.open(race.booking.tournament) as tournament:
                    places = places_of_those_who_showed(race)
                    await tournament.ask(Report(race_id, race.started, places, race.interrupted))
        await self._finish(REPORT_JOB, race_id)

    async def _pair(self, job: str) -> None:
        code, seq = job.split(":")
        with contextlib.suppress(NoSuchLog):
            async with self._tournaments.open(code) as tournament:
                t = await tournament.ask(None)
                # Any later event that leaves a round to pair has scheduled a job of its own.
                if t.seq == int(seq) and progress.awaits_pairing(t):
                    pairs = await self._pool.run(swiss.pair, progress.swiss_field(t))
                    await tournament.ask(PairRound(t.seq, pairs))
        await self._finish(PAIR_JOB, job)

    async def _finish(self, kind: str, job: str) -> None:
        await self._host.writer.commit(Commit([Schedule(f"{kind}:{job}", None)]))
