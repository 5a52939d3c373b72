"""What can happen in a tournament. These are stored for good, as arrays: only ever add fields at the end.

The draw itself is an event, so an old log folds the same after a format's rules change.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from freecell_protocol.events import EventPhase
from freecell_protocol.tournaments import How, Stage, TournamentSettings

EDITION = 2
"""The edition of the rules that a new tournament gets. It keeps its own, so no upgrade changes its places.

Edition 2 has FIDE's treatment of unplayed rounds and of leavers, and breaks a round robin's ties by games.
"""

MODERATOR, SERVER = "", "server"
"""In place of an organiser, in the audit list."""

Out: TypeAlias = Literal["removed", "absent", "withdrawn", "disqualified"]
"""`removed` left, or was taken off the list, before the start."""


class Source(Struct, frozen=True, array_like=True):
    """What fills a place in a match: an entrant, a place in another match, or with neither a bye."""

    entrant: int | None = None
    match: str | None = None
    place: int = 0
    """0 for the winner."""


class Pairing(Struct, frozen=True, array_like=True):
    """A match as it is drawn."""

    id: str
    title: str
    stage: Stage
    round: int
    sources: tuple[Source, ...]
    tier: int = 0
    """In a knockout, those who go out at a higher tier are placed higher."""
    advance: int = 1


class _Event(Struct, frozen=True, array_like=True):
    at: int


class Created(_Event, frozen=True, tag="created"):
    code: str
    creator: str
    settings: TournamentSettings
    capacity: int
    seed: str
    claim_secret: str
    caster_hash: bytes | None
    action_limit: int
    stepped: int = 0
    """The tournament's clock is service time plus this."""
    edition: int = 1
    series: tuple[str, str] | None = None
    """The code of its schedule, and its date there."""
    next_stage: str | None = None
    group_stage: str | None = None
    """A group stage and its knockout each have the other's code."""


class Edited(_Event, frozen=True, tag="edited"):
    settings: TournamentSettings
    capacity: int


class Entered(_Event, frozen=True, tag="entered"):
    entrant: int
    name_digest: bytes
    """Keeps names unique in the tournament without putting a player's name in the log."""
    player: str | None = None
    bot: bool = False
    label: str | None = None


class Described(_Event, frozen=True, tag="described"):
    text: str


class Invited(_Event, frozen=True, tag="invited"):
    players: tuple[str, ...]
    invited: bool


class Qualified(_Event, frozen=True, tag="qualified"):
    entrant: int
    place: int | None
    """In the earlier stage. None says that they no longer qualify."""
    group: int | None


class SourceNoted(_Event, frozen=True, tag="source"):
    """How the earlier stage stands. It names players."""

    phase: EventPhase
    reserves: tuple[str, ...]
    level: tuple[tuple[str, str], ...]
    """The last one in and the first one out, wherever they share a place."""
    chosen: tuple[str, ...] = ()

    @property
    def named(self) -> list[str]:
        return [*self.reserves, *(each for pair in self.level for each in pair)]


class Claimed(_Event, frozen=True, tag="claimed"):
    entrant: int
    player: str
    bot: bool


class Released(_Event, frozen=True, tag="released"):
    """A roster name's holder gave it back, so its claim link works again."""

    entrant: int


class Reissued(_Event, frozen=True, tag="reissued"):
    entrant: int


class CheckedIn(_Event, frozen=True, tag="checked_in"):
    entrant: int


class Dropped(_Event, frozen=True, tag="dropped"):
    entrant: int
    why: Out
    barred: bool = False


class Reinstated(_Event, frozen=True, tag="reinstated"):
    entrant: int


class CheckInOpened(_Event, frozen=True, tag="check_in"):
    pass


class Reseeded(_Event, frozen=True, tag="reseeded"):
    order: tuple[int, ...]


class RatingsNoted(_Event, frozen=True, tag="ratings"):
    """For seeding by rating."""

    ratings: dict[int, int | None]
    """By entrant."""


class Rescheduled(_Event, frozen=True, tag="rescheduled"):
    starts_at: int | None


class Began(_Event, frozen=True, tag="began"):
    seeds: tuple[int, ...]
    groups: tuple[tuple[int, ...], ...] = ()


