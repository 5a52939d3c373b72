"""Shares the analysis processes between the races that someone is watching or reading about.

There is no queue of positions. A client is asked what it wants only when a process is free, so no work is
stale when it begins.
"""

import asyncio
from typing import Protocol

from cachetools import LRUCache

from freecell_protocol.engine import Solution
from freecell_protocol.errors import Refusal
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.workers import Workers

from .rules.examine import Question, examine
from .rules.history import RacerHistory
from .rules.search_plan import Search

_ANSWERS_KEPT = 4096
_LEAST_COST = 200
"""What a turn counts as, in positions, however little it searched."""
_RETRY_SECONDS = 1.0


class Client(Protocol):
    def next_search(self, busy: set[RacerHistory]) -> tuple[RacerHistory, Search | None] | None:
        """What to examine now, in a history that is not busy. With no search, it is soon asked again."""


class Analyst:
    def __init__(self, runtime: Runtime, processes: int) -> None:
        self.is_on = processes > 0
        self.searches = 0
        """Questions that went to a process."""
        self._tasks = runtime.tasks
        self._idle = processes
        self._pool = runtime.own(Workers(processes))
        self._spent: dict[Client, int] = {}
        """For each client that may have work, the positions searched for it. The least goes next."""
        self._level = 0
        self._busy: set[RacerHistory] = set()
        self._answers = LRUCache[Question, Solution](_ANSWERS_KEPT)

    def offer(self, client: Client) -> None:
        """Say that a client may have work. It is forgotten once it has none."""
        if self.is_on:
            self._spent.setdefault(client, self._level)
            while self._idle:
                self._idle -= 1
                self._tasks.spawn(self._work())

    def withdraw(self, client: Client) -> None:
        self._spent.pop(client, None)

    async def _work(self) -> None:
        try:
            while self._spent:
                client = min(self._spent, key=self._spent.__getitem__)
                self._level = self._spent[client]
                self._spent[client] += _LEAST_COST
                if (turn := client.next_search(self._busy)) is None:
                    del self._spent[client]
                elif turn[1] is not None:
                    await self._take_turn(client, turn[0], turn[1])
                await asyncio.sleep(0)
        finally:
            self._idle += 1

    async def _take_turn(self, client: Client, history: RacerHistory, search: Search) -> None:
        self._busy.add(history)
        try:
            found = await self._answer(history.positions.question(search.position, search.budget))
        finally:
            self._busy.remove(history)
        history.positions.learn(search.position, search.budget, found)
        history.version += 1
        # Another process may have found it with nothing but this history to do, and forgotten it.
        self.offer(client)
        self._spent[client] += found.positions

    async def _answer(self, question: Question) -> Solution:
        """An answer depends on its question alone, so the cache tells no viewer what another has seen."""
        any_search = Question(question.board, question.rules, 0)
        found = self._answers.get(any_search) or self._answers.get(question)
        while found is None:
            try:
                self.searches += 1
                found = await self._pool.run(examine, question)
            except Refusal:
                await asyncio.sleep(_RETRY_SECONDS)
        self._answers[any_search if found.outcome == "unsolvable" else question] = found
        return found
