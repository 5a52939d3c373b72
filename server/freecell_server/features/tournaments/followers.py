"""Keeping a tournament's followers up to date, at a bounded cost to the node and to them."""

import asyncio

from freecell_protocol.errors import CloseCode
from freecell_protocol.tournament_diffs import compacted, tournament_patch, tournament_update
from freecell_protocol.tournaments import TournamentInfo
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.tasks import Refresher
from freecell_server.transport.copies import Copies
from freecell_server.transport.frames import frame, in_parts
from freecell_server.transport.limits import Bucket
from freecell_server.transport.websocket import WebSocket

from .rules.events import Event
from .rules.state import Tournament
from .service import TournamentLog, Tournaments

_PAUSE = 0.1
_ROWS_A_SECOND, _ROWS_AT_ONCE = 5000, 20_000
"""The work that one tournament may ask of a node. A row is an entrant, a match or an audit entry."""
_LONGEST_WAIT = 5
"""Those who did not ask for the compact form get large updates less often, but at least this often."""


class Followers:
    """Changes are gathered, so that a burst of results makes one message."""

    def __init__(self, runtime: Runtime, tournaments: Tournaments, log: TournamentLog) -> None:
        self._slicer, self._tournaments = runtime.slicer, tournaments
        self._log = log
        self._full = Copies[TournamentInfo](lambda before, after: frame(tournament_update(before, after)))
        self._compact = Copies(_compact_difference)
        self._described_seq = -1
        self._work = Bucket(_ROWS_A_SECOND, _ROWS_AT_ONCE, asyncio.get_running_loop().time())
        self._describing = asyncio.Lock()
        self._refresher = Refresher(runtime.tasks, self._refresh, pause=_PAUSE)
        log.observers.append(self)

    def close(self) -> None:
        self._log.observers.remove(self)
        self._refresher.stop()

    def changed(self, event: Event, state: Tournament) -> None:
        self._refresher.poke()

    def broke(self) -> None:
        for socket in (*self._full.shown, *self._compact.shown):
            socket.close(CloseCode.RECONNECT, "the tournament must be read again")

    async def add(self, socket: WebSocket, *, compact: bool) -> int:
        """Send the whole tournament, and say how many bytes that took."""
        await self._describe()
        self.remove(socket)
        copies = self._compact if compact else self._full
        copies.shown[socket] = None
        if self._described_seq < self._log.state.seq:
            self._refresher.poke()
        return copies.send(socket)

    def remove(self, socket: WebSocket) -> None:
        for copies in self._full, self._compact:
            copies.shown.pop(socket, None)

    async def catch_up(self, socket: WebSocket) -> int:
        """So that an asker sees a change before the answer, and asks no faster than it can be shown."""
        await self._describe()
        return self._full.send(socket) + self._compact.send(socket)

    async def pay(self, passes: int = 1) -> None:
        """Wait until the tournament has paid for its earlier work, and charge it for passes over its rows.

        The charge comes last, so that someone who leaves while they wait runs up no debt.
        """
        now = asyncio.get_running_loop().time
        while (wait := self._work.borrow(now(), 0)) > 0.001:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        t = self._log.state
        self._work.borrow(now(), passes * (len(t.entrants) + len(t.matches) + len(t.audit)))

    async def _describe(self) -> None:
        wanted = self._log.state.seq
        async with self._describing:
            if self._described_seq < wanted:
                await self.pay()
                state, view = await self._tournaments.describe(self._log)
                self._described_seq = state.seq
                self._full.show(view)
                self._compact.show(compacted(view))

    async def _refresh(self) -> None:
        if self._full.shown or self._compact.shown:
            await self._describe()
            # An update may call a player to their room, so it must leave them time to get ready.
            longest = min(_LONGEST_WAIT, self._log.state.settings.no_show / 10)
            for copies, longest_wait in (self._compact, 0), (self._full, longest):
                if not await self._slicer.run(copies.send_all(longest_wait)):
                    self._refresher.poke()


def _compact_difference(before: TournamentInfo | None, after: TournamentInfo) -> bytes:
    return in_parts(tournament_update(None, after) if before is None else tournament_patch(before, after))
