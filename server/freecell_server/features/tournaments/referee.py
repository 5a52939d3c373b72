"""The due work between a tournament and its rooms. Doing a job twice does no harm."""

import asyncio
import contextlib

from msgspec.structs import replace

from freecell_server.features.rooms.parents import RoomParent
from freecell_server.features.rooms.rules.roll_call import places_of_those_who_showed
from freecell_server.features.rooms.service import RaceLog, Rooms
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.due import Guard, NoSuchLog
from freecell_server.runtime.workers import Workers
from freecell_server.store import Commit

from .machine import PAIR_JOB, PAUSE_JOB, STEER_JOB
from .rules import fixtures, progress, swiss
from .rules.commands import PairRound, Report, RoomHasBegun, RoomIsOpen, Strike
from .service import TournamentLog, Tournaments

_ROOMS_AT_ONCE = 8


class Referee(RoomParent):
    def __init__(self, runtime: Runtime, rooms: Rooms, tournaments: Tournaments) -> None:
        self._races = rooms.logs
        self._fastest_pace_ms = rooms.fastest_pace_ms
        self._tournaments = tournaments.logs
        # A process of its own, so that no queue of hints can hold up a Swiss round.
        self._pool = runtime.own(Workers(1))
        runtime.due.handle(STEER_JOB, lambda job: self.steer(*job.split(":")[:2]))
        runtime.due.handle(PAUSE_JOB, self._spread_pause)
        runtime.due.handle(PAIR_JOB, self._pair)

    async def steer(self, code: str, race: str) -> Guard:
        """Open a room, change it or call it off, as its tournament now wants."""
        async with self._tournaments.open(code) as tournament:
            while True:
                t = await tournament.ask(None)
                if (opening := fixtures.opening(t, race, tournament.now())) is not None:
                    opening = replace(opening, fastest_pace_ms=self._fastest_pace_ms)
                    await self._races.create(race, opening, along=Commit(heads=tournament.guard))
                try:
                    return await self._steer_room(tournament, race)
                except NoSuchLog:
                    if opening is None:  # It was called off before it opened.
                        return tournament.guard

    async def _steer_room(self, tournament: TournamentLog, race: str) -> Guard:
        async with self._races.open(race) as room:
            command = fixtures.steer(await tournament.ask(RoomIsOpen(race)), race)
            players = {seat.player for seat in command.seats or () if seat and seat.player}
            await room.learn_names(players)
            await room.ask(command, basis=tournament)
            return tournament.guard | room.guard

    async def _spread_pause(self, code: str) -> Guard | None:
        """A few rooms at a time, so that other people's commits pass in between."""
        guard: Guard = {}
        async with self._tournaments.open(code) as tournament:
            t = await tournament.ask(None)
            races = [game.race for _, game in t.live_games() if game.opened]
            for first in range(0, len(races), _ROOMS_AT_ONCE):
                some = races[first : first + _ROOMS_AT_ONCE]
                for heads in await asyncio.gather(*(self._update(tournament, race) for race in some)):
                    guard |= heads
            # A later pause has made the job due again.
            return guard | tournament.guard if tournament.state.pause_seq == t.pause_seq else None

    async def _update(self, tournament: TournamentLog, race: str) -> Guard:
        """Steer a room unless it has heard of the latest pause."""
        with contextlib.suppress(NoSuchLog):
            async with self._races.open(race) as room:
                state = await room.ask(None)
            if not state.is_over and state.steered < tournament.state.pause_seq:
                return await self._steer_room(tournament, race)
        return {}

    async def room_began(self, parent: str, room: RaceLog) -> Guard:
        async with self._tournaments.open(parent) as tournament:
            await tournament.ask(RoomHasBegun(room.state.code))
            return tournament.guard

    async def room_ended(self, parent: str, room: RaceLog) -> Guard:
        race, places = room.state, places_of_those_who_showed(room.state)
        times = {
            seat: race.since_start(racer.won_at)
            for seat, racer in race.racers.items()
            if racer.status == "finished" and racer.won_at is not None
        }
        report = Report(race.code, race.started, places, race.interrupted, race.phase == "finished", times)
        async with self._tournaments.open(parent) as tournament:
            await tournament.ask(report, basis=room)
            return tournament.guard

    async def room_voided(self, parent: str, room: RaceLog, culprits: frozenset[str]) -> Guard:
        async with self._tournaments.open(parent) as tournament:
            await tournament.ask(Strike(room.state.code, culprits))
            return tournament.guard

    async def _pair(self, job: str) -> Guard:
        code, seq = job.split(":")
        async with self._tournaments.open(code) as tournament:
            t = await tournament.ask(None)
            # Any later event that leaves a round to pair has scheduled a job of its own.
            if t.seq == int(seq) and progress.awaits_pairing(t):
                pairs = await self._pool.run(swiss.pair, progress.swiss_field(t))
                await tournament.ask(PairRound(t.seq, pairs))
            return tournament.guard
