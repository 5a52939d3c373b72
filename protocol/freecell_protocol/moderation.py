"""What moderators read: reports, their log, and evidence."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from .community import Role, Sanction
from .open_enum import open_enum
from .ratings import Rating
from .rooms import ChatLine, Player

__all__ = [
    "ActPage",
    "Complaint",
    "LineRef",
    "LoggedAct",
    "OpenReport",
    "PlayerEvidence",
    "RaceEvidence",
    "ReportPage",
    "RivalEvidence",
    "RunEvidence",
]

PlaceKind: TypeAlias = Literal["room", "tournament", "trial", "schedule", "season"]
Subject: TypeAlias = Literal["player", "line", "room", "tournament", "trial", "schedule", "season"]


class LineRef(Struct, frozen=True, kw_only=True):
    """Which chat line is meant."""

    kind: PlaceKind = "room"
    code: str
    """Of the room or the event whose chat it is in."""
    n: int
    at: int


class Complaint(Struct, frozen=True, kw_only=True):
    """What one player said in a report."""

    by: Player
    at: int
    reason: str


class OpenReport(Struct, frozen=True, kw_only=True):
    """All the complaints about one thing."""

    id: str
    about: Annotated[str, open_enum(Subject)]
    player: Player | None
    """Whom it is about: a line's author, the racer who was named, or an event's creator."""
    code: str | None
    """Of the room or the event."""
    title: str
    """The player's name, or the event's, as it was when the report was made."""
    line: LineRef | None
    context: list[ChatLine]
    """The line among those around it, or the last lines of a room. The chat itself may be gone."""
    complaints: list[Complaint]
    """The first ten, oldest first."""
    erased: bool = False
    """Whether `player` is. Their lines stay in `context` until the report is closed."""
    can_void: bool = False
    """Whether it is about a race that the reader may void."""


class ReportPage(Struct, frozen=True, kw_only=True):
    """One page of the open reports, oldest first."""

    total: int
    reports: list[OpenReport]


class LoggedAct(Struct, frozen=True, kw_only=True):
    """A line of the moderators' log."""

    id: str
    at: int
    by: str
    """Their name, or `The operator`."""
    act: str
    """The type of the request, or the operator's command."""
    text: str
    """What it did, in words that follow their name."""
    reason: str
    player: Player | None
    """Whom it was used on."""
    path: str | None
    """Of the page of the room or the event."""
    undone: bool
    can_undo: bool
    """By the reader."""


class ActPage(Struct, frozen=True, kw_only=True):
    """One page of the moderators' log, newest first."""

    total: int
    acts: list[LoggedAct]


class RunEvidence(Struct, frozen=True, kw_only=True):
    """How one player played one race. Any of it can have an honest cause."""

    race: str
    player: Player
    place: int | None
    time_ms: int | None
    """If they finished."""
    moves: int
    pace_ms: int | None
    """From the start to their last move, for each move."""
    variation: float | None
    """The standard deviation of the gaps between their moves, over their mean. 0 is a metronome."""
    agreement: float | None
    """The share of their moves that led to a position on the line which the server's solver finds."""
    notes: list[str]
    """A sentence for each thing that stands out."""


class RaceEvidence(Struct, frozen=True, kw_only=True):
    """A finished race, for a moderator."""

    race: str
    runs: list[RunEvidence]
    """Of its players, best first."""
    acts: list[LoggedAct]
    """The voids that hold in it."""
    can_act: bool
    """Whether the reader may void it."""


class RivalEvidence(Struct, frozen=True, kw_only=True):
    """Someone whom a player has been placed ahead of."""

    player: Player
    wins: int
    """Over this rival."""
    losses: int
    races: int
    """All that this rival has had, with anyone."""
    created_at: int | None


class PlayerEvidence(Struct, frozen=True, kw_only=True):
    """A player, for a moderator."""

    player: Player
    role: Annotated[str, open_enum(Role)]
    created_at: int | None
    """Nil for a name from before that was kept."""
    rating: Rating | None
    muted: Sanction | None
    banned: Sanction | None
    can_act: bool
    """Whether the reader may use a moderator's acts on them."""
    notes: list[str]
    """A sentence for each thing that stands out."""
    rivals: list[RivalEvidence]
    """The ten whom they have beaten most, among the hundred whom they have met most."""
    runs: list[RunEvidence]
    """Their last five wins, tries in open trials included."""
    acts: list[LoggedAct]
    """The last twenty that were used on them."""
    erased: bool = False
    """If so, all that can be done to them is to void their results."""
