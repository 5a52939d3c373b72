"""One connection's stay in one room: its seat, its actions and its other requests to that room."""

import asyncio
from functools import partial

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.engine import Board, Move, Rules, Solution
from freecell_protocol.errors import CloseCode, ErrorCode, Refusal
from freecell_protocol.rooms import Player

from ..node import Node
from ..race import commands as cmd
from ..race.decide import check_hint
from ..race.sight import require_not_racing
from ..race.state import Race
from ..runtime.hosted import Outcome
from ..runtime.turns import Asker
from ..runtime.writer import unavailable
from ..services import chat
from ..services.rooms import is_caster
from .audience import Viewer
from .channel import Channel
from .connection import Connection
from .frames import frame
from .limits import AddressLimits, Bucket

_MOST_IN_FLIGHT = 128
_BYTES_A_LINE = 200


class Visit:
    def __init__(
        self,
        node: Node,
        channel: Channel,
        connection: Connection,
        player: Player | None,
        limits: AddressLimits,
    ) -> None:
        self.channel = channel
        self._node = node
        self._room = channel.log
        self._limits = limits
        self._connection = connection
        self._player = player
        self._viewer = Viewer(connection, player.id if player else None)
        self._epoch = 0
        self._in_flight: list[msg.Act] = []
        """A log answers in the order in which it was asked."""
        self._chat: Bucket | None = None
        self._hinted: dict[Board, Move] = {}

    @property
    def has_entered(self) -> bool:
        return self._viewer.group is not None

    def end(self) -> None:
        self.channel.leave(self._viewer)

    @property
    def player(self) -> Player:
        return require_player(self._player)

    async def watch(self, request: msg.Watch) -> None:
        caster = is_caster(await self._room.ask(None), request.caster_key)
        await self.channel.prepare_for(self._viewer.player, caster=caster)
        require_not_racing(self._current(), self._viewer.player)
        self._viewer.seat, self._viewer.caster = None, caster
        self.channel.enter(self._viewer, request.since)

    async def join(self, request: msg.Join) -> None:
        player, viewer = self.player, self._viewer
        await self.channel.prepare_for(player.id)
        self._room.names[player.id] = player.name
        # Let go of the seat first, or a second join on this connection would take it for a rival's.
        held, viewer.seat = viewer.seat, None
        try:
            joined = await self._room.ask(cmd.Join(player.id, player.bot, request.client, request.claim))
        except Refusal:
            viewer.seat = held
            raise
        ours, entrant = joined.entrant_of(player.id), self._current().entrant_of(player.id)
        if ours is None or entrant is None:
            raise Refusal(ErrorCode.REMOVED, "your seat was freed as you took it")
        if (entrant.seat, entrant.claim) != (ours.seat, ours.claim):
            raise Refusal(ErrorCode.REPLACED, "you are playing this race somewhere else")
        viewer.seat, viewer.claim = entrant.seat, entrant.claim
        self._epoch += 1
        # To someone whose seat was freed while they were away, the diffs would say that they have none.
        is_seated_anew = request.claim is not None and entrant.claim == 1
        self.channel.enter(viewer, None if is_seated_anew else request.since)
        actions = [acted.action for acted in entrant.history()]
        self._connection.send(frame(out.Seat(entrant.seat, entrant.claim, self._epoch, actions)))

    def _current(self) -> Race:
        """The state now, which may be later than the one that a command was answered with."""
        if self._room.broken:
            raise unavailable()
        return self._room.state

    def act(self, action: msg.Act) -> bool:
        """False if this connection has no seat."""
        if (seat := self._viewer.seat) is None:
            return False
        if action.epoch == self._epoch:
            self._in_flight.append(action)
            if len(self._in_flight) == _MOST_IN_FLIGHT:
                self._connection.hold()
            self._room.submit(cmd.Act(seat, self._viewer.claim, action.n, action.action), self._acted)
        return True

    def _acted(self, outcome: Outcome, _: Race) -> None:
        if len(self._in_flight) == _MOST_IN_FLIGHT:
            asyncio.get_running_loop().call_soon(self._connection.release)
        action = self._in_flight.pop(0)
        if outcome is True:  # The diff has acknowledged it.
            self._connection.tally.actions += 1
        elif action.epoch != self._epoch:  # One that was sent on top of a refusal gets no answer.
            pass
        elif outcome is False:
            self._connection.send(frame(out.Ack(action.n)))
        elif outcome.code == ErrorCode.REPLACED:
            self._connection.close(CloseCode.REPLACED, str(outcome))
        elif outcome.code == ErrorCode.UNAVAILABLE:
            self._connection.close(CloseCode.RECONNECT, "the room must be read again")
        else:
            self._epoch += 1
            self._connection.tally.refusals[outcome.code] += 1
            self._connection.send(frame(out.Refused(action.n, self._epoch, outcome.code, str(outcome))))

    async def handle(self, request: msg.Request) -> out.Answer | None:
        """Carry out a request from a viewer who has entered. Raises Refusal."""
        if isinstance(request, msg.Analyse):
            self.channel.commentary.subscribe(self._viewer, request.seats)
            return None
        by = self.player.id
        match request:
            case msg.Say():
                await self._say(by, request.text)
            case msg.AskHint():
                return await self._hint(by, request.id)
            case msg.AddBot():
                await self._node.rooms.add_bot(self._room, by, request.strength, self._solve)
            case msg.Rematch():
                online = await self.channel.online()
                room = await self._node.rooms.rematch(self._room, by, online, self._spend_room, self._solve)
                return out.Created(request.id, *room)
            case _:
                command = _command(request, by)
                await self.channel.free_stale_seats()
                await self._room.ask(command)
        return None

    async def _solve(self, board: Board, rules: Rules) -> Solution:
        address = self._connection.address
        pay = partial(self._limits.solves.spend, address)
        return await self._node.solver.solve(Asker(address, self.player.id), pay, board, rules)

    def _spend_room(self) -> None:
        self._limits.rooms.spend(self._connection.address)

    async def _say(self, by: str, text: str) -> None:
        config, now = self._node.config, asyncio.get_running_loop().time()
        race = self._room.state
        if by in race.barred:
            raise Refusal(ErrorCode.REMOVED, "the host removed you from this room")
        self._chat = self._chat or Bucket(config.chat_rate / 60, max(1, config.chat_rate / 3), now)
        if not self._chat.take(now):
            raise Refusal(ErrorCode.LIMIT, f"you can send {config.chat_rate} chat lines a minute")
        lines = 1 + len(text[: config.max_chat_length].encode(errors="replace")) // _BYTES_A_LINE
        self._limits.chat.spend(f"{self._connection.address} {race.code}", lines)
        await chat.say(self._node.host, race.code, by, text, config.max_chat_length)

    async def _hint(self, by: str, request_id: int) -> out.Hint:
        """It counts only once there is something to tell, and once for each position."""
        entrant = check_hint(await self._room.ask(None), by)
        game, outcome = entrant.game, "solved"
        # Hints stay on one line of play: two searches could each advise undoing the other's move.
        if game.board not in self._hinted:
            solution = await self._solve(game.board, game.rules)
            self._hinted, outcome = {}, solution.outcome
            for move in solution.moves:
                self._hinted[game.board] = move
                game = game.play(move)
        hint = out.Hint(request_id, entrant.moves, outcome, self._hinted.get(entrant.game.board))
        if outcome != "unknown":
            await self._room.ask(cmd.TakeHint(by, entrant.game.board))
        return hint


def require_player(player: Player | None) -> Player:
    if player is None:
        raise Refusal(ErrorCode.NO_NAME, "that needs a player: say hello with a name or a token")
    return player


def _command(request: msg.Request, by: str) -> cmd.Command:
    match request:
        case msg.Ready():
            return cmd.Ready(by, request.ready)
        case msg.Forfeit():
            return cmd.Forfeit(by)
        case msg.Leave():
            return cmd.Leave(by)
        case msg.Start():
            return cmd.Start(by)
        case msg.Cancel():
            return cmd.Cancel(by)
        case msg.Remove():
            return cmd.Remove(by, request.seat)
        case msg.Disqualify():
            return cmd.Disqualify(by, request.seat)
    raise Refusal(ErrorCode.UNEXPECTED, "a room does not take that message")
