"""One server's services, wired to a store. It has no sockets: the gateway brings those."""

import asyncio
import contextlib

from .config import Config
from .runtime.clock import Clock
from .runtime.due import DueWork
from .runtime.health import Health
from .runtime.hosted import Host
from .runtime.pulse import Pulse
from .runtime.slicer import Slicer
from .runtime.tasks import Tasks
from .runtime.wakes import Wakes
from .runtime.writer import Writer
from .services import presence, results
from .services.analyst import Analyst
from .services.operator import Operator
from .services.players import Players
from .services.quick import QuickQueue
from .services.race_machine import RaceMachine
from .services.referee import Referee
from .services.reviews import Reviews
from .services.rooms import Rooms
from .services.roster_reader import RosterReader
from .services.solver import Solver
from .services.tournament_machine import TournamentMachine
from .services.tournaments import Tournaments
from .services.workers import Workers
from .store import Store

_LAST_WRITES_SECONDS = 1.0


class Node:
    def __init__(self, store: Store, config: Config) -> None:
        self.config = config
        wakes = Wakes()
        writer = Writer(store, wakes)
        self.players = Players(store, writer, config.max_name_length)
        clock = Clock()
        self.host = Host(
            store, clock, writer, Pulse(store, clock, writer), wakes, Tasks(), Slicer(), self.players.names
        )
        self.health = Health(self.host)
        self.solver = Solver(config.solver_processes)
        self.rosters = RosterReader(config.max_name_length)
        self.analyst = Analyst(self.host.tasks, config.analysis_processes)
        self.reviews = Reviews(self.analyst, self.host)
        self.rooms = Rooms(self.host, config)
        self.tournaments = Tournaments(self.host, config)
        # A pool of its own, so that no queue of hints can hold up a Swiss round.
        self._pairing = Workers(1)
        self.referee = Referee(self.host, self.rooms, self.tournaments, self._pairing)
        self.results = results.Pages(self.host)
        self.fold = results.Fold(self.host, self.players)
        self.quick = QuickQueue(self.host, self.rooms, self.results, config.max_racers)
        self.operator = Operator(self.players, self.fold, store.description)

    @property
    def is_stalled(self) -> bool:
        """Whether the store is failing, so that nothing can be acknowledged."""
        return self.host.writer.failing is not None or self.host.pulse.failing

    async def start_writing(self) -> None:
        """Enough for an operator's command. Raises StoreError."""
        await self.host.pulse.set_clock()
        self.host.tasks.spawn_core("writer", self.host.writer.run())

    async def start(self) -> None:
        """Raises StoreError."""
        host = self.host
        await self.start_writing()
        due = DueWork(host.store, host.clock, host.writer, host.tasks)
        due.handle(RaceMachine.kind, self.rooms.logs.do_due_work)
        due.handle(TournamentMachine.kind, self.tournaments.logs.do_due_work)
        self.referee.take_jobs(due)
        due.handle(results.JOB, self.fold.run)
        host.tasks.spawn_core("pulse", host.pulse.run())
        host.tasks.spawn_core("listener for other nodes", host.wakes.follow(host.store, host.writer.id))
        host.tasks.spawn_core("timer of deadlines", due.run())
        host.tasks.spawn_core("sign of life", presence.stay_alive(host))
        host.tasks.spawn_core("health check", self.health.run())

    async def stop(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WRITES_SECONDS):
                await self.host.writer.drain()
        await self.host.tasks.close()
        for processes in self.solver, self.analyst, self.rosters.workers, self._pairing:
            await processes.close()
