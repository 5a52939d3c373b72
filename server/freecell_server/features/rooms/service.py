"""Opening rooms, and the requests to a room that need randomness or the solver."""

import hmac
import secrets
from collections.abc import Collection, Sequence
from random import SystemRandom
from typing import TypeAlias

from msgspec.structs import replace

from freecell_protocol import to_server as msg
from freecell_protocol.engine import UNWINNABLE
from freecell_protocol.engine.deals import draw_deal
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Settings, Strength
from freecell_protocol.to_client import Created
from freecell_server.features.players.codes import new_secret
from freecell_server.features.players.named_logs import NamedLog, NamedLogs, new_code
from freecell_server.features.players.stored import hash_secret
from freecell_server.node import Node
from freecell_server.runtime.due import NoSuchLog
from freecell_server.runtime.turns import Asker
from freecell_server.transport.limits import Allowance

from .machine import MACHINE, people
from .rules import bots, commands, decide, ghosts, score
from .rules.events import EDITION, Event, GhostSeated, Opened, Recording
from .rules.state import Race
from .solver import Solver

RaceLog: TypeAlias = NamedLog[Race, commands.Command, Event]

_MOST_BARRED = 256
"""Carried into a rematch."""


def is_caster(race: Race, key: str | None) -> bool:
    """Whether a caster key was given. Raises a Refusal for a wrong one."""
    if key is None:
        return False
    if race.caster_hash is None or not hmac.compare_digest(race.caster_hash, hash_secret(key)):
        raise Refusal(ErrorCode.BAD_KEY, "that is not this room's caster key")
    return True


class Rooms:
    def __init__(self, node: Node) -> None:
        self.logs = NamedLogs(node, "room", MACHINE, people)
        self.solver = Solver(node)
        self.allowance = Allowance("new rooms an hour", node.config.address_rooms)
        self.fastest_pace_ms = node.config.fastest_pace_ms
        self._clock = node.runtime.clock
        self._config = node.config

    async def create(self, host: str, settings: Settings) -> Created:
        if settings.size > self._config.max_racers:
            raise Refusal(ErrorCode.LIMIT, f"a room here seats at most {self._config.max_racers} racers")
        if not settings.caster:
            return await self._open(host, settings)
        new = await self._open(host, settings, caster=host, caster_hash=hash_secret(key := new_secret()))
        return replace(new, caster_key=key)

    async def race_ghost(self, host: str, code: str, seat: int) -> Created:
        """Open a room with that run in its first seat."""
        async with self.logs.open_by_code(code) as room:
            race = await room.ask(None)
        run = ghosts.recording(race, seat)
        return await self._open(host, ghosts.settings_against(race, self._config.max_racers), [run])

    def opening(self, code: str, host: str | None, settings: Settings) -> Opened:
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
            fastest_pace_ms=self.fastest_pace_ms,
        )

    async def _open(
        self, host: str, settings: Settings, runs: Sequence[Recording] = (), **more: object
    ) -> Created:
        """`more` are further fields of the opening."""
        while True:
            opened = replace(self.opening(new_code(), host, settings), **more)
            seated = [GhostSeated(opened.at, seat, run) for seat, run in enumerate(runs)]
            if await self.logs.create(opened.code, opened, *seated):
                warning = f"deal {opened.deal} cannot be won" if opened.deal in UNWINNABLE else None
                return Created(0, opened.code, None, warning)

    async def add_bot(self, room: RaceLog, by: str, strength: Strength, asker: Asker) -> None:
        race = await room.ask(None)
        decide.check_bot(race, by)
        solution = await self.solver.solve(asker, race.opening.board, race.opening.rules)
        if solution.outcome != "solved":
            raise Refusal(ErrorCode.NO_SOLUTION, "a bot cannot play this deal: the solver found no win")
        await room.ask(commands.SeatBot(by, strength, bots.script(solution.moves, strength, SystemRandom())))

    async def rematch(self, room: RaceLog, by: str, online: Collection[str], asker: Asker) -> Created:
        """Open the room that follows a finished one, with its host, removals, bots, ghosts and caster key.

        `online` is who is still in the finished one.
        """
        race = await room.ask(None)
        decide.check_rematch(race, by)
        if race.rematch is not None and not await self._is_closed(race.rematch):
            return Created(0, race.rematch)
        strengths = [racer.strength for racer in race.racers.values() if racer.strength is not None]
        self.allowance.spend(asker.address)
        host = decide.rematch_host(race, by, online)
        settings = replace(race.settings, min_racers=len(race.racers))
        runs = [racer.recording for racer in race.racers.values() if racer.recording is not None]
        barred = tuple(sorted(race.barred)[:_MOST_BARRED])
        kept = {"caster": race.caster, "caster_hash": race.caster_hash, "barred": barred}
        new = await self._open(host, settings, runs, **kept, score=score.after(race))
        async with self.logs.open(new.code) as following:
            try:
                for strength in strengths:
                    await self.add_bot(following, host, strength, asker)
                chosen = (await room.ask(commands.Rematch(by, new.code, race.rematch))).rematch
            except Refusal:
                await following.ask(commands.Asked(host, msg.Cancel()))
                raise
            if chosen is None or chosen == new.code:
                return new
            await following.ask(commands.Asked(host, msg.Cancel()))  # Someone else asked at the same moment.
            return Created(0, chosen)

    async def _is_closed(self, code: str) -> bool:
        try:
            async with self.logs.open(code) as room:
                return (await room.ask(None)).phase == "cancelled"
        except NoSuchLog:  # A room that never started is deleted after a while.
            return True
