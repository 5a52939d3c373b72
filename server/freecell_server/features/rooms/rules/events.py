"""What can happen in a race. These are stored for good, as arrays: only ever add fields at the end.

Events are facts, so that an old log folds the same after the rules change. They name players by id only.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from freecell_protocol.engine import Action
from freecell_protocol.rooms import EndReason, Ghost, Settings, Strength, Unrated

Script: TypeAlias = tuple[tuple[int, Action], ...]
"""A bot's or a ghost's actions, each with its time from the start."""


UNCLAIMED = "unclaimed-"

EDITION = 2
"""The edition of the rules that a new room gets. A room keeps its own, so no upgrade changes a result."""


class Reserved(Struct, frozen=True, array_like=True):
    """A seat in a tournament's game."""

    player: str | None
    """None for a roster name that nobody has claimed."""
    label: str | None
    bot: bool

    def holder(self, seat: int) -> str:
        """The player's id, or a stand-in that is nobody's."""
        return self.player or f"{UNCLAIMED}{seat}"


class Fixture(Struct, frozen=True, array_like=True):
    """Which game of a tournament a room is."""

    tournament: str
    name: str
    match: str
    title: str
    duel: bool
    arrive_ms: int
    seats: tuple[Reserved, ...]


class Parent(Struct, frozen=True, array_like=True):
    """Whatever opened a room, and hears how it ends."""

    kind: str
    id: str = ""
    name: str = ""
    title: str = ""
    index: int | None = None
    """What the room is to its parent, in words and as a number. These and `name` are only to be shown."""


class Policy(Struct, frozen=True, array_like=True):
    """All that differs between kinds of room. The rules ask this, and never what kind of room it is."""

    spectator_delay: int | None
    """Seconds until a move becomes public. None is when the race is over."""
    parent: Parent | None = None
    seats: Literal["free", "matched", "reserved"] = "free"
    """Anyone may take a free seat. The others are given out by the parent: a matched one can be left until
    the countdown, and a reserved one not at all."""
    has_roll_call: bool = False
    """It has no host, and starts when all are ready or at a deadline. Otherwise its settings say how."""
    arrive_ms: int | None = None
    """How long after the start a racer may take to connect, if there is a limit."""
    is_duel: bool = False
    """It ends as soon as one racer is left."""
    has_rematch: bool = True
    seal: Literal["none", "cards", "all"] = "none"
    """Until its parent unseals it, only its racers can enter, and its deal's number, moves and analysis are
    secret. `all` also keeps its result from others."""
    closes_at: int | None = None
    """It ends by then, whatever its time limit, unless its parent moves that."""


class Recording(Struct, frozen=True, array_like=True):
    """A run of a finished race, whole, so that it can be played back as a ghost."""

    ghost: Ghost
    maker: str | None
    """The player whose name it goes by, unless it has a label."""
    label: str | None
    hints: int
    script: Script
    cards_home: int = 0
    """At its end."""


class Tally(Struct, frozen=True, array_like=True):
    """Someone's wins in a run of rematches. A person has no label, and a bot no player."""

    player: str | None
    label: str | None
    is_ghost: bool
    wins: int


class _Event(Struct, frozen=True, array_like=True, gc=False):
    at: int


class Opened(_Event, frozen=True, tag="opened"):
    code: str
    host: str | None
    settings: Settings
    deal: int
    caster_hash: bytes | None
    action_limit: int
    idle_ms: int
    """How long it may stay open with nothing happening."""
    fixture: Fixture | None = None
    caster: str | None = None
    """The player who was given the caster key."""
    roll_call_at: int | None = None
    """Whoever is not ready by then is left behind."""
    edition: int = 1
    """Of the rules. See EDITION."""
    barred: tuple[str, ...] = ()
    """For a rematch: the players whom a host removed from the rooms before it."""
    stepped: int = 0
    """The room's clock is service time plus this, whatever happens to the store's clock later."""
    policy: Policy | None = None
    """If None, it follows from the fields above: see `evolve.policy_of`."""
    score: tuple[Tally, ...] = ()
    """For a rematch: of the races before it."""
    fastest_pace_ms: int = 0
    """A person's win at less than this for each move is too fast to be true."""
    is_retry: bool = False
    """Its racer has seen the deal before, although it is secret."""


