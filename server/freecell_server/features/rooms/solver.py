"""The searches behind hints and bots.

Nearly every position is decided in a fraction of a second. The rest go on to processes of their own, so that
no number of hard positions holds up an easy one.
"""

from functools import partial

from cachetools import LRUCache

from freecell_protocol.engine import Board, Rules, Solution, solve
from freecell_server.node import Node
from freecell_server.runtime.turns import Asker
from freecell_server.runtime.workers import Workers
from freecell_server.transport.limits import Allowance

_QUICK, _DEEP = 10_000, 150_000
"""Budgets, in positions. The second is a few seconds, and enough to prove that deal 11982 cannot be won."""
_ANSWERS_KEPT = 2048


class Solver:
    def __init__(self, node: Node) -> None:
        self.searches = 0
        self.allowance = Allowance("searches for hints, bots and reviews an hour", node.config.address_solves)
        self._workers = {
            each: node.runtime.own(Workers(node.config.solver_processes)) for each in (_QUICK, _DEEP)
        }
        self._answers = LRUCache[tuple[Board, Rules, int], Solution](_ANSWERS_KEPT)
        node.metrics.gauge("solver_waiting", "Requests in the solver pool.", lambda: self.waiting)

    @property
    def waiting(self) -> int:
        return sum(workers.waiting for workers in self._workers.values())

    async def solve(self, asker: Asker, board: Board, rules: Rules) -> Solution:
        """Each search is charged, so not an answer that is known. Raises Refusal."""
        found = await self._search(asker, board, rules, _QUICK)
        return found if found.outcome != "unknown" else await self._search(asker, board, rules, _DEEP)

    async def _search(self, asker: Asker, board: Board, rules: Rules, budget: int) -> Solution:
        key = board, rules, budget
        if key in self._answers:
            return self._answers[key]
        async with self._workers[budget].turn(asker) as worker:
            # Someone ahead in the queue may have asked the same.
            if (found := self._answers.get(key)) is None:
                self.allowance.spend(asker.address)
                self.searches += 1
                found = await worker.run(partial(solve, rules=rules, budget=budget), board)
                self._answers[key] = found
        return found
