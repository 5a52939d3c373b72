"""Being in a room, in a seat or as a spectator."""

import contextlib
import secrets
from collections import deque
from collections.abc import AsyncIterator, Iterable
from typing import cast

from msgspec.structs import replace

from freecell_client.sdk.mirror import Mirror
from freecell_protocol import to_client, to_server
from freecell_protocol.analysis import LeadChange, Split, Verdict
from freecell_protocol.engine import Action, Board, Game, IllegalMove, Move, parse_move
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.ratings import RatingChange
from freecell_protocol.reports import RaceReport, report_of
from freecell_protocol.rooms import Boards, ChatLine, Phase, Player, Racer, RoomInfo, Strength
from freecell_protocol.trials import PaceRun

from .arguments import checked_seat
from .chat import take_in
from .commentary import Commentary
from .errors import Cancelled
from .live import Live, Update
from .nodes import Nodes
from .own_actions import OwnActions
from .wire import Wire

_UPDATES_KEPT = 10_000
_CHAT_KEPT = 200
_SEAT_IS_GONE = (ErrorCode.REMOVED, ErrorCode.ROOM_FULL, ErrorCode.WRONG_PHASE)


class Room(Live):
    """A live copy of a room, made by `Client.join` or `Client.watch`."""

    def __init__(
        self,
        nodes: Nodes,
        code: str,
        hello: to_server.Hello,
        player: Player | None,
        patience: float | None,
    ) -> None:
        super().__init__(nodes, f"/ws/rooms/{code}", hello, patience)
        self.code = code
        self.seat: int | None = None
        """Your seat, or None for a spectator."""
        self.chat: deque[ChatLine] = deque(maxlen=_CHAT_KEPT)
        self.online: frozenset[str] = frozenset()
        """The player ids of the racers, and of the host, who are connected."""
        self.spectators = 0
        self.ratings: to_client.Ratings | None = None
        """What a rated race did to its racers' ratings, from a moment after its end."""
        self._player = player
        self._client = secrets.token_hex(6)
        self._claim: int | None = None
        self._wants_seat = False
        self._caster_key: str | None = None
        self._mirror: Mirror | None = None
        self._analysing: to_server.Analyse | None = None
        self._commentary = Commentary()
        self._own_actions: OwnActions | None = None
        self._seated: to_client.Seat | None = None
        """The last `seat`, until the deal is known and `_own_actions` can take it."""

    async def _open(self, *, seated: bool, caster_key: str | None) -> None:
        self._wants_seat, self._caster_key = seated, caster_key
        await self._connection.open()

    # What is known of the room.

    @property
    def _seen(self) -> Mirror:
        assert self._mirror is not None
        return self._mirror

    @property
    def info(self) -> RoomInfo:
        """Settings, host, deal and times."""
        return self._seen.room

    @property
    def phase(self) -> Phase:
        return self.info.phase

    @property
    def is_over(self) -> bool:
        return self._seen.is_over

    @property
    def is_host(self) -> bool:
        return (
            self._player is not None and self.info.host is not None and self.info.host.id == self._player.id
        )

    @property
    def racers(self) -> dict[int, Racer]:
        """By seat."""
        return self._seen.racers

    @property
    def standings(self) -> list[Racer]:
        """The racers, best first."""
        return self._seen.standings

    @property
    def report(self) -> RaceReport:
        """The room and its standings, in the form that the HTTP API gives."""
        report = report_of(self.info, self.standings)
        rated = self.ratings
        return report if rated is None else replace(report, ratings=rated.changes, ruling=rated.ruling)

    @property
    def boards(self) -> dict[int, Board]:
        """By seat, the boards that you may see, as the server has shown them."""
        return self._seen.boards

    @property
    def sight(self) -> Boards:
        """How you see other people's boards: `none`, `delayed` or `live`."""
        return self._seen.sight

    @property
    def me(self) -> Racer | None:
        return None if self.seat is None else self.racers.get(self.seat)

    @property
    def game(self) -> Game:
        """Your game, unconfirmed moves included. Raises IllegalMove before the start."""
        return self._started_actions().game

    @property
    def pending(self) -> int:
        """How many of your actions the server has yet to confirm."""
        return (
            0 if self._own_actions is None else len(self._own_actions.actions) - self._own_actions.confirmed
        )

    # Analysis.

    async def analyse(self, seats: Iterable[int] | None = None) -> None:
        """Follow the analysis of these boards, or of all. An empty list stops it. Not for a racer."""
        request = to_server.Analyse(None if seats is None else tuple(map(checked_seat, seats)))
        await self._request_until_answered(request)
        self._analysing = request

    @property
    def verdicts(self) -> dict[int, Verdict]:
        """By seat, the latest. Its `after` says which position it is for."""
        return self._commentary.verdicts

    @property
    def splits(self) -> dict[int, list[Split]]:
        return self._commentary.splits

    @property
    def lead_changes(self) -> list[LeadChange]:
        return self._commentary.lead_changes

    # Playing.

    def play(self, action: Action | str) -> None:
        """Make a Move, a move in notation (`3a`), `undo`, `restart` or `complete`.

        It shows in `game` at once and does not wait for the network. Raises IllegalMove or NotationError.
        """
        own = self._started_actions()
        if self.failure is not None:
            raise self.failure
        if self.me is None or self.me.status != "racing":
            raise IllegalMove("your race is over")
        if not isinstance(action, str):
            action = Move(*action)
        elif action not in ("undo", "restart", "complete"):
            action = parse_move(action, own.game.board)
        own.play(cast(Action, action))
        self._send_actions()

    def undo(self) -> None:
        self.play("undo")

    def restart(self) -> None:
        self.play("restart")

    def complete(self) -> None:
        """Send every card home, once `can_complete(game.board)`."""
        self.play("complete")

    async def hint(self) -> to_client.Hint:
        return cast(to_client.Hint, await self._connection.request(to_server.AskHint()))

    async def pace(self) -> list[PaceRun]:
        """In a trial, when the leader, the median player and your rivals got each card home on this deal."""
        return cast(to_client.Pace, await self._connection.request(to_server.AskPace())).runs

    async def sit(self) -> None:
        """Take a seat, if you came in as a spectator."""
        await self._connection.request(self._join())

    async def ready(self, ready: bool = True) -> None:
        await self._request_until_answered(to_server.Ready(ready))

    async def forfeit(self) -> None:
        """Give up. If you are `info.last_left`, this ends the race as your win."""
        await self._connection.request(to_server.Forfeit())

    async def leave(self) -> None:
        """Give up your seat before the start, or forfeit after it, and stop being the host."""
        await self._connection.request(to_server.Leave())

    async def say(self, text: str) -> None:
        await self._connection.request(to_server.Say(text))

    async def invite(self, name: str) -> None:
        """Ask a player who is online to take a seat here. Their answer comes to your `Client.go_online`."""
        await self._connection.request(to_server.InviteRacer(name))

    async def rematch(self) -> to_client.Created:
        """Open the room that follows this one, or find it. You still have to join it."""
        return cast(to_client.Created, await self._connection.request(to_server.Rematch()))

    # Hosting.

    async def start(self) -> None:
        await self._connection.request(to_server.Start())

    async def add_bot(self, strength: str = "medium") -> None:
        """Seat a bot: `easy`, `medium`, `hard`, `expert`, or whatever the server's `Offer` names."""
        await self._connection.request(to_server.AddBot(cast(Strength, strength)))

    async def remove(self, seat: int) -> None:
        await self._connection.request(to_server.Remove(checked_seat(seat)))

    async def disqualify(self, seat: int) -> None:
        await self._connection.request(to_server.Disqualify(checked_seat(seat)))

    async def cancel(self) -> None:
        await self._connection.request(to_server.Cancel())

    # Waiting.

    async def updates(self, *, until_over: bool = True) -> AsyncIterator[Update]:
        """Each update from now on. The room is always current, so a slow reader loses only the oldest."""
        queue: deque[Update] = deque(maxlen=_UPDATES_KEPT)
        stop = self.listen(queue.append)
        try:
            while True:
                await self.until(lambda: bool(queue) or (until_over and self.is_over))
                if not queue:
                    return
                yield queue.popleft()
        finally:
            stop()

    async def started(self) -> None:
        """Wait for the cards. Raises Cancelled, or a Refusal if you lose your seat first."""
        has_sat = False

        def is_unseated() -> bool:
            nonlocal has_sat
            has_sat |= self.seat is not None
            return has_sat and self.seat is None

        await self.until(lambda: is_unseated() or self.phase not in ("open", "countdown"))
        if is_unseated():
            raise Refusal(ErrorCode.NOT_SEATED, f"you no longer have a seat in room {self.code}")
        if self.phase == "cancelled":
            raise Cancelled(f"room {self.code} was cancelled")

    async def settled(self) -> None:
        """Wait until the server has stored or refused each of your actions."""
        await self.until(lambda: not self.pending)

    async def finished(self) -> list[Racer]:
        """Wait until the room is finished or cancelled, and give the standings."""
        await self.until(lambda: self.is_over)
        return self.standings

    async def rated(self) -> dict[int, RatingChange]:
        """Wait for the end, and give the rating changes by seat. An unrated race has none."""
        await self.until(
            lambda: self.ratings or self.phase == "cancelled" or (self.is_over and self.info.unrated)
        )
        return {change.seat: change for change in (self.ratings.changes if self.ratings else ())}

    # The wire.

    def _started_actions(self) -> OwnActions:
        if self._own_actions is None:
            raise IllegalMove("you have no seat" if self.seat is None else "the race has not started")
        return self._own_actions

    def _since(self) -> to_server.Since | None:
        return None if self._mirror is None else self._mirror.since

    def _join(self) -> to_server.Join:
        return to_server.Join(self._client, self._claim, self._since())

    async def _enter(self, wire: Wire) -> None:
        await self._join_or_watch(wire)
        if self._analysing is not None:
            with contextlib.suppress(Refusal):  # They have taken a seat since.
                await wire.request(self._analysing)

    async def _join_or_watch(self, wire: Wire) -> None:
        if self._wants_seat:
            try:
                await wire.request(self._join())
                return
            except Refusal as refusal:
                if refusal.code not in _SEAT_IS_GONE or self._mirror is None:
                    raise
                self._lose_seat()
        await wire.request(to_server.Watch(self._caster_key, self._since()))

    def _lose_seat(self) -> None:
        self.seat = self._claim = self._seated = self._own_actions = None
        self._wants_seat = False

    def _connection_changed(self) -> None:
        if self.connection != "online":
            self._seated = None
            if self._own_actions is not None:
                self._own_actions.disconnect()
        super()._connection_changed()

    def _receive(self, message: to_client.Message) -> None:
        match message:
            case to_client.Snapshot():
                self._mirror = Mirror(message)
            case to_client.Diff() | to_client.Delayed():
                self._seen.apply(message)
            case to_client.Seat():
                self.seat, self._claim, self._seated = message.seat, message.claim, message
                self._wants_seat = True
            case to_client.Presence():
                self.online, self.spectators = frozenset(message.online), message.spectators
            case to_client.Analysis():
                self._commentary.apply(message)
            case to_client.Ratings():
                self.ratings = message
            case to_client.Chat():
                message = take_in(self.chat, message)
        if self.seat is not None:
            self._update_own_actions(message)
        super()._receive(message)

    def _update_own_actions(self, message: to_client.Message) -> None:
        if isinstance(message, to_client.RacerGone) and message.seat == self.seat:
            self._lose_seat()
        me = self.me
        if me is None or me.status == "waiting" or (opening := self._seen.opening) is None:
            return
        own = self._own_actions = self._own_actions or OwnActions(
            Game(self.info.settings.rules, opening, opening)
        )
        if self._seated is not None:
            own.resume(self._seated.epoch, self._seated.actions)
            self._seated = None
        if isinstance(message, to_client.Refused):
            own.refuse(message.n, message.epoch)
        own.confirm(me.moves)
        if me.status == "racing":
            self._send_actions()
        else:
            own.cut(me.moves)

    def _send_actions(self) -> None:
        for action in self._started_actions().take_unsent():
            self._connection.wire.send(action)
