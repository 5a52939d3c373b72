"""What the solver and the clock say of a race. It is for spectators and replays, never for a racer."""

from typing import Literal, TypeAlias

from msgspec import Struct

from .engine import Move
from .rooms import Boards

__all__ = [
    "LeadChange",
    "LosingMove",
    "Outlook",
    "PlayerAnalysis",
    "RaceAnalysis",
    "SeatSplits",
    "Split",
    "Verdict",
]

Outlook: TypeAlias = Literal["winnable", "dead_end", "unknown"]

SPLITS = (13, 26, 39)
"""The numbers of cards home at which times are taken."""


class Verdict(Struct, frozen=True, kw_only=True):
    """Whether one position of one racer can be won without taking a move back."""

    seat: int
    after: int
    """It is for the position after this many of their actions."""
    outlook: Outlook
    """`dead_end` is a proof. `unknown` means that the solver's budget ran out."""
    to_go: int | None = None
    """If winnable, the moves of a winning line, which may not be the shortest. 0 is a won game."""
    lost_n: int | None = None
    """In a dead end, the number of the action that led into it, once that is proved."""
    lost_by: str | None = None
    """That action in words, such as `7♣ to cell a`."""


class Split(Struct, frozen=True):
    """When a racer first had so many cards home."""

    cards: int
    time_ms: int | None
    """From the start. Nil if they have not got there."""


class SeatSplits(Struct, frozen=True):
    """One racer's splits at 13, 26 and 39 cards."""

    seat: int
    splits: list[Split]


class LeadChange(Struct, frozen=True, kw_only=True):
    """A racer came to have more cards home than anyone else, and was not the leader before."""

    time_ms: int
    seat: int
    cards_home: int


class LosingMove(Struct, frozen=True, kw_only=True):
    """A move from a position that could be won to one that could not. Both are proved."""

    n: int
    """Its number among the racer's actions, from 1."""
    move: Move
    notation: str
    """As in a moves file."""
    words: str
    """Such as `7♣ to cell a`."""
    time_ms: int
    """From the start."""
    stayed_ms: int
    """Until they undid it or restarted, or else until their race ended."""
    left_n: int | None
    """The number of the action that took them out of the dead end, if one did."""
    winning_line: list[Move]
    """Moves that win, under the room's rules, if made in its place. Empty until the race is over."""
    winning_notation: str
    """The same line as in a moves file."""


class PlayerAnalysis(Struct, frozen=True, kw_only=True):
    """One racer's race."""

    seat: int
    name: str
    splits: list[Split]
    losing_move: LosingMove | None
    """Of `dead_ends`, the one that they stayed in longest. Null if there was none."""
    dead_ends: list[LosingMove]
    """In the order of play."""
    verdicts: list[Verdict]
    """For their positions in order, from the deal on, as far as these have been worked out."""


class RaceAnalysis(Struct, frozen=True, kw_only=True):
    """A race's analysis, as far as the reader may see its boards."""

    race: str
    boards: Boards
    complete: bool
    """False while the solver is still at it: ask again in a second or two."""
    lead_changes: list[LeadChange]
    players: list[PlayerAnalysis]
    """Best first."""
