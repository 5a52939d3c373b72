"""Opening rooms, and the requests to a room that need randomness or the solver."""

import hmac
import secrets
from collections.abc import Callable
from random import SystemRandom
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from freecell_protocol.engine import UNWINNABLE, draw_deal
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Settings, Strength

from ..config import Config
from ..race import bots, commands, decide
from ..race.events import Event, Opened
from ..race.state import Race
from ..runtime.hosted import Host, HostedLog
from ..runtime.logs import Logs
from .codes import ByCode, new_code
from .players import hash_secret, new_secret
from .race_machine import RaceMachine
from .solver_pool import SolverPool

RaceLog: TypeAlias = HostedLog[Race, commands.Command, Event]


class NewRoom(NamedTuple):
    code: str
    caster_key: str | None = None
    warning: str | None = None


def is_caster(race: Race, key: str | None) -> bool:
    """Whether a caster key was given. Raises a Refusal for a wrong one."""
    if key is None:
        return False
    if race.caster_hash is None or not hmac.compare_digest(race.caster_hash, hash_secret(key)):
        raise Refusal(ErrorCode.BAD_KEY, "that is not this room's caster key")
    return True


class Rooms(ByCode[Race, commands.Command, Event]):
    def __init__(self, host: Host, solver: SolverPool, config: Config) -> None:
        super().__init__(Logs(host, RaceMachine()), "room")
        self._clock = host.clock
        self._solver = solver
        self._config = config

    async def create(self, host: str, settings: Settings, caster_hash: bytes | None = None) -> NewRoom:
        """`caster_hash` keeps an earlier room's caster key in force, so that none is given out."""
        if settings.size > self._config.max_racers:
            raise Refusal(ErrorCode.LIMIT, f"a room here seats at most {self._config.max_racers} racers")
        caster_key = new_secret() if settings.caster and caster_hash is None else None
        while True:
            opened = Opened(
                at=self._clock.now(),
                code=new_code(),
                host=host,
                settings=settings,
                deal=settings.deal or draw_deal(secrets.randbelow),
                caster_hash=caster_hash if caster_key is None else hash_secret(caster_key),
                action_limit=self._config.max_actions,
                idle_ms=self._config.idle_room_seconds * 1000,
            )
            if await self.logs.create(opened.code, opened):
                warning = f"deal {opened.deal} cannot be won" if opened.deal in UNWINNABLE else None
                return NewRoom(opened.code, caster_key, warning)

    async def add_bot(self, room: RaceLog, by: str, strength: Strength) -> None:
        race = await room.ask(None)
        decide.check_bot(race, by)
        solution = await self._solver.solve(race.opening.board, race.opening.rules)
        if solution.outcome != "solved":
            raise Refusal(ErrorCode.NO_SOLUTION, "a bot cannot play this deal: the solver found no win")
        await room.ask(commands.SeatBot(by, strength, bots.script(solution.moves, strength, SystemRandom())))

    async def rematch(self, room: RaceLog, by: str, spend: Callable[[int], None]) -> NewRoom:
        """Open the room that follows a finished one, with its bots. It waits for as many racers.

        `spend` is told of a new room and its number of bots, and may refuse.
        """
        race = await room.ask(None)
        decide.check_rematch(race, by)
        if race.rematch is not None:
            return NewRoom(race.rematch)
        strengths = [entrant.strength for entrant in race.entrants.values() if entrant.strength is not None]
        spend(len(strengths))
        new = await self.create(by, replace(race.settings, min_racers=len(race.entrants)), race.caster_hash)
        async with self.open(new.code) as following:
            try:
                for strength in strengths:
                    await self.add_bot(following, by, strength)
                chosen = (await room.ask(commands.Rematch(by, new.code))).rematch
            except Refusal:
                await following.ask(commands.Cancel(by))
                raise
            if chosen is None or chosen == new.code:
                return new
            await following.ask(commands.Cancel(by))  # Someone else asked at the same moment.
            return NewRoom(chosen)
