"""A time trial as its players and readers see it.

A trial's deals are secret until it closes, so each goes by its index: 1 for the first, and so on.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from .engine import Supermove
from .open_enum import open_enum
from .rooms import Player
from .tournaments import AuditEntry

__all__ = [
    "Daily",
    "DealResult",
    "OwnDeal",
    "OwnTrial",
    "PaceRun",
    "Streak",
    "TrialInfo",
    "TrialListing",
    "TrialPage",
    "TrialPhase",
    "TrialSettings",
    "TrialStanding",
]

TrialPhase: TypeAlias = Literal["upcoming", "open", "closed", "cancelled"]
PaceRole: TypeAlias = Literal["leader", "median", "rival", "bot"]


class TrialSettings(Struct, frozen=True, kw_only=True):
    """A trial's rules. They are fixed when it is created, and everyone can see them."""

    name: Annotated[str, Meta(max_length=1000)] = "Time trial"
    """At most 80 characters."""
    public: bool = True
    """Whether it is listed."""
    open: bool = True
    """Whether anyone with the link can play. If not, only its organisers and those whom they invite can."""
    blind: bool = False
    """Nobody sees standings or pace until the close."""
    deals: int = 3
    """How many: 1 to 48."""
    tries: int = 1
    """For each deal: 1 to 10."""
    opens_at: int | None = None
    """Within a year. Nil opens it at once."""
    window: int = 86_400
    """Seconds from the opening to the close: a minute to 31 days."""
    time_limit: int = 900
    """Seconds for one try, up to a day."""
    countdown: int = 3
    """Seconds before a try's cards are shown, up to 60."""
    supermove: Supermove = "doubling"
    autoplay: bool = True
    undo: bool = True
    description: Annotated[str, Meta(max_length=2000)] = ""
    """Plain text in lines."""
    qualify_from: Annotated[str, Meta(max_length=100)] | None = None
    """An event or a season of yours, such as `trial:K7QX4M`, whose best are invited.
    It is given back without the code, as `trial:`. The event's links name a source that is listed."""
    qualify_top: Annotated[int, Meta(ge=1, le=1000)] = 8
    """How many of them. From groups it is each group's `advance`."""


class DealResult(Struct, frozen=True, kw_only=True):
    """How one player has done on one deal."""

    index: int
    time_ms: int | None
    """What counts: the win's time, and the time limit for each try before it. Nil while it is unsolved."""
    tries: int
    """How many have ended and count."""
    race: str
    """The win, or else the try with the most cards home."""
    cards_home: int
    """In that race."""
    interrupted: bool = False
    """The server was out during their latest try."""
    granted: int = 0
    """How many more tries they were granted, and have played."""
    struck: int = 0
    """How many of `tries` count as failed, since they were won too fast or a moderator voided them."""


class TrialStanding(Struct, frozen=True, kw_only=True):
    """A player who has ended at least one try."""

    player: str
    """Their id."""
    name: str
    bot: bool
    """A program. It is placed behind every person."""
    place: int | None
    """From 1, shared in an exact tie. Nil only in your own, while you are not in the public standings."""
    solved: int
    time_ms: int
    """The sum over the deals that they solved."""
    races: list[str]
    """Every try that has ended, oldest first."""
    results: list[DealResult]
    """For the deals that they have tried, in order."""


class Streak(Struct, frozen=True):
    """Daily deals solved in a row."""

    current: int = 0
    """Up to today's, or up to yesterday's while today's is unsolved."""
    best: int = 0


class OwnDeal(Struct, frozen=True, kw_only=True):
    """What you can do on one deal."""

    index: int
    running: str | None
    """The room of a try that has not ended."""
    tries_left: int
    """How many more you can start: 0 once it is solved."""
    granted: bool
    """Your next try takes the place of your last, if it goes better."""


class OwnTrial(Struct, frozen=True, kw_only=True):
    """A trial as it concerns the player who reads it."""

    organiser: bool
    barred: str | None
    """If you cannot play now, a sentence that says why."""
    needs_invitation: bool
    next: int | None
    """The index of the deal that `attempt` would choose, if there is one left for you."""
    deals: list[OwnDeal]
    standing: TrialStanding | None
    share: str | None
    """A line about your result that gives nothing of the deals away."""
    streak: Streak | None
    """In a daily deal."""
    invited: list[str]
    """For an organiser, the names of those who are invited."""


class TrialListing(Struct, frozen=True, kw_only=True):
    """What a trial is, and when."""

    trial: str
    """Its code."""
    phase: TrialPhase
    """It turns `closed` a moment after `closes_at`, once the standings are final."""
    settings: TrialSettings
    opens_at: int
    closes_at: int
    date: str | None
    """For a daily deal, its day, such as `2027-03-28`."""
    creator: Player | None
    """Nil for a daily deal."""
    players: int
    """How many have ended a try, apart from those who are disqualified."""


class TrialInfo(TrialListing, frozen=True, kw_only=True):
    """A trial, and one page of its standings."""

    now: int
    """The clock that its times go by."""
    organisers: list[Player]
    """Besides its creator."""
    previous: str | None
    """For a daily deal, the code of the one before."""
    seed_hash: str
    """The SHA-256 of the seed from which its deals are drawn."""
    seed: str | None
    """Nil until it is closed."""
    deals: list[int] | None
    """Their numbers, in order. Nil until it is closed."""
    playing: int
    """How many tries are running."""
    total: int
    """The standings on all pages: 0 in a blind trial until it is closed."""
    standings: list[TrialStanding]
    """Best first."""
    disqualified: list[str]
    """Their names."""
    audit: list[AuditEntry]
    """Oldest first."""
    own: OwnTrial | None
    """For a reader who sends their token."""


class TrialPage(Struct, frozen=True, kw_only=True):
    """One page of the listed trials."""

    total: int
    trials: list[TrialListing]


class Daily(Struct, frozen=True, kw_only=True):
    """Today's daily deal."""

    trial: str
    """Its code."""
    date: str
    today: TrialInfo
    """With the first three of its standings."""
    yesterday: TrialInfo | None
    """Likewise for the one before, if there was one."""


class PaceRun(Struct, frozen=True, kw_only=True):
    """When someone else got each card home on the deal that you are playing."""

    role: Annotated[str, open_enum(PaceRole)]
    name: str
    bot: bool
    home_ms: list[int]
    """From their start, the times at which they first had 1, 2, 3... cards home. A win has 52."""
    ended_ms: int
    """When they won, gave up or ran out of time."""
