"""A tournament as its viewers see it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from .engine import Supermove
from .open_enum import open_enum
from .rooms import Player

__all__ = [
    "AuditEntry",
    "Claim",
    "DroppedEntrant",
    "EntrantStatus",
    "Format",
    "Match",
    "Slot",
    "Standing",
    "TournamentInfo",
    "TournamentListing",
    "TournamentPhase",
    "TournamentSettings",
]

Format: TypeAlias = Literal["single", "double", "round-robin", "swiss", "heats"]
TournamentPhase: TypeAlias = Literal["registration", "check_in", "running", "finished", "cancelled"]
Stage: TypeAlias = Literal["winners", "losers", "third", "final", "reset", "league", "heat"]
EntrantStatus: TypeAlias = Literal["in", "eliminated", "absent", "withdrawn", "disqualified"]
How: TypeAlias = Literal["played", "bye", "walkover", "no_show", "seed", "organiser"]
Plain: TypeAlias = str | int | bool | None
"""The value of a setting."""

LARGEST_ROUND_ROBIN = 32
LARGEST_GROUP = 16
MOST_QUALIFIERS = 64
"""Players who go on from all the groups together."""


class TournamentSettings(Struct, frozen=True, kw_only=True):
    """A tournament's rules. They are fixed at its start, and everyone can see them."""

    name: Annotated[str, Meta(max_length=80)] = "Tournament"
    format: Annotated[str, open_enum(Format)] = "single"
    public: bool = True
    """Whether it is listed."""
    open: bool = True
    """Whether anyone with the link can enter. If not, only the roster, the invited and qualifiers play."""
    size: Annotated[int, Meta(ge=2, le=4096)] | None = None
    """Entrants at most. Nil is as many as the server and the format allow."""
    seeding: Literal["list", "random", "rating"] = "list"
    """`list` is the order of the roster and of entry. By `rating`, the unrated come last, as listed."""
    best_of: Annotated[int, Meta(ge=1, le=9)] = 1
    """Games in a head-to-head match: an odd number. A game ends at the first finish."""
    third_place: bool = False
    """In single elimination, the losers of the semi-finals meet."""
    rounds: Annotated[int, Meta(ge=1, le=20)] | None = None
    """In a Swiss. Nil is enough rounds to leave one player unbeaten."""
    heat_size: Annotated[int, Meta(ge=2, le=1024)] = 4
    """Racers in a heat, at most."""
    advance: Annotated[int, Meta(ge=1, le=512)] = 2
    """How many of each group go on, or of each heat, where it is at most half of `heat_size`."""
    starts_at: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    """Nil leaves the start to an organiser."""
    check_in: Annotated[int, Meta(ge=0, le=86_400)] = 900
    """Seconds before `starts_at` at which check-in opens. With 0 it does not open by itself."""
    no_show: Annotated[int, Meta(ge=1, le=86_400)] = 180
    """Seconds that a player has to get ready for a game, and then again to connect once it starts."""
    supermove: Supermove = "doubling"
    autoplay: bool = True
    undo: bool = True
    hints: bool = False
    time_limit: Annotated[int, Meta(ge=1, le=86_400)] = 900
    """Seconds for each game."""
    grace: Annotated[int, Meta(ge=0, le=86_400)] = 180
    """Seconds that the rest of a heat get after its first finish."""
    countdown: Annotated[int, Meta(ge=0, le=60)] = 5
    spectator_delay: Annotated[int, Meta(ge=0, le=86_400)] | None = 60
    """As for a room."""
    caster: bool = False
    """The creator gets one caster key for all of the tournament's rooms."""
    description: Annotated[str, Meta(max_length=2000)] = ""
    """Plain text in lines."""
    qualify_from: Annotated[str, Meta(max_length=100)] | None = None
    """An event or a season of yours, such as `trial:K7QX4M`, whose best are entered, as its seeds.
    It is given back without the code, as `trial:`. The event's links name a source that is listed."""
    qualify_top: Annotated[int, Meta(ge=1, le=1024)] = 8
    """How many of them. From groups it is each group's `advance`."""
    groups: Annotated[int, Meta(ge=1, le=26)] | None = None
    """A round robin is played in so many groups. With a knockout's format, those come first and feed it."""
    starts_after: Annotated[int, Meta(ge=0, le=86_400)] | None = None
    """With no `starts_at`, it starts this many seconds after its earlier stage. After groups, nil is 60."""


