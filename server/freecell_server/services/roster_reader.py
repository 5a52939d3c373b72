"""Reading strangers' roster files in a process that is limited in time and memory."""

import asyncio
from collections.abc import Callable
from functools import partial

from freecell_protocol import to_client, to_server
from freecell_protocol.errors import ErrorCode, Refusal

from ..runtime.turns import Asker
from . import rosters
from .workers import Workers, WorkerStopped

_CPU_SECONDS = 5
_MEMORY_MIB = 256
_CLOCK_SECONDS = 30
"""For a system that cannot limit CPU time."""
_MOST_WAITING = 64


class RosterReader:
    def __init__(self, longest_name: int) -> None:
        self._answer = partial(rosters.answer, longest_name=longest_name)
        self.workers = Workers(
            1, most_waiting=_MOST_WAITING, cpu_seconds=_CPU_SECONDS, memory_mib=_MEMORY_MIB
        )

    async def read(
        self, request: to_server.ReadRoster, asker: Asker, pay: Callable[[float], None]
    ) -> to_client.Roster:
        """`pay` is told the seconds that it took, however it ends. Raises Refusal."""
        now = asyncio.get_running_loop().time
        async with self.workers.turn(asker) as worker:
            began = now()
            try:
                async with asyncio.timeout(_CLOCK_SECONDS):
                    return await worker.run(self._answer, request)
            except (WorkerStopped, TimeoutError):
                advice = "that file takes too much time or memory to read; save just the names as CSV"
                raise Refusal(ErrorCode.BAD_ROSTER, advice) from None
            finally:
                pay(now() - began)