class SeededLate(_Event, frozen=True, tag="late"):
    entrant: int


class RoundsSet(_Event, frozen=True, tag="rounds"):
    rounds: int


class Drawn(_Event, frozen=True, tag="drawn"):
    pairings: tuple[Pairing, ...]


class MatchFilled(_Event, frozen=True, tag="filled"):
    match: str
    players: tuple[int | None, ...]


class GameBooked(_Event, frozen=True, tag="booked"):
    match: str
    race: str
    players: tuple[int, ...]


class RoomOpened(_Event, frozen=True, tag="room"):
    match: str


class GameBegan(_Event, frozen=True, tag="game_began"):
    """Its room has begun the countdown."""

    match: str


class Extended(_Event, frozen=True, tag="extended"):
    match: str
    no_show_at: int


class GameEnded(_Event, frozen=True, tag="game"):
    match: str
    started: bool
    places: dict[int, int]
    """By entrant, without the no-shows."""
    interrupted: bool = False
    times: dict[int, int] = {}
    """By entrant, the milliseconds of those who finished."""


class MatchDecided(_Event, frozen=True, tag="decided"):
    match: str
    placing: tuple[int, ...]
    """Best first. It is empty if nobody won."""
    how: How | None
    """None for a grand-final reset that was not needed."""
    draw: bool = False
    onward: tuple[int, ...] | None = None
    """Who fills the places that it feeds, where a corrected heat leaves that different from `placing`."""


class Voided(_Event, frozen=True, tag="voided"):
    matches: tuple[str, ...]
    live_races: tuple[str, ...]
    kept: dict[str, int] = {}
    """By match, how many of its first games stand."""


class Unpaired(_Event, frozen=True, tag="unpaired"):
    """These voided matches, the latest rounds of a Swiss, leave the draw, to be paired again."""

    matches: tuple[str, ...]


class Overruled(_Event, frozen=True, tag="overruled"):
    """What an amendment means for one game's result, wherever else that counts."""

    race: str
    places: dict[int, int] | None
    """By seat. None voids it."""


class Struck(_Event, frozen=True, tag="struck"):
    """What a moderator has voided of one game, in place of what they had before."""

    race: str
    entrants: tuple[int, ...]
    is_whole: bool


class Unlisted(_Event, frozen=True, tag="unlisted"):
    """By a moderator."""

    unlisted: bool


class Paused(_Event, frozen=True, tag="paused"):
    paused: bool


class Appointed(_Event, frozen=True, tag="appointed"):
    player: str
    organiser: bool


class Audited(_Event, frozen=True, tag="audited"):
    by: str
    act: str
    text: str
    """With `{}` for each entrant and then for the player, whose names are put in when it is shown."""
    entrants: tuple[int, ...] = ()
    player: str | None = None
    affected: tuple[int, ...] = ()
    """The entrants who are told of it."""


class Finished(_Event, frozen=True, tag="finished"):
    places: dict[int, int]


class Reopened(_Event, frozen=True, tag="reopened"):
    """A correction after the end needs more games, whose deals the published seed must not give away."""

    seed: str


class ClockSet(_Event, frozen=True, tag="clock"):
    """The store's clock was set, and from here on the tournament goes by that."""

    stepped: int


class Cancelled(_Event, frozen=True, tag="cancelled"):
    pass


EntrantEvent: TypeAlias = (
    Claimed | Released | Reissued | CheckedIn | Dropped | Reinstated | SeededLate | Qualified
)
MatchEvent: TypeAlias = (
    MatchFilled | GameBooked | RoomOpened | GameBegan | Extended | GameEnded | MatchDecided
)
Event: TypeAlias = (
    Created
    | Edited
    | Entered
    | Described
    | Invited
    | SourceNoted
    | CheckInOpened
    | Reseeded
    | RatingsNoted
    | Rescheduled
    | Began
    | RoundsSet
    | Drawn
    | Voided
    | Unpaired
    | Overruled
    | Struck
    | Unlisted
    | Paused
    | Appointed
    | Audited
    | Finished
    | Reopened
    | Cancelled
    | ClockSet
    | EntrantEvent
    | MatchEvent
)
