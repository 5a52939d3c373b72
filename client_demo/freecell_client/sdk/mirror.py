"""Keeping a copy of a room from a snapshot and the diffs that follow it."""

from msgspec.structs import replace

from freecell_protocol.engine import Board, deal
from freecell_protocol.rooms import OVER, Boards, Racer, RoomInfo
from freecell_protocol.to_client import Delayed, Diff, Moved, RacerChanged, RacerGone, RoomChanged, Snapshot
from freecell_protocol.to_server import Since


class Mirror:
    """What one viewer knows of a room."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.room: RoomInfo = snapshot.room
        self.racers: dict[int, Racer] = {racer.seat: racer for racer in snapshot.racers}
        self.boards: dict[int, Board] = {cards.seat: Board(cards.piles) for cards in snapshot.cards}
        """By seat, for the boards that this viewer may see."""
        self.sight: Boards = snapshot.boards
        self._opening = None if snapshot.opening is None else Board(snapshot.opening)
        self._seq, self._stamp = snapshot.seq, snapshot.stamp
        self._stream = snapshot.stream

    @property
    def since(self) -> Since:
        return Since(self._seq, self._stamp, self.sight, self._stream)

    @property
    def opening(self) -> Board | None:
        """The cards as they were dealt, once they are known. A sealed room tells no number."""
        if self._opening is None and self.room.deal is not None:
            self._opening = deal(self.room.deal)
        return self._opening

    @property
    def is_over(self) -> bool:
        return self.room.phase in OVER

    @property
    def standings(self) -> list[Racer]:
        """The racers, best first."""
        return sorted(
            self.racers.values(), key=lambda racer: (racer.place or 0, racer.live_order, racer.seat)
        )

    def apply(self, diff: Diff | Delayed) -> None:
        if isinstance(diff, Diff):
            self._seq, self._stamp = diff.seq, diff.stamp
        match diff:
            case Moved():
                self._progress(diff)
                self._move_cards(diff)
            case Delayed():
                self._move_cards(diff)
            case RacerChanged():
                self.racers[diff.racer.seat] = diff.racer
                self.room = replace(
                    self.room, ends_at=diff.ends_at, unrated=diff.unrated, last_left=diff.last_left
                )
            case RacerGone():
                del self.racers[diff.seat]
                self.room = replace(self.room, unrated=diff.unrated)
            case RoomChanged():
                self.room = diff.room

    def _progress(self, diff: Moved) -> None:
        racer = self.racers[diff.seat]
        home_ms = racer.home_ms
        if diff.home_ms is not None:
            home_ms = diff.home_ms
        elif diff.cards_home != racer.cards_home:
            home_ms = self.room.created_at + diff.stamp - (self.room.starts_at or 0)
        self.racers[diff.seat] = replace(racer, moves=diff.moves, cards_home=diff.cards_home, home_ms=home_ms)

    def _move_cards(self, diff: Moved | Delayed) -> None:
        if diff.restart and self.opening is not None:
            self.boards[diff.seat] = self.opening
        elif diff.steps:
            self.boards[diff.seat] = self.boards[diff.seat].after(diff.steps)
