"""The due work between a tournament and its rooms. Doing a job twice does no harm."""

import asyncio
import contextlib

from ..race.fixtures import places_of_those_who_showed
from ..runtime.due import DueWork
from ..runtime.hosted import Host
from ..runtime.logs import NoSuchLog
from ..store import Commit, Head, Schedule
from ..tournament import bookings, progress, swiss
from ..tournament.commands import PairRound, Report, RoomHasBegun, RoomIsOpen
from .race_machine import BEGUN_JOB, REPORT_JOB
from .rooms import Rooms
from .tournament_machine import PAIR_JOB, PAUSE_JOB, STEER_JOB
from .tournaments import TournamentLog, Tournaments
from .workers import Workers

_ROOMS_AT_ONCE = 8


class Referee:
    def __init__(self, host: Host, rooms: Rooms, tournaments: Tournaments, pool: Workers) -> None:
        self._host = host
        self._races = rooms.logs
        self._tournaments = tournaments.logs
        self._pool = pool

    def take_jobs(self, due: DueWork) -> None:
        due.handle(STEER_JOB, self._steer)
        due.handle(PAUSE_JOB, self._spread_pause)
        due.handle(BEGUN_JOB, self._note_begun)
        due.handle(REPORT_JOB, self._report)
        due.handle(PAIR_JOB, self._pair)

    async def _steer(self, job: str) -> None:
        code, race, _ = job.split(":")
        await self._finish(STEER_JOB, job, await self.steer(code, race))

    async def steer(self, code: str, race: str) -> dict[str, Head]:
        """Open a room, change it or call it off, as its tournament now wants. Gives where the logs end."""
        with contextlib.suppress(NoSuchLog):
            async with self._tournaments.open(code) as tournament:
                while True:
                    t = await tournament.ask(None)
                    if (opening := bookings.opening(t, race, tournament.now())) is not None:
                        await self._races.create(race, opening, along=Commit(heads=tournament.guard))
                    try:
                        return await self._steer_room(tournament, race)
                    except NoSuchLog:
                        if opening is None:  # It was called off before it opened.
                            return tournament.guard
        return {}

    async def _steer_room(self, tournament: TournamentLog, race: str) -> dict[str, Head]:
        async with self._races.open(race) as room:
            command = bookings.steer(await tournament.ask(RoomIsOpen(race)), race)
            players = {seat.player for seat in command.seats or () if seat and seat.player}
            room.names |= await self._host.names(players - room.names.keys())
            await room.ask(command, basis=tournament)
            return tournament.guard | room.guard

    async def _spread_pause(self, code: str) -> None:
        """A few rooms at a time, so that other people's commits pass in between."""
        guard: dict[str, Head] = {}
        with contextlib.suppress(NoSuchLog):
            async with self._tournaments.open(code) as tournament:
                t = await tournament.ask(None)
                races = [game.race for _, game in t.live_games() if game.opened]
                for first in range(0, len(races), _ROOMS_AT_ONCE):
                    some = races[first : first + _ROOMS_AT_ONCE]
                    for heads in await asyncio.gather(*(self._update(tournament, race) for race in some)):
                        guard |= heads
                if tournament.state.pause_seq != t.pause_seq:
                    return  # The later pause has made the job due again.
                guard |= tournament.guard
        await self._finish(PAUSE_JOB, code, guard)

    async def _update(self, tournament: TournamentLog, race: str) -> dict[str, Head]:
        """Steer a room unless it has heard of the latest pause."""
        with contextlib.suppress(NoSuchLog):
            async with self._races.open(race) as room:
                state = await room.ask(None)
            if not state.is_over and state.steered < tournament.state.pause_seq:
                return await self._steer_room(tournament, race)
        return {}

    async def _note_begun(self, job: str) -> None:
        code, race = job.split(":")
        guard: dict[str, Head] = {}
        with contextlib.suppress(NoSuchLog):
            async with self._tournaments.open(code) as tournament:
                await tournament.ask(RoomHasBegun(race))
                guard = tournament.guard
        await self._finish(BEGUN_JOB, job, guard)

    async def _report(self, race_id: str) -> None:
        guard: dict[str, Head] = {}
        with contextlib.suppress(NoSuchLog):
            async with self._races.open(race_id) as room:
                race = await room.ask(None)
                guard |= room.guard
                if race.booking is not None and race.is_over:
                    places, finished = places_of_those_who_showed(race), race.phase == "finished"
                    report = Report(race_id, race.started, places, race.interrupted, finished)
                    async with self._tournaments.open(race.booking.tournament) as tournament:
                        await tournament.ask(report, basis=room)
                        guard |= tournament.guard
        await self._finish(REPORT_JOB, race_id, guard)

    async def _pair(self, job: str) -> None:
        code, seq = job.split(":")
        guard: dict[str, Head] = {}
        with contextlib.suppress(NoSuchLog):
            async with self._tournaments.open(code) as tournament:
                t = await tournament.ask(None)
                # Any later event that leaves a round to pair has scheduled a job of its own.
                if t.seq == int(seq) and progress.awaits_pairing(t):
                    pairs = await self._pool.run(swiss.pair, progress.swiss_field(t))
                    await tournament.ask(PairRound(t.seq, pairs))
                guard = tournament.guard
        await self._finish(PAIR_JOB, job, guard)

    async def _finish(self, kind: str, job: str, guard: dict[str, Head]) -> None:
        """If a log ends elsewhere, the store may have lost the job's work, so the job comes round again."""
        await self._host.writer.commit(Commit([Schedule(f"{kind}:{job}", None)], heads=guard))
