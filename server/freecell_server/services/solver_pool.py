"""The solver, in processes of its own at low priority, so that a hard position delays no move."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from typing import TypeVar

from freecell_protocol.engine import Board, Rules, Solution, solve
from freecell_protocol.errors import ErrorCode, Refusal

A = TypeVar("A")
R = TypeVar("R")

_BUDGET = 150_000
"""Positions: a few seconds, and enough to prove that deal 11982 cannot be won."""
_WAITING_PER_PROCESS = 32


class SolverPool:
    def __init__(self, processes: int) -> None:
        self._processes = processes
        self._pool: ProcessPoolExecutor | None = None
        self.waiting = 0

    async def solve(self, board: Board, rules: Rules) -> Solution:
        return await self.run(partial(solve, rules=rules, budget=_BUDGET), board)

    async def run(self, work: Callable[[A], R], argument: A) -> R:
        """Any other slow, pure function. Raises a Refusal when too many are waiting."""
        if self.waiting >= self._processes * _WAITING_PER_PROCESS:
            raise Refusal(ErrorCode.LIMIT, "the solver is busy; try again shortly")
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._processes, context, _become_worker)
        pool = self._pool
        self.waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, work, argument)
        except BrokenExecutor:
            if self._pool is pool:
                self.close()
            raise Refusal(ErrorCode.UNAVAILABLE, "the solver stopped; try again") from None
        finally:
            self.waiting -= 1

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None


def _become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """A pool's workers would otherwise outlive a server that is killed."""
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(0)