class Standing(Struct, frozen=True, kw_only=True):
    """An entrant, how they are doing, and where they should be."""

    entrant: int
    """Unique in the tournament."""
    name: str
    """The roster's name for them, or else their player's."""
    player: str | None
    """Their player's id. Nil for a roster name that nobody has claimed."""
    bot: bool = False
    roster: bool = False
    checked_in: bool = False
    seed: int | None = None
    """From 1. Before the start it is provisional, and nil if the seeding is random."""
    rating: int | None = None
    """The rating that they are seeded by, if the seeding is by rating."""
    status: EntrantStatus = "in"
    """`absent` did not check in."""
    place: int | None = None
    """Set only when the tournament is finished. Places can be shared."""
    wins: int = 0
    """Matches, with walkovers and without byes. In heats, a win is going on to the next round."""
    draws: int = 0
    losses: int = 0
    points: float | None = None
    """In a round robin or a Swiss: 1 for a win or a Swiss bye, and a half for a draw."""
    buchholz: float | None = None
    """In a Swiss: the points of their opponents, with unplayed rounds counted as FIDE does."""
    sonneborn_berger: float | None = None
    """The points of those whom they beat, and half the points of those with whom they drew."""
    game_difference: int | None = None
    """Games won less games lost, in a round robin where that breaks ties."""
    annulled: bool = False
    """They left a round robin having played under half of it, so their matches count for nobody."""
    match: str | None = None
    """The match that they are in, or are due in next."""
    race: str | None = None
    """The room that they should be in now."""
    waiting_for: tuple[str, ...] = ()
    """The matches that must end before their next one can begin."""
    awaits_round: bool = False
    """They wait for a Swiss round to be paired, and so for every match that is not done."""
    notice: str | None = None
    """A sentence for them on an organiser's act that changed their tournament, until their next game ends."""
    reason: str | None = None
    """A sentence for them on their latest match, if a bye, a walkover or a no-show decided it."""
    tied: bool = False
    """While a league runs: no tie-break separates them from the entrant listed before them."""
    group: str | None = None
    """Such as `B`. The standings then go group by group, and `place` is their place in it."""
    qualified: str | None = None
    """How they came from an earlier stage, such as `Place 2 in group B`."""


class Slot(Struct, frozen=True, kw_only=True):
    """One place in a match."""

    entrant: int | None = None
    """Nil while it is not known, and for a bye."""
    bye: bool = False
    """Nobody will fill it."""
    source: str | None = None
    """The match that it is filled from."""
    source_place: int | None = None
    """1 for that match's winner, 2 for its loser or runner-up, and so on."""
    score: int = 0
    """Games won, in a head-to-head match."""
    place: int | None = None
    """In the match, once it is done. Nil where nobody won, and for a no-show in a heat."""
    best_time_ms: int | None = None
    """Their fastest finish in the match's games, if they finished one."""