class Joined(_Event, frozen=True, tag="joined"):
    seat: int
    player: str
    bot: bool
    client: str


class BotSeated(_Event, frozen=True, tag="bot"):
    seat: int
    label: str
    strength: Strength
    script: Script


class GhostSeated(_Event, frozen=True, tag="ghost"):
    seat: int
    recording: Recording


class Claimed(_Event, frozen=True, tag="claimed"):
    """A new connection took the seat over."""

    seat: int
    client: str


class Readied(_Event, frozen=True, tag="readied"):
    seat: int
    ready: bool


class Left(_Event, frozen=True, tag="left"):
    seat: int
    removed: bool


class HostChanged(_Event, frozen=True, tag="host"):
    host: str | None


class CountdownBegan(_Event, frozen=True, tag="countdown"):
    starts_at: int


class CountdownStopped(_Event, frozen=True, tag="countdown_stopped"):
    """Too few racers are left for it, or the race has become rated, so the room is open again."""


class Started(_Event, frozen=True, tag="started"):
    pass


class Acted(_Event, frozen=True, tag="a"):
    seat: int
    action: Action
    steps: bytes


class Hinted(_Event, frozen=True, tag="hinted"):
    seat: int
    position: bytes = b""
    """A digest of the board that the hint was for."""


class Arrived(_Event, frozen=True, tag="arrived"):
    """A racer in a tournament's game was connected after the start, so is not a no-show."""

    seat: int


class Won(_Event, frozen=True, tag="won"):
    seat: int


class Forfeited(_Event, frozen=True, tag="forfeited"):
    seat: int


class Stopped(_Event, frozen=True, tag="stopped"):
    """The last person racing ended the race, and keeps their progress."""

    seat: int


class Disqualified(_Event, frozen=True, tag="disqualified"):
    seat: int


class Finished(_Event, frozen=True, tag="finished"):
    reason: EndReason
    places: dict[int, int]
    """By seat."""
    unrated: Unrated | None
    """Why it was not rated, by the rules of its day."""


class Cancelled(_Event, frozen=True, tag="cancelled"):
    reason: EndReason


class RematchOpened(_Event, frozen=True, tag="rematch"):
    code: str


class Steered(_Event, frozen=True, tag="steered"):
    """The tournament set the room's no-show deadline, or with None held it back."""

    version: int
    no_show_at: int | None


class CloseMoved(_Event, frozen=True, tag="close_moved"):
    version: int
    """Of the parent."""
    closes_at: int


class Unsealed(_Event, frozen=True, tag="unsealed"):
    """From now on it is like any other room that is over."""


class Listed(_Event, frozen=True, tag="listed"):
    """A moderator took the room off the list, or put it back."""

    public: bool


class Interrupted(_Event, frozen=True, tag="interrupted"):
    """The service, or a node that a racer was on, was out between these times."""

    began: int
    ended: int


class Reassigned(_Event, frozen=True, tag="reassigned"):
    """Another player claimed the roster name in this seat."""

    seat: int
    player: str
    bot: bool


SeatEvent: TypeAlias = (
    Claimed | Reassigned | Readied | Arrived | Hinted | Won | Forfeited | Stopped | Disqualified
)
"""The events, besides an action, that change one racer and nothing else."""

RoomEvent: TypeAlias = (
    HostChanged
    | CountdownBegan
    | CountdownStopped
    | RematchOpened
    | Steered
    | CloseMoved
    | Listed
    | Interrupted
)
"""The events that change the room, and none of its racers."""

Event: TypeAlias = (
    Opened
    | Acted
    | Joined
    | BotSeated
    | GhostSeated
    | Left
    | Started
    | Finished
    | Cancelled
    | Unsealed
    | RoomEvent
    | SeatEvent
)
