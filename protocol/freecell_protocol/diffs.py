"""Keeping a copy of a room, or of a tournament, from a snapshot and the diffs that follow it."""

from msgspec.structs import replace

from .engine import Board, deal
from .rooms import OVER, Boards, Racer, RoomInfo, merit
from .to_client import Delayed, Diff, Moved, RacerChanged, RacerGone, RoomChanged, Snapshot, TournamentUpdate
from .to_server import Since
from .tournaments import TournamentInfo


class Mirror:
    """What one viewer knows of a room."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.room: RoomInfo = snapshot.room
        self.racers: dict[int, Racer] = {racer.seat: racer for racer in snapshot.racers}
        self.boards: dict[int, Board] = {cards.seat: Board(cards.piles) for cards in snapshot.cards}
        """By seat, for the boards that this viewer may see."""
        self.sight: Boards = snapshot.boards
        self._seq, self._stamp = snapshot.seq, snapshot.stamp
        self._stream = snapshot.stream

    @property
    def since(self) -> Since:
        return Since(self._seq, self._stamp, self.sight, self._stream)

    @property
    def is_over(self) -> bool:
        return self.room.phase in OVER

    @property
    def standings(self) -> list[Racer]:
        """The racers, best first."""
        return sorted(self.racers.values(), key=lambda racer: (racer.place or 0, merit(racer), racer.seat))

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
                self.room = replace(self.room, ends_at=diff.ends_at)
            case RacerGone():
                del self.racers[diff.seat]
            case RoomChanged():
                self.room = diff.room

    def _progress(self, diff: Moved) -> None:
        racer = self.racers[diff.seat]
        home_ms = racer.home_ms
        if diff.cards_home != racer.cards_home:
            # After an undo the server still counts the first time there, so a live tie may settle otherwise.
            home_ms = self.room.created_at + diff.stamp - (self.room.starts_at or 0)
        self.racers[diff.seat] = replace(racer, moves=diff.moves, cards_home=diff.cards_home, home_ms=home_ms)

    def _move_cards(self, diff: Moved | Delayed) -> None:
        if diff.restart and self.room.deal is not None:
            self.boards[diff.seat] = deal(self.room.deal)
        elif diff.steps:
            self.boards[diff.seat] = self.boards[diff.seat].after(diff.steps)


def tournament_update(before: TournamentInfo | None, after: TournamentInfo) -> TournamentUpdate:
    """What turns `before` into `after`."""
    order = [standing.entrant for standing in after.standings]
    if before is None:
        return TournamentUpdate(after, True, order, [])
    standings, matches = set(before.standings), set(before.matches)
    changes = replace(
        after,
        standings=[standing for standing in after.standings if standing not in standings],
        matches=[match for match in after.matches if match not in matches],
        audit=after.audit[len(before.audit) :],
    )
    kept = {match.id for match in after.matches}
    return TournamentUpdate(
        changes, False, order, [match.id for match in before.matches if match.id not in kept]
    )


def updated_tournament(before: TournamentInfo | None, update: TournamentUpdate) -> TournamentInfo:
    changes = update.tournament
    if update.whole or before is None:
        return changes
    standings = {standing.entrant: standing for standing in (*before.standings, *changes.standings)}
    matches = {
        match.id: match for match in (*before.matches, *changes.matches) if match.id not in update.gone
    }
    return replace(
        changes,
        standings=[standings[entrant] for entrant in update.order],
        matches=sorted(matches.values(), key=lambda match: match.number),
        audit=before.audit + changes.audit,
    )
