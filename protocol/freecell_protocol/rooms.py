"""A room as its viewers see it."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from .engine import MAX_DEAL, Rules, Supermove
from .open_enum import open_enum

__all__ = [
    "Boards",
    "ChatLine",
    "Fixture",
    "Ghost",
    "GhostOffer",
    "Listing",
    "Offer",
    "Parent",
    "Phase",
    "Player",
    "Racer",
    "RoomInfo",
    "Score",
    "Settings",
    "Status",
    "Strength",
]

Phase: TypeAlias = Literal["open", "countdown", "running", "finished", "cancelled"]
Status: TypeAlias = Literal["waiting", "racing", "finished", "unfinished", "forfeited", "disqualified"]
Boards: TypeAlias = Literal["none", "delayed", "live"]
Strength: TypeAlias = Literal["easy", "medium", "hard", "expert"]
EndReason: TypeAlias = Literal[
    "all_done", "time_limit", "grace", "host", "empty", "abandoned", "no_show", "closed", "moderator"
]
Unrated: TypeAlias = Literal[
    "deal", "hints", "rivals", "delay", "caster", "bots", "alone", "pace", "interrupted"
]

OVER: frozenset[Phase] = frozenset({"finished", "cancelled"})
RATED_DELAY = 60
"""The shortest spectator delay of a rated race, in seconds."""

_CODE = re.compile(r"[A-Z0-9][A-Z0-9-]{3,63}")


def room_code(text: str) -> str | None:
    """The code that someone typed, as the server writes it, or None if it cannot be one."""
    code = text.strip().upper()
    return code if text.isascii() and _CODE.fullmatch(code) else None


class Settings(Struct, frozen=True, kw_only=True):
    """A room's rules. They are fixed when it is created, and everyone can see them."""

    public: bool = True
    """Whether the room is listed. Anyone with the code can enter an unlisted one."""
    deal: Annotated[int, Meta(ge=1, le=MAX_DEAL)] | None = None
    """Nil draws a winnable deal from the first million, which is secret until the start."""
    supermove: Supermove = "doubling"
    """How many cards can move as a run."""
    autoplay: bool = True
    """Safe cards go home by themselves after each move."""
    undo: bool = True
    hints: bool = False
    time_limit: Annotated[int, Meta(ge=1, le=86_400)] = 900
    """Seconds from the start to the end, at most."""
    grace: Annotated[int, Meta(ge=0, le=86_400)] = 180
    """Seconds that the others get after the first finish."""
    countdown: Annotated[int, Meta(ge=0, le=60)] = 5
    """Seconds."""
    size: Annotated[int, Meta(ge=1, le=1024)] = 8
    """Seats, up to the server's limit. One seat makes a practice room."""
    start: Literal["ready", "host"] = "ready"
    """`ready` counts down once every racer is ready. The host can start in either mode."""
    min_racers: Annotated[int, Meta(ge=1, le=1024)] = 2
    """A `ready` room waits for this many racers, or until it is full."""
    rivals: Literal["progress", "boards"] = "progress"
    """What a racer sees of the others. Their moves are the answer key."""
    spectator_delay: Annotated[int, Meta(ge=0, le=86_400)] | None = 0
    """Seconds by which spectators' boards lag. Nil shows them only after the race."""
    caster: bool = False
    """The creator gets a key that shows all boards live, whatever the delay."""

    @property
    def rules(self) -> Rules:
        return Rules(supermove=self.supermove, autoplay=self.autoplay, undo=self.undo)

    @property
    def unrated(self) -> Unrated | None:
        """The setting that keeps a race from being rated, if one does."""
        if self.size < 2:
            return "alone"
        if self.deal is not None:
            return "deal"
        if self.hints:
            return "hints"
        if self.rivals == "boards":
            return "rivals"
        return "delay" if self.spectator_delay is not None and self.spectator_delay < RATED_DELAY else None


class Player(Struct, frozen=True):
    """Someone with a name."""

    id: str
    """Public, and of no use for signing in."""
    name: str
    bot: bool = False


class Ghost(Struct, frozen=True):
    """A recorded run: one seat of a finished race."""

    race: str
    seat: int


