"""What can be asked of a tournament."""

from typing import TypeAlias

from msgspec import Struct

from freecell_protocol import to_server
from freecell_protocol.rooms import Player
from freecell_protocol.tournaments import Plain

from .events import SourceNoted
from .swiss import Pair


class Asked(Struct, frozen=True):
    """A request from a player, as it came over the wire, with any names in it cleaned."""

    by: Player
    request: to_server.Request


class Appoint(Struct, frozen=True):
    by: Player
    player: str
    organiser: bool


class Edit(Struct, frozen=True):
    by: Player
    changes: dict[str, Plain]
    most_entrants: int
    most_racers: int


class Invite(Struct, frozen=True):
    by: Player
    players: tuple[str, ...]
    invited: bool


class Qualify(Struct, frozen=True):
    stands: SourceNoted
    chosen: tuple[tuple[Player, int, int | None], ...]
    """In seed order, each with their place and group."""
    organisers: tuple[str, ...]
    """Of the earlier stage."""


class NoteRatings(Struct, frozen=True):
    ratings: dict[str, int | None]
    """By player."""


class RoomIsOpen(Struct, frozen=True):
    race: str


class RoomHasBegun(Struct, frozen=True):
    race: str


class Report(Struct, frozen=True):
    """A room is over."""

    race: str
    started: bool
    places: dict[int, int]
    """By seat, without the no-shows."""
    interrupted: bool = False
    finished: bool = False
    """Whether it has a result, as a room that was called off has not."""
    times: dict[int, int] = {}
    """By seat, the milliseconds of those who finished."""


class PairRound(Struct, frozen=True):
    """A Swiss round, worked out from the tournament as it was at `seq`."""

    seq: int
    pairs: list[Pair]


class Strike(Struct, frozen=True):
    """A moderator has voided these players' runs in a game, or with an empty id all of it."""

    race: str
    culprits: frozenset[str]


class Unlist(Struct, frozen=True):
    unlisted: bool


class CallOff(Struct, frozen=True):
    pass


Moderation: TypeAlias = Strike | Unlist | CallOff
RoomNews: TypeAlias = RoomIsOpen | RoomHasBegun | Report
Command: TypeAlias = (
    Asked | Appoint | Edit | Invite | Qualify | NoteRatings | RoomNews | PairRound | Moderation
)
