"""Logs that have a short code and show players' names, as rooms and tournaments do."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import room_code
from freecell_server.node import Node
from freecell_server.runtime.cached_log import CachedLog
from freecell_server.runtime.due import NoSuchLog
from freecell_server.runtime.logs import Logs
from freecell_server.runtime.machine import C, E, Machine, S

from .changes import PlayerChanges
from .codes import letters
from .service import Players
from .stored import StoredPlayer


def new_code() -> str:
    return letters(6)


class NamedLog(CachedLog[S, C, E]):
    def __init__(self, players: Players, people: Callable[[E], Iterable[str]], *log: Any) -> None:
        super().__init__(*log)
        self.names: dict[str, str] = {}
        """By player id, since events hold no names. Add a player's name before a command brings them in."""
        self._players, self._people = players, people

    async def before_folding(self, events: Sequence[E]) -> None:
        await self.learn_names({player for event in events for player in self._people(event)})

    async def learn_names(self, people: set[str]) -> None:
        if strangers := people - self.names.keys():
            self.names |= await self._players.names(strangers)


class NamedLogs(Logs[NamedLog[S, C, E]]):
    def __init__(
        self, node: Node, noun: str, machine: Machine[S, C, E], people: Callable[[E], Iterable[str]]
    ) -> None:
        players = node.get(Players)
        super().__init__(node.runtime, machine, partial(NamedLog, players, people))
        self.before_showing: list[Callable[[NamedLog[S, C, E]], Awaitable[None]]] = []
        """Each may bring a log up to date when someone has asked for it by its code."""
        self.on_rename: Callable[[NamedLog[S, C, E]], None] = CachedLog.discard
        """Shows a log's new names to those who have it open. To discard it has them all reconnect."""
        self._noun = noun
        node.get(PlayerChanges).listeners.append(self._follow_names)
        node.metrics.gauge(f"{noun}s", f"{noun.title()}s in memory.", self.__len__)

    def _follow_names(self, changed: Mapping[str, StoredPlayer]) -> None:
        for log in self:
            known = log.names.keys() & changed.keys()
            if new := {each: changed[each].name for each in known if log.names[each] != changed[each].name}:
                log.names |= new
                self.on_rename(log)

    async def acquire_by_code(self, typed_code: str) -> NamedLog[S, C, E]:
        """As `acquire`, for a code as someone typed it. Raises a Refusal if there is no such log."""
        if (code := room_code(typed_code)) is None:
            raise Refusal(ErrorCode.NOT_FOUND, f"that is not a {self._noun} code: a code is like K7QX4M")
        try:
            log = await self.acquire(code)
        except NoSuchLog:
            raise Refusal(ErrorCode.NOT_FOUND, f"there is no {self._noun} {code}; check the code") from None
        try:
            for prepare in self.before_showing:
                await prepare(log)
        except BaseException:
            self.release(log)
            raise
        return log

    @asynccontextmanager
    async def open_by_code(self, typed_code: str) -> AsyncIterator[NamedLog[S, C, E]]:
        log = await self.acquire_by_code(typed_code)
        try:
            yield log
        finally:
            self.release(log)