class Racer(Struct, frozen=True, kw_only=True):
    """A player in a seat, and how far they are."""

    seat: int
    """Unique in the room, and never reused."""
    player: str
    """The player's id."""
    name: str
    bot: bool = False
    strength: Annotated[str, open_enum(Strength)] | None = None
    """Set for a bot that the server plays."""
    ghost: Ghost | None = None
    """Set for a recorded run that the server plays back. `name` is then its maker's."""
    ready: bool = False
    status: Status = "waiting"
    cards_home: int = 0
    home_ms: int = 0
    """When they reached `cards_home`, from the start."""
    moves: int = 0
    """Their actions so far: moves, undos, restarts and auto-completes. Automatic moves do not count."""
    hints: int = 0
    time_ms: int | None = None
    """From the start to their win, if they finished."""
    place: int | None = None
    """From 1, shared in an exact tie. In a snapshot it is set once the room is `finished`."""
    too_fast: bool = False
    """They finished at a pace that no person can reach, so their time is in no record."""
    merit: int = 0
    """What the live order goes by first: lower is ahead. Only compare it.

    It is equal for all who are still in the race, who go by more `cards_home` and then less `home_ms`.
    """

    @property
    def live_order(self) -> tuple[int, int, int]:
        """Lower is ahead, and equal is an exact tie."""
        return (
            (self.merit, 0, 0)
            if self.status == "disqualified"
            else (self.merit, -self.cards_home, self.home_ms)
        )

    @property
    def is_scripted(self) -> bool:
        """Whether the server plays this seat, as a bot or a ghost, so that no player is in it."""
        return self.strength is not None or self.ghost is not None


class Fixture(Struct, frozen=True, kw_only=True):
    """What makes a room a tournament's game. It has no host, and its seats are reserved."""

    tournament: str
    """The tournament's code."""
    name: str
    """The tournament's name."""
    match: str
    title: str
    """The round and the game, in words."""
    no_show_at: int | None
    """Whoever is not ready by then is a no-show. While it is nil, the tournament holds the room back."""
    arrive_within: int = 0
    """Seconds. So is a racer who is ready, but is not connected at any time this soon after the start."""


class Parent(Struct, frozen=True, kw_only=True):
    """Whatever opened a room, and hears how it ends."""

    kind: str
    """`trial`, `tournament` or `queue`, so far."""
    code: str
    """Empty for the queue."""
    name: str
    """A trial's name. A tournament's is in `fixture`."""
    title: str
    """What the room is in a trial, in words, such as `Deal 2 of 5`."""
    index: int | None
    """Which of a trial's deals it is."""


class Score(Struct, frozen=True, kw_only=True):
    """How many races of a run of rematches someone has won."""

    name: str
    player: str | None
    """Their id. Nil for a bot or a ghost that the server plays."""
    wins: int


class RoomInfo(Struct, frozen=True, kw_only=True):
    """Everything about a room but its racers and their cards."""

    code: str
    """What people join by, and the race's id for good."""
    settings: Settings
    phase: Phase
    host: Player | None
    deal: int | None
    """Nil while a drawn deal is secret: until the start, or while the room is `sealed`."""
    created_at: int
    starts_at: int | None
    """Known from the countdown on."""
    ends_at: int | None
    """The deadline while running, which the first finish can bring forward. Afterwards, when it ended."""
    end_reason: Annotated[str, open_enum(EndReason)] | None
    """`all_done`, `time_limit` or `grace` for a finished room, and the others for a cancelled one.

    Either can end as `closed`, when its trial closes.
    """
    rematch: str | None
    """The code of the room that follows this one. Nil in an unlisted room, whose racers must ask for it."""
    has_rematch: bool = False
    fixture: Fixture | None = None
    interrupted: bool = False
    """The server was out for more than five seconds of the race, whose clock ran on."""
    unrated: Annotated[str, open_enum(Unrated)] | None = None
    """Why the race is not rated, or nil if it is. Before the start, that is as its seats stand."""
    quick: bool = False
    """The quick-race queue made it. It has no host, and its seats are taken."""
    last_left: int | None = None
    """The seat that has won because all the others are out. Its racer can play on, or `forfeit` to end it."""
    parent: Parent | None = None
    sealed: bool = False
    """Only its racer can enter. Its deal's number, moves and analysis are secret, even after its end."""
    score: list[Score] = []
    """In a rematch, the running score, best first. It includes this race once that is finished."""


class Listing(Struct, frozen=True, kw_only=True):
    """A public room in the room list."""

    code: str
    phase: Phase
    host: str | None
    """The host's name."""
    racers: int
    settings: Settings
    created_at: int
    rated: bool = False
    """As its settings and racers stand."""
    quick: bool = False


class GhostOffer(Struct, frozen=True, kw_only=True):
    """A recorded win to race against."""

    ghost: Ghost
    name: str
    time_ms: int


class Offer(Struct, frozen=True, kw_only=True):
    """What someone who is alone in the quick-race queue could race at once."""

    bot: Annotated[str, open_enum(Strength)]
    """The strength that suits their rating."""
    ghost: GhostOffer | None
    """A win by someone else of about their rating, if there is one."""


class ChatLine(Struct, frozen=True, kw_only=True):
    """One line of a room's chat."""

    n: int
    """Its number in this room, which can begin again. Skip a line whose `n` and `at` you have both seen."""
    player: str
    name: str
    text: str
    at: int


def in_list_order(rooms: Iterable[Listing]) -> list[Listing]:
    """Open rooms, then races under way, newest first."""
    return sorted(rooms, key=lambda room: (room.phase != "open", -room.created_at, room.code))
