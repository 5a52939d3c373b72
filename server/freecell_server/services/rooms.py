"""Opening rooms, and the requests to a room that need randomness or the solver."""

import hmac
import secrets
from collections.abc import Callable, Collection, Sequence
from random import SystemRandom
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from freecell_protocol.engine import UNWINNABLE
from freecell_protocol.engine.deals import draw_deal
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import RATED_DELAY, Settings, Strength

from ..config import Config
from ..race import bots, commands, decide, ghosts
from ..race.events import EDITION, Event, GhostSeated, Joined, Opened, Recording
from ..race.matching import Waiting
from ..race.state import Race
from ..runtime.hosted import Host, HostedLog
from ..runtime.logs import Logs, NoSuchLog
from ..store import Commit
from .codes import ByCode, new_code
from .players import hash_secret, new_secret
from .race_machine import RaceMachine
from .solver import Solve

RaceLog: TypeAlias = HostedLog[Race, commands.Command, Event]

_QUICK_ROLL_CALL_MS = 20_000
_QUICK = Settings(spectator_delay=RATED_DELAY)
_MOST_BARRED = 256
"""Carried into a rematch."""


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
    def __init__(self, host: Host, config: Config) -> None:
        super().__init__(Logs(host, RaceMachine()), "room")
        self._clock = host.clock
        self._config = config

    async def create(self, host: str, settings: Settings) -> NewRoom:
        if settings.size > self._config.max_racers:
            raise Refusal(ErrorCode.LIMIT, f"a room here seats at most {self._config.max_racers} racers")
        if not settings.caster:
            return await self._open(host, settings)
        key = new_secret()
        new = await self._open(host, settings, caster=host, caster_hash=hash_secret(key))
        return new._replace(caster_key=key)

    async def race_ghost(self, host: str, code: str, seat: int) -> NewRoom:
        """Open a room with that run in its first seat."""
        async with self.open(code) as room:
            race = await room.ask(None)
        run = ghosts.recording(race, seat)
        return await self._open(host, ghosts.settings_against(race, self._config.max_racers), [run])

    async def open_quick(self, code: str, players: Sequence[Waiting], along: Commit) -> bool:
        """Seat these players in a rated room with no host, if the guards of `along` hold."""
        opened = self._opening(code, None, replace(_QUICK, size=len(players)))
        joined = [Joined(opened.at, seat, each.player, each.bot, "") for seat, each in enumerate(players)]
        opened = replace(opened, quick_until=opened.at + _QUICK_ROLL_CALL_MS)
        return await self.logs.create(code, opened, *joined, along=along)

    def _opening(self, code: str, host: str | None, settings: Settings) -> Opened:
        return Opened(
            at=self._clock.wall(),
            code=code,
            host=host,
            settings=settings,
            deal=settings.deal or draw_deal(secrets.randbelow),
            caster_hash=None,
            action_limit=self._config.max_actions,
            idle_ms=self._config.idle_room_seconds * 1000,
            edition=EDITION,
            stepped=self._clock.stepped,
        )

    async def _open(
        self,
        host: str,
        settings: Settings,
        runs: Sequence[Recording] = (),
        *,
        caster: str | None = None,
        caster_hash: bytes | None = None,
        barred: tuple[str, ...] = (),
    ) -> NewRoom:
        while True:
            opened = self._opening(new_code(), host, settings)
            opened = replace(opened, caster=caster, caster_hash=caster_hash, barred=barred)
            seated = [GhostSeated(opened.at, seat, run) for seat, run in enumerate(runs)]
            if await self.logs.create(opened.code, opened, *seated):
                warning = f"deal {opened.deal} cannot be won" if opened.deal in UNWINNABLE else None
                return NewRoom(opened.code, None, warning)

    async def add_bot(self, room: RaceLog, by: str, strength: Strength, solve: Solve) -> None:
        race = await room.ask(None)
        decide.check_bot(race, by)
        solution = await solve(race.opening.board, race.opening.rules)
        if solution.outcome != "solved":
            raise Refusal(ErrorCode.NO_SOLUTION, "a bot cannot play this deal: the solver found no win")
        await room.ask(commands.SeatBot(by, strength, bots.script(solution.moves, strength, SystemRandom())))

    async def rematch(
        self, room: RaceLog, by: str, online: Collection[str], spend: Callable[[], None], solve: Solve
    ) -> NewRoom:
        """Open the room that follows a finished one, with its host, removals, bots, ghosts and caster key.

        `online` is who is still in the finished one. `spend` is told of a new room, and may refuse.
        """
        race = await room.ask(None)
        decide.check_rematch(race, by)
        if race.rematch is not None and not await self._is_closed(race.rematch):
            return NewRoom(race.rematch)
        strengths = [entrant.strength for entrant in race.entrants.values() if entrant.strength is not None]
        spend()
        host = decide.rematch_host(race, by, online)
        settings = replace(race.settings, min_racers=len(race.entrants))
        runs = [entrant.recording for entrant in race.entrants.values() if entrant.recording is not None]
        barred = tuple(sorted(race.barred)[:_MOST_BARRED])
        new = await self._open(
            host, settings, runs, caster=race.caster, caster_hash=race.caster_hash, barred=barred
        )
        async with self.open(new.code) as following:
            try:
                for strength in strengths:
                    await self.add_bot(following, host, strength, solve)
                chosen = (await room.ask(commands.Rematch(by, new.code, race.rematch))).rematch
            except Refusal:
                await following.ask(commands.Cancel(host))
                raise
            if chosen is None or chosen == new.code:
                return new
            await following.ask(commands.Cancel(host))  # Someone else asked at the same moment.
            return NewRoom(chosen)

    async def _is_closed(self, code: str) -> bool:
        try:
            async with self.logs.open(code) as room:
                return (await room.ask(None)).phase == "cancelled"
        except NoSuchLog:  # A room that never started is deleted after a while.
            return True
