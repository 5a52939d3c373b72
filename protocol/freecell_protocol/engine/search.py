"""Best-first search over positions, on a form of the board that is cheap to copy and compare.

The search knows cards and not places: which cell or column holds what makes no difference to it.
It sends safe cards home at once and tries only one empty cell or column. None of that loses a
win, so a search that runs out of positions proves that there is none.
"""

from heapq import heapify, heappop, heappush
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from .board import Board
from .cards import Card, stacks_on
from .rules import Supermove, run_length

TO_COLUMN, TO_CELL, TO_HOME = 52, 53, 54

Play: TypeAlias = tuple[Card, int]
"""A card, with whatever lies on it, and the card that it goes onto or one of the TO_ constants."""

_Trail: TypeAlias = "tuple[Card, int, _Trail] | None"
_Node: TypeAlias = tuple[int, int, int, list[bytes], bytes, bytes, _Trail]
"""Priority, minus the order of arrival, moves so far, columns, cells, wanted cards, and the way here."""

_FITS_ON = [tuple(below for below in range(52) if stacks_on(card, below)) for card in range(52)]
_OTHER_COLOUR = ((1, 2), (0, 3), (0, 3), (1, 2))
_BYTE = [bytes([card]) for card in range(52)]


class Weights(NamedTuple):
    """What each feature of a position costs. The cheapest position is expanded first."""

    card: int
    """A card that is not home."""
    blocker: int
    """A card that lies above one of lower rank."""
    burial: int
    """A card that lies above a low card, for each such low card."""
    gap: int
    """Two neighbours in a column that are not in sequence."""
    column: int
    """A column in use."""
    cell: int
    """A cell in use."""
    move: int
    """A move made so far."""


