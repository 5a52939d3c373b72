"""The searches behind hints and bots.

Nearly every position is decided in a fraction of a second. The rest go on to processes of their own, so that
no number of hard positions holds up an easy one.
"""

from collections import OrderedDict
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias

from freecell_protocol.engine import Board, Rules, Solution, solve

from ..runtime.turns import Asker
from .workers import Workers

Solve: TypeAlias = Callable[[Board, Rules], Awaitable[Solution]]

_QUICK, _DEEP = 10_000, 150_000
"""Budgets, in positions. The second is a few seconds, and enough to prove that deal 11982 cannot be won."""
_ANSWERS_KEPT = 2048


class Solver:
    def __init__(self, processes: int) -> None:
        self.searches = 0
        self._workers = {_QUICK: Workers(processes), _DEEP: Workers(processes)}
        self._answers: OrderedDict[tuple[Board, Rules, int], Solution] = OrderedDict()

    @property
    def waiting(self) -> int:
        return sum(workers.waiting for workers in self._workers.values())

    async def solve(self, asker: Asker, pay: Callable[[], None], board: Board, rules: Rules) -> Solution:
        """`pay` is called before each search, so not for an answer that is known. It may refuse."""
        found = await self._search(asker, pay, board, rules, _QUICK)
        return found if found.outcome != "unknown" else await self._search(asker, pay, board, rules, _DEEP)

    async def close(self) -> None:
        for workers in self._workers.values():
            await workers.close()

    async def _search(
        self, asker: Asker, pay: Callable[[], None], board: Board, rules: Rules, budget: int
    ) -> Solution:
        key = board, rules, budget
        if key in self._answers:
            self._answers.move_to_end(key)
            return self._answers[key]
        async with self._workers[budget].turn(asker) as worker:
            # Someone ahead in the queue may have asked the same.
            if (found := self._answers.get(key)) is None:
                pay()
                self.searches += 1
                found = await worker.run(partial(solve, rules=rules, budget=budget), board)
                self._answers[key] = found
                if len(self._answers) > _ANSWERS_KEPT:
                    self._answers.popitem(last=False)
        return found
