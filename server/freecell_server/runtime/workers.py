"""Slow, pure work in processes of its own at low priority, so that it delays no move."""

import asyncio
import contextlib
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

from freecell_protocol.errors import ErrorCode, Refusal

from .turns import NODE, Asker, Turns

A = TypeVar("A")
R = TypeVar("R")

_MAIN = str(Path(__file__).with_name("worker_main.py"))
_GRACE_SECONDS = 0.25
"""How long unwanted work may go on, since to start a process anew costs more than that."""


class WorkerStopped(Refusal):
    """The process went over a limit, or was killed."""

    def __init__(self) -> None:
        super().__init__(ErrorCode.UNAVAILABLE, "the server could not finish that; try again")


class Worker:
    """One process, which is started when it is needed."""

    def __init__(self, cpu_seconds: float, memory_mib: int) -> None:
        self._limits = str(cpu_seconds), str(memory_mib)
        self._process: Process | None = None
        self._exchanges: set[asyncio.Task[Any]] = set()

    async def run(self, work: Callable[[A], R], argument: A) -> R:
        """Raises the work's Refusal, or WorkerStopped. To cancel this ends the work."""
        exchange = asyncio.create_task(self._exchange(pickle.dumps((work, argument))))
        self._exchanges.add(exchange)
        exchange.add_done_callback(self._exchanges.remove)
        try:
            await asyncio.wait([exchange])
        finally:
            await self._wind_up(exchange)
        match exchange.result():
            case "done", result:
                return cast(R, result)
            case "refused", (code, message):
                raise Refusal(code, message)
            case "failed", trace:
                raise RuntimeError(f"a worker failed:\n{trace}")
        raise WorkerStopped

    async def _wind_up(self, exchange: asyncio.Task[Any]) -> None:
        try:
            if not exchange.done():
                await asyncio.wait([exchange], timeout=_GRACE_SECONDS)
        finally:
            if exchange.cancel():
                await asyncio.wait([exchange])

    async def _exchange(self, job: bytes) -> Any:
        """None if the process ends first."""
        outcome = None
        try:
            process = await self._start()
            with contextlib.suppress(OSError, asyncio.IncompleteReadError):
                assert process.stdin is not None
                assert process.stdout is not None
                process.stdin.write(job)
                size = int.from_bytes(await process.stdout.readexactly(4))
                outcome = pickle.loads(await process.stdout.readexactly(size))
        finally:
            if outcome is None:
                await self._kill()
        return outcome

    async def _start(self) -> Process:
        if self._process is None or self._process.returncode is not None:
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
            self._process = await asyncio.create_subprocess_exec(
                sys.executable, "-P", _MAIN, *self._limits, stdin=PIPE, stdout=PIPE, env=environment
            )
        return self._process

    async def close(self) -> None:
        """A run that was cancelled again while it wound up has left its process still ending."""
        await self._kill()
        if self._exchanges:
            await asyncio.wait(self._exchanges)

    async def _kill(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


class Workers:
    """A few processes, at which people take turns."""

    def __init__(
        self, processes: int, *, most_waiting: int = 1024, cpu_seconds: float = 0, memory_mib: int = 0
    ) -> None:
        """`most_waiting` is for one address. The limits are for one job, and 0 is none."""
        self._all = [Worker(cpu_seconds, memory_mib) for _ in range(processes)]
        self._turns = Turns(list(self._all), most_waiting)

    @property
    def waiting(self) -> int:
        return len(self._turns)

    def turn(self, asker: Asker) -> AbstractAsyncContextManager[Worker]:
        """Raises a Refusal if they have too much waiting."""
        return self._turns.take(asker)

    async def run(self, work: Callable[[A], R], argument: A, asker: Asker = NODE) -> R:
        async with self.turn(asker) as worker:
            return await worker.run(work, argument)

    async def close(self) -> None:
        for worker in self._all:
            await worker.close()
