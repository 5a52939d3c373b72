"""One racer's actions, with a verdict after each."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from freecell_protocol.analysis import Verdict
from freecell_protocol.engine import Board, Game, Move, rank, suit
from freecell_protocol.engine.rules import place_name
from freecell_server.features.rooms.rules.events import Acted

from .positions import ROOT, Positions

_RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
_LOOK_BACK = 32


class Stay(NamedTuple):
    """A spell in a dead end whose way in is proved."""

    position: int
    n: int
    """The action that led in."""
    left_n: int | None


class RacerHistory:
    def __init__(self, seat: int, opening: Game, *, judged: bool) -> None:
        """Unless `judged`, there is no solver, and every verdict is `unknown`."""
        self.seat = seat
        self.positions = Positions(opening)
        self.actions: list[Acted] = []
        self.visited = [ROOT]
        """The position after no action, after one, and so on."""
        self.version = 0
        """Raised whenever there may be something new to say."""
        self._judged = judged
        self._entries: dict[int, tuple[int, ...]] = {}
        """By position, the numbers of the moves that led to it."""

    @property
    def cards_home(self) -> int:
        return self.positions[self.visited[-1]].cards_home

    def add(self, acted: Acted) -> None:
        here = self.visited[-1]
        self.actions.append(acted)
        if acted.action == "restart":
            here = ROOT
        elif acted.action == "undo":
            here = self.positions[here].parent
        else:
            here = self.positions.child(here, acted.steps)
            self._entries[here] = (*self._entries.get(here, ()), len(self.actions))
        self.visited.append(here)
        self.version += 1

    def verdict(self, after: int) -> Verdict | None:
        """None if that position has yet to be looked at."""
        position = self.positions[self.visited[after]]
        if not self._judged or (position.tried and not position.is_decided):
            return Verdict(seat=self.seat, after=after, outlook="unknown")
        if position.to_go is not None:
            return Verdict(seat=self.seat, after=after, outlook="winnable", to_go=position.to_go)
        if (first := position.dead_from) is None:
            return None
        if not self.is_losing(first):
            return Verdict(seat=self.seat, after=after, outlook="dead_end")
        entries = self._entries[first]
        n = entries[bisect_right(entries, after) - 1]
        return Verdict(seat=self.seat, after=after, outlook="dead_end", lost_n=n, lost_by=self.words(first))

    def latest(self) -> Verdict | None:
        """For the newest position that has one: a fast racer is often a move ahead of the solver."""
        newest_first = range(len(self.actions), -1, -1)[:_LOOK_BACK]
        return next(filter(None, map(self.verdict, newest_first)), None)

    def is_losing(self, index: int) -> bool:
        """Whether the move to this position is proved to have turned a win into a dead end."""
        position = self.positions[index]
        return position.dead_from == index and self.positions[position.parent].to_go is not None

    def words(self, index: int) -> str:
        """The move that leads to this position."""
        before = self.positions.board(self.positions[index].parent)
        return in_words(self.positions.moves_to(index)[0], before)

    def stays(self) -> Iterator[Stay]:
        stay = None
        for n, index in enumerate(self.visited):
            if stay is not None and self.positions[index].dead_from != stay.position:
                yield stay._replace(left_n=n)
                stay = None
            if stay is None and self.is_losing(index):
                stay = Stay(index, n, None)
        if stay is not None:
            yield stay


def in_words(move: Move, board: Board) -> str:
    """Such as `7♣ to cell a`, or for a run `10♦ and 2 more to column 3`."""
    card = board.piles[move.source][-move.cards]
    others = f" and {move.cards - 1} more" if move.cards > 1 else ""
    return f"{_RANKS[rank(card) - 1]}{'♣♦♥♠'[suit(card)]}{others} to {place_name(move.target)}"
