"""Reading strangers' roster files, in a process that is limited in time and memory."""

import asyncio
from functools import partial

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.roster import preview_roster
from freecell_server.node import Feature, Node
from freecell_server.runtime.workers import Workers, WorkerStopped
from freecell_server.transport.limits import Allowance
from freecell_server.transport.session import Session

_CPU_SECONDS = 5
_MEMORY_MIB = 256
_CLOCK_SECONDS = 30
"""For a system that cannot limit CPU time."""
_MOST_WAITING = 64
_SECONDS_AN_HOUR = 300


class RosterReader:
    def __init__(self, node: Node) -> None:
        self.allowance = Allowance("seconds of reading rosters an hour", _SECONDS_AN_HOUR, verb="have")
        self._longest_name = node.config.max_name_length
        workers = Workers(1, most_waiting=_MOST_WAITING, cpu_seconds=_CPU_SECONDS, memory_mib=_MEMORY_MIB)
        self._workers = node.runtime.own(workers)

    async def read(self, session: Session, request: msg.ReadRoster) -> out.Roster:
        """The time that it takes is charged, however it ends."""
        address, now = session.socket.address, asyncio.get_running_loop().time
        self.allowance.spend(address, 0)
        # A function of this module would have the process import the whole server.
        preview = partial(
            preview_roster,
            longest=self._longest_name,
            name_column=request.name_column,
            seed_column=request.seed_column,
            encoding=request.encoding,
            ask=request.ask,
        )
        async with self._workers.turn(session.asker) as worker:
            began = now()
            try:
                async with asyncio.timeout(_CLOCK_SECONDS):
                    read = await worker.run(preview, request.data)
            except (WorkerStopped, TimeoutError):
                advice = "that file takes too much time or memory to read; save just the names as CSV"
                raise Refusal(ErrorCode.BAD_ROSTER, advice) from None
            finally:
                self.allowance.owe(address, now() - began)
        return out.Roster(
            request.id, read.names, read.columns, read.name_column, read.seed_column, read.notes
        )


def install(node: Node) -> None:
    node.sockets.on(msg.ReadRoster, is_large=True)(node.add(RosterReader(node)).read)


FEATURE = Feature(install)