class Match(Struct, frozen=True, kw_only=True):
    """A head-to-head match, or a heat."""

    id: str
    """Such as `W2-1`: the stage's letter, the round, and the number in the round."""
    number: int
    """Its order among all the matches."""
    title: str
    """Its round in words, such as `Semi-final`."""
    stage: Annotated[str, open_enum(Stage)]
    """A `reset` is the second grand final. It disappears if it is not needed."""
    round: int
    """From 1 in each stage."""
    status: Literal["waiting", "playing", "done"]
    """`playing` lasts from the booking of its first room to its result. `begun` says whether a game is on."""
    slots: tuple[Slot, ...]
    players: tuple[str, ...]
    """The names of those known to be in it."""
    advance: int = 1
    """How many of them win it."""
    winner: str | None = None
    """A name. Nil until it is done, for a draw, and if nobody turned up."""
    draw: bool = False
    how: Annotated[str, open_enum(How)] | None = None
    """A `walkover` is against someone who withdrew or was disqualified. `seed` settled a second tie."""
    interrupted: bool = False
    """An outage overlapped one of its finished games, so an organiser may want it replayed."""
    races: tuple[str, ...] = ()
    """The ids of its games, in order. A game that never started is left out once it is over."""
    race: str | None = None
    """The room that is open or running now."""
    begun: bool = False
    """Whether the game in that room is counting down or running. Until then its players are getting ready."""
    no_show_at: int | None = None
    """The deadline for getting ready in that room. Nil during a pause."""
    started_at: int | None = None
    """When the countdown of its first game began."""
    ended_at: int | None = None
    """When it was decided."""


class AuditEntry(Struct, frozen=True, kw_only=True):
    """Something that an organiser did."""

    at: int
    by: str
    """Their name."""
    act: str
    """The type of the request."""
    text: str
    """What it did, in words that follow their name."""


class TournamentInfo(Struct, frozen=True, kw_only=True):
    """All that is public about a tournament."""

    tournament: str
    """Its code."""
    name: str
    phase: TournamentPhase
    paused: bool
    settings: TournamentSettings
    organisers: tuple[Player, ...]
    """The creator first."""
    created_at: int
    starts_at: int | None
    """When it is due to start, or when it started."""
    ended_at: int | None
    accepts_entries: bool
    """Whether there is room and time to enter, which in a Swiss lasts until halfway."""
    rounds: int | None
    """How many rounds a Swiss will have, once it has started."""
    seed_hash: str
    """The SHA-256 of `seed`, in hexadecimal."""
    seed: str | None
    """The secret from which every deal derives, once the tournament is over."""
    earlier_seeds: tuple[str, ...] = ()
    """The seeds in force before each time that a correction reopened the tournament after its end."""
    champion: str | None
    notices: tuple[str, ...] = ()
    """Sentences for everyone, such as that the set start has passed with too few players."""
    barred: tuple[str, ...] = ()
    """The ids of the players whom an organiser has removed or disqualified, and who cannot enter again."""
    invited: tuple[Player, ...] = ()
    """Those who are invited and have not entered."""
    next_stage: str | None = None
    """For a group stage, the code of its knockout."""
    group_stage: str | None = None
    """For that knockout, the code of the group stage."""
    awaits_qualifiers: bool = False
    """It cannot start until its earlier stage has ended."""
    standings: list[Standing]
    """Best first, or in seed order before the start."""
    matches: list[Match]
    audit: list[AuditEntry]


class TournamentListing(Struct, frozen=True, kw_only=True):
    """A public tournament in the list."""

    tournament: str
    name: str
    format: Annotated[str, open_enum(Format)]
    phase: TournamentPhase
    entrants: int
    open: bool
    created_at: int
    starts_at: int | None
    paused: bool = False
    organiser: Player | None = None
    """Its creator. Nil if the listing was last written by a server that did not note them."""
    groups: int | None = None
    """How many, if it is a group stage."""
    after_groups: bool = False
    """It is the knockout that a group stage feeds."""


class DroppedEntrant(Struct, frozen=True):
    """Someone who is out of a tournament other than by play."""

    entrant: int
    name: str
    why: Literal["removed", "absent", "withdrawn", "disqualified"]
    """`removed` left the list, or was taken off it, before the start."""


class Claim(Struct, frozen=True):
    """What lets someone take a roster name as theirs. As a link it is `/t/CODE#claim=KEY`."""

    entrant: int
    name: str
    key: str
    """The entrant's number, a hyphen, and a secret."""
    qr: list[str] | None = None
    """If it was asked for, the rows of the link's QR code, in which 1 is dark and 0 is light."""
