"""One connection's stay in one room: its seat and its actions."""

import asyncio

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.engine import Board, Move
from freecell_protocol.errors import CloseCode, ErrorCode, Refusal
from freecell_server.runtime.cached_log import CHANGED, Accepted, Outcome
from freecell_server.runtime.writer import unavailable
from freecell_server.transport.session import Session

from .audience import Viewer
from .rules import commands as cmd
from .rules.sight import require_entry, require_not_racing
from .rules.state import Race
from .served_room import ServedRooms
from .service import RaceLog, is_caster

_MOST_IN_FLIGHT = 128


class RoomConnection:
    def __init__(self, session: Session, served: ServedRooms, log: RaceLog) -> None:
        self.session, self.log, self.room = session, log, served.acquire(log)
        self.viewer = Viewer(session, session.socket, session.player.id if session.player else None)
        self.hinted: dict[Board, Move] = {}
        """The line of play that its hints follow. Two searches could each advise undoing the other's move."""
        self._served = served
        self._socket = session.socket
        self._epoch = 0
        self._in_flight: list[msg.Act] = []
        """A log answers in the order in which it was asked."""
        session.on_action = self._act

    def close(self) -> None:
        self.room.leave(self.viewer)
        self._served.release(self.log)

    def require_entered(self) -> None:
        if self.viewer.group is None:
            raise Refusal(ErrorCode.UNEXPECTED, "join or watch a room first")

    def player(self) -> str:
        """Their id. Raises a Refusal unless they are a player who has entered."""
        self.require_entered()
        return self.session.require_player().id

    async def watch(self, request: msg.Watch) -> None:
        caster = is_caster(await self.log.ask(None), request.caster_key)
        await self.room.prepare_for(self.viewer.player, caster=caster)
        require_entry(self._current(), self.viewer.player)
        require_not_racing(self._current(), self.viewer.player)
        self.viewer.seat, self.viewer.caster = None, caster
        self.room.enter(self.viewer, request.since)

    async def join(self, request: msg.Join) -> None:
        player, viewer = self.session.require_player(), self.viewer
        await self.room.prepare_for(player.id)
        self.log.names[player.id] = player.name
        # Let go of the seat first, or a second join on this connection would take it for a rival's.
        held, viewer.seat = viewer.seat, None
        try:
            joined = await self.log.ask(cmd.Join(player.id, player.bot, request.client, request.claim))
        except Refusal:
            viewer.seat = held
            raise
        ours, racer = joined.racer_of(player.id), self._current().racer_of(player.id)
        if ours is None or racer is None:
            raise Refusal(ErrorCode.REMOVED, "your seat was freed as you took it")
        if (racer.seat, racer.claim) != (ours.seat, ours.claim):
            raise Refusal(ErrorCode.REPLACED, "you are playing this race somewhere else")
        viewer.seat, viewer.claim = racer.seat, racer.claim
        self._epoch += 1
        # To someone whose seat was freed while they were away, the diffs would say that they have none.
        is_seated_anew = request.claim is not None and racer.claim == 1
        self.room.enter(viewer, None if is_seated_anew else request.since)
        actions = [acted.action for acted in racer.history()]
        self._socket.tell(out.Seat(racer.seat, racer.claim, self._epoch, actions))

    def _current(self) -> Race:
        """The state now, which may be later than the one that a command was answered with."""
        if self.log.broken:
            raise unavailable()
        return self.log.state

    def _act(self, action: msg.Act) -> bool:
        """False if this connection has no seat."""
        if (seat := self.viewer.seat) is None:
            return False
        if action.epoch == self._epoch:
            self._in_flight.append(action)
            if len(self._in_flight) == _MOST_IN_FLIGHT:
                self._socket.hold()
            self.log.submit(cmd.Act(seat, self.viewer.claim, action.n, action.action), self._acted)
        return True

    def _acted(self, outcome: Outcome, _: Race) -> None:
        if len(self._in_flight) == _MOST_IN_FLIGHT:
            asyncio.get_running_loop().call_soon(self._socket.release)
        action = self._in_flight.pop(0)
        if outcome is CHANGED:  # The diff has acknowledged it.
            self._served.actions += 1
        elif action.epoch != self._epoch:  # One that was sent on top of a refusal gets no answer.
            pass
        elif isinstance(outcome, Accepted):
            self._socket.tell(out.Ack(action.n))
        elif outcome.code == ErrorCode.REPLACED:
            self._socket.close(CloseCode.REPLACED, str(outcome))
        elif outcome.code == ErrorCode.UNAVAILABLE:
            self._socket.close(CloseCode.RECONNECT, "the room must be read again")
        else:
            self._epoch += 1
            self._socket.tell(out.Refused(action.n, self._epoch, outcome.code, str(outcome)))
