"""Keeping a tournament's followers up to date, at a bounded cost to the node and to them."""

import asyncio
from dataclasses import dataclass
from functools import partial

from freecell_protocol.errors import CloseCode
from freecell_protocol.tournament_diffs import compacted, tournament_patch, tournament_update
from freecell_protocol.tournaments import TournamentInfo

from ..runtime.tasks import Refresher, Tasks
from ..services.tournaments import TournamentLog
from ..tournament.events import Event
from ..tournament.state import Tournament
from ..tournament.views import Described, describe
from .connection import Connection
from .frames import frame
from .limits import Bucket

_PAUSE = 0.1
_ROWS_A_SECOND, _ROWS_AT_ONCE = 5000, 20_000
"""The work that one tournament may ask of a node. A row is an entrant, a match or an audit entry."""
_FULL_BYTES_A_SECOND = 16_000
"""Those who did not ask for the compact form get large updates less often, up to the longest wait."""
_LONGEST_WAIT = 5


@dataclass
class _Follower:
    compact: bool
    shown: TournamentInfo


class Followers:
    """Changes are gathered, so that a burst of results makes one message."""

    def __init__(self, log: TournamentLog, tasks: Tasks) -> None:
        self._log = log
        self._followers: dict[Connection, _Follower] = {}
        self._described: Described | None = None
        self._views: dict[bool, TournamentInfo] = {}
        """The latest description, by whether it is compact."""
        self._wholes: dict[bool, bytes] = {}
        self._work = Bucket(_ROWS_A_SECOND, _ROWS_AT_ONCE, asyncio.get_running_loop().time())
        self._describing = asyncio.Lock()
        self._refreshers = [
            Refresher(tasks, partial(self._refresh, compact), pause=_PAUSE) for compact in (True, False)
        ]
        log.observers.append(self)

    def close(self) -> None:
        self._log.observers.remove(self)
        for refresher in self._refreshers:
            refresher.stop()

    def changed(self, event: Event, state: Tournament) -> None:
        for refresher in self._refreshers:
            refresher.poke()

    def broke(self) -> None:
        for connection in self._followers:
            connection.close(CloseCode.RECONNECT, "the tournament must be read again")

    async def add(self, connection: Connection, *, compact: bool) -> None:
        await self._describe()
        if compact not in self._wholes:
            self._wholes[compact] = frame(tournament_update(None, self._views[compact]))
        self._followers[connection] = _Follower(compact, self._views[compact])
        connection.send(self._wholes[compact])

    def remove(self, connection: Connection) -> None:
        self._followers.pop(connection, None)

    async def catch_up(self, connection: Connection) -> None:
        """So that an asker sees a change before the answer, and asks no faster than it can be shown."""
        await self._describe()
        if connection in self._followers:
            self._send([connection])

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
            if self._described is None or self._described[0].seq < wanted:
                await self.pay()
                state = self._log.state
                view = describe(state, self._log.names, self._described)
                self._described = state, view
                self._views, self._wholes = {False: view, True: compacted(view)}, {}

    async def _refresh(self, compact: bool) -> None:
        if not any(follower.compact == compact for follower in self._followers.values()):
            return
        await self._describe()
        size = self._send([each for each, follower in self._followers.items() if follower.compact == compact])
        if not compact:  # An update may call a player to their room, so it must leave them time to get ready.
            longest = min(_LONGEST_WAIT, self._log.state.settings.no_show / 10)
            await asyncio.sleep(max(0, min(longest, size / _FULL_BYTES_A_SECOND) - _PAUSE))

    def _send(self, connections: list[Connection]) -> int:
        """Bring these up to date, and give the size of the largest message."""
        frames: dict[int, bytes] = {}
        followers = [(each, self._followers[each], self._followers[each].shown) for each in connections]
        for connection, follower, shown in followers:
            follower.shown = view = self._views[follower.compact]
            if id(shown) not in frames:
                difference = tournament_patch if follower.compact else tournament_update
                frames[id(shown)] = b"" if shown == view else frame(difference(shown, view))
            if data := frames[id(shown)]:
                connection.send(data)
        return max(map(len, frames.values()), default=0)