class _ColumnCosts(dict[bytes, int]):
    """The cost of each column, worked out when first seen: positions share most of their columns."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def __missing__(self, column: bytes) -> int:
        weights = self.weights
        cost = weights.column + weights.card * len(column) if column else 0
        lowest, low_cards = 13, 0
        for card in column:
            if card >> 2 > lowest:
                cost += weights.blocker + weights.burial * low_cards
            else:
                lowest = card >> 2
            low_cards += card < 12
        for below, card in pairwise(column):
            if below not in _FITS_ON[card]:
                cost += weights.gap
        self[column] = cost
        return cost


class _RunLengths(dict[bytes, int]):
    def __missing__(self, column: bytes) -> int:
        self[column] = length = run_length(column)
        return length


class Search:
    """A search from one position, which can be paused and continued with other weights."""

    def __init__(self, board: Board, supermove: Supermove) -> None:
        """`board` has no safe card left to send home, and is not yet won."""
        self._doubling = supermove == "doubling"
        self._runs = _RunLengths()
        columns, cells = list(board.columns), bytes(sorted(b"".join(board.piles[8:12])))
        wanted = bytes(reached * 4 + suit for suit, reached in enumerate(board.foundations))
        self._seen = {b"|".join([*sorted(columns), cells])}
        self._open: list[_Node] = [(0, 0, 0, columns, cells, wanted, None)]

    @property
    def positions(self) -> int:
        """How many different positions have been seen."""
        return len(self._seen)

    @property
    def exhausted(self) -> bool:
        """Every position that can be reached has been expanded, and none is a win."""
        return not self._open

    def run(self, weights: Weights, limit: int) -> list[Play] | None:
        """Search for a win until `limit` positions have been seen in all."""
        cost_of = _ColumnCosts(weights).__getitem__
        per_cell, per_move = weights.card + weights.cell, weights.move
        seen = self._seen
        self._open = heap = [
            (sum(map(cost_of, node[3])) + per_cell * len(node[4]) + per_move * node[2], *node[1:])
            for node in self._open
        ]
        heapify(heap)
        while heap:
            node = heappop(heap)
            _, _, depth, before, held, needed, trail = node
            depth += 1
            for card, onto, columns, cells, wanted in self._successors(before, held, needed):
                key = b"|".join([*sorted(columns), cells])
                if key in seen:
                    continue
                if len(key) == 8:  # Nothing but the separators.
                    return _plays((card, onto, trail))
                if len(seen) >= limit:
                    heappush(heap, node)
                    return None
                seen.add(key)
                cost = sum(map(cost_of, columns)) + per_cell * len(cells) + per_move * depth
                heappush(heap, (cost, -len(seen), depth, columns, cells, wanted, (card, onto, trail)))
        return None

    def _successors(
        self, columns: list[bytes], cells: bytes, wanted: bytes
    ) -> list[tuple[Card, int, list[bytes], bytes, bytes]]:
        """Each play, with the columns, cells and wanted cards after it and the safe moves that follow."""
        found: list[tuple[Card, int, list[bytes], bytes, bytes]] = []
        tops = {column[-1]: i for i, column in enumerate(columns) if column}
        empties = 8 - len(tops)
        empty = columns.index(b"") if empties else -1
        most = (5 - len(cells)) * (1 << empties if self._doubling else 1 + empties)
        most_to_empty = most >> 1 if self._doubling and empties else (5 - len(cells)) * empties

        for card in cells:
            others = cells.replace(_BYTE[card], b"")
            if card in wanted:
                found.append((card, TO_HOME, *_settle(columns[:], others, _advance(wanted, card))))
            for below in _FITS_ON[card]:
                if below in tops:
                    after = columns[:]
                    after[tops[below]] += _BYTE[card]
                    found.append((card, below, after, others, wanted))
            if empties:
                after = columns[:]
                after[empty] = _BYTE[card]
                found.append((card, TO_COLUMN, after, others, wanted))

        for top, source in tops.items():
            column = columns[source]
            for count in range(1, min(self._runs[column], most) + 1):
                card, rest = column[-count], column[:-count]
                targets = [(below, tops[below]) for below in _FITS_ON[card] if below in tops]
                if rest and count <= most_to_empty:
                    targets.append((TO_COLUMN, empty))
                for onto, target in targets:
                    after = columns[:]
                    after[source] = rest
                    after[target] += column[-count:]
                    if rest and rest[-1] in wanted:
                        found.append((card, onto, *_settle(after, cells, wanted)))
                    else:
                        found.append((card, onto, after, cells, wanted))
            after = columns[:]
            after[source] = rest = column[:-1]
            if top in wanted:
                found.append((top, TO_HOME, *_settle(after[:], cells, _advance(wanted, top))))
            if len(cells) < 4:
                fuller = bytes(sorted(cells + _BYTE[top]))
                if rest and rest[-1] in wanted:
                    found.append((top, TO_CELL, *_settle(after, fuller, wanted)))
                else:
                    found.append((top, TO_CELL, after, fuller, wanted))
        return found


def _advance(wanted: bytes, card: Card) -> bytes:
    """The card that each foundation wants once `card` is home. A full one wants a number past the deck."""
    return wanted.replace(_BYTE[card], bytes([card + 4]))


def _settle(columns: list[bytes], cells: bytes, wanted: bytes) -> tuple[list[bytes], bytes, bytes]:
    """What `rules.safe_steps` does, on the search's own form. Changes `columns` in place."""
    moved = True
    while moved:
        moved = False
        for i, column in enumerate(columns):
            if column and (card := column[-1]) in wanted and _is_safe(card, wanted):
                columns[i], wanted, moved = column[:-1], _advance(wanted, card), True
        for card in cells:
            if card in wanted and _is_safe(card, wanted):
                cells, wanted, moved = cells.replace(_BYTE[card], b""), _advance(wanted, card), True
    return columns, cells, wanted


def _is_safe(card: Card, wanted: bytes) -> bool:
    first, second = _OTHER_COLOUR[card & 3]
    return card < 8 or (wanted[first] >= card & ~3 and wanted[second] >= card & ~3)


def _plays(trail: _Trail) -> list[Play]:
    plays = []
    while trail is not None:
        card, onto, trail = trail
        plays.append((card, onto))
    return plays[::-1]
