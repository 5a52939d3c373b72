"""What tournaments and trials have in common as events, and the schedules and seasons that hold them.

A **reference** names one of these as `KIND:CODE`, such as `trial:K7QX4M` or `season:BD38HH`.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from .open_enum import open_enum
from .rooms import Player

__all__ = [
    "Announcement",
    "AnnouncementData",
    "EventLinks",
    "EventPage",
    "EventSummary",
    "FinalPlace",
    "PastEvent",
    "PlayerEvents",
    "Repeat",
    "ScheduleDate",
    "ScheduleInfo",
    "SeasonInfo",
    "SeasonResult",
    "SeasonRow",
    "SeasonSettings",
    "Webhook",
    "WebhookPage",
]

EventKind: TypeAlias = Literal["tournament", "trial", "schedule", "season"]
EventPhase: TypeAlias = Literal["upcoming", "running", "finished", "cancelled"]
Every: TypeAlias = Literal["day", "week", "fortnight", "month"]
DateState: TypeAlias = Literal["planned", "moved", "skipped", "opened", "missed"]
AnnouncementType: TypeAlias = Literal[
    "tournament.created",
    "tournament.check_in",
    "tournament.started",
    "tournament.finished",
    "tournament.corrected",
    "tournament.cancelled",
    "trial.created",
    "trial.started",
    "trial.closed",
    "trial.cancelled",
    "test",
]


class EventSummary(Struct, frozen=True, kw_only=True):
    """An event, a schedule or a season, in brief."""

    kind: Annotated[str, open_enum(EventKind)]
    code: str
    name: str
    description: str
    phase: EventPhase
    public: bool
    starts_at: int | None = None
    """Nil while it is left to an organiser."""
    ends_at: int | None = None
    """When a trial closes, or when anything else ended."""
    schedule: str | None = None
    """The code of the schedule that it belongs to."""
    date: str | None = None
    """Which of that schedule's dates it is."""
    revision: int = 0
    """It grows when any of this changes."""

    @property
    def reference(self) -> str:
        return f"{self.kind}:{self.code}"


class EventPage(Struct, frozen=True, kw_only=True):
    """One page of a list."""

    total: int
    events: list[EventSummary]


class EventLinks(Struct, frozen=True, kw_only=True):
    """An event, and what it belongs with. What is unlisted is named only to the event's organisers."""

    event: EventSummary
    source: EventSummary | None
    """What it takes its entrants from."""
    links: list[EventSummary]
    """Its schedule, the seasons that count it, and the events that take entrants from it."""


class PastEvent(Struct, frozen=True, kw_only=True):
    """A listed event or season in which a player was placed."""

    kind: Annotated[str, open_enum(EventKind)]
    code: str
    name: str
    ended_at: int
    place: int


class PlayerEvents(Struct, frozen=True, kw_only=True):
    """One page of a player's events, the latest first."""

    total: int
    events: list[PastEvent]
    total_titles: int
    titles: list[PastEvent]
    """The latest twenty in which they alone were first, of two or more."""


class Repeat(Struct, frozen=True, kw_only=True):
    """When a schedule's events start."""

    first: Annotated[str, Meta(max_length=40)]
    """The first start on the clocks of `zone`, such as `2027-01-08T19:30`."""
    zone: Annotated[str, Meta(max_length=60)] = "UTC"
    """Such as `Europe/Berlin`."""
    every: Annotated[str, open_enum(Every)] = "week"
    """`month` keeps the weekday, as in the second Friday. A fifth Friday means the last."""
    lead: Annotated[int, Meta(ge=1, le=14 * 86_400)] = 3 * 86_400
    """How many seconds before its start an event is opened, so that people can enter."""


class ScheduleDate(Struct, frozen=True, kw_only=True):
    """One of a schedule's dates."""

    date: str
    """Such as `2027-01-08`. A date that is moved keeps this as its name."""
    state: Annotated[str, open_enum(DateState)]
    """`missed` is one whose start passed while the server was down."""
    starts_at: int
    event: EventSummary | None
    """Once it is opened."""


class ScheduleInfo(EventSummary, frozen=True, kw_only=True):
    """A schedule. Its phase is `running`, or `finished` while it is stopped."""

    of: Annotated[str, open_enum(EventKind)]
    """What it opens."""
    organisers: list[Player]
    repeat: Repeat
    text: str
    """`repeat` in words."""
    stopped: str | None
    """A sentence that says why."""
    dates: list[ScheduleDate]
    """The last few, and the next eight."""
    seasons: list[EventSummary]
    """Those that its events join."""


class SeasonSettings(Struct, frozen=True, kw_only=True):
    """A season's rules, which can be changed at any time."""

    name: Annotated[str, Meta(max_length=80)] = "Season"
    description: Annotated[str, Meta(max_length=2000)] = ""
    public: bool = True
    """Whether it is listed."""
    points: Annotated[tuple[Annotated[int, Meta(ge=0, le=1_000_000)], ...], Meta(max_length=256)] = (
        *(25, 18, 15, 12, 10, 8, 6, 4, 2, 1),
    )
    """For first place, second place and so on. Those who share a place each get its points."""
    other_points: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    """For any lower place."""
    best: Annotated[int, Meta(ge=1, le=100)] | None = None
    """How many of each player's results count. Nil is all."""


class SeasonResult(Struct, frozen=True, kw_only=True):
    """One player's place in one of a season's events."""

    event: int
    """Its index in the season's `events`, from 0."""
    place: int
    points: int
    counts: bool
    """It is among their best."""


class SeasonRow(Struct, frozen=True, kw_only=True):
    """A line of a season's table."""

    place: int
    """By points, then by more first places, more second places, and so on. It can be shared."""
    player: Player
    points: int
    results: list[SeasonResult]


class SeasonInfo(EventSummary, frozen=True, kw_only=True):
    """A season and its table. Its phase is `running`, or `finished` once an organiser has ended it."""

    settings: SeasonSettings
    organisers: list[Player]
    events: list[EventSummary]
    """In the order in which they joined. Only those that are finished count."""
    links: list[EventSummary]
    """The schedules whose events join it, and the events that it seeds."""
    total: int
    """The rows of its table on all pages."""
    table: list[SeasonRow]


class FinalPlace(Struct, frozen=True, kw_only=True):
    """Where someone ended in an event."""

    place: int
    player: Player


class AnnouncementData(EventSummary, frozen=True, kw_only=True):
    """The event that an announcement is about, as it stands when that is sent."""

    url: str
    tournament: str | None = None
    trial: str | None = None
    """One of these two repeats `code`, under the name that it has in the rest of the API."""
    champion: str | None = None
    standings: list[FinalPlace] = []
    """The first 64 whose places count, once it is finished. A disqualified player's does not."""
    knockout: str | None = None
    """Only a group stage has it: the code of its knockout, whose end gives the champion and the standings."""
    seasons: list[str] = []
    """The codes of the listed seasons that count it."""


class Announcement(Struct, frozen=True, kw_only=True):
    """The body of a webhook's request."""

    type: Annotated[str, open_enum(AnnouncementType)]
    timestamp: str
    """When it happened, in ISO 8601."""
    data: AnnouncementData
    """In a `test` it is a made-up tournament, with no code."""


class Webhook(Struct, frozen=True, kw_only=True):
    """An address that announcements are sent to."""

    id: str
    host: str
    """The rest of its address is never shown, since it may be a secret."""
    discord: bool
    secret: str | None
    """What its requests are signed with, unless it is Discord's."""
    from_option: bool
    """The operator set it with --webhook-url, and only they can remove it."""
    waiting: int
    """How many announcements it has yet to take."""
    dropped: int
    """How many it never got, because too many waited or it refused them as bad."""
    delivered_at: int | None
    failures: list[tuple[int, str]]
    """The time and the cause of its last ten, the latest first."""
    retry_at: int | None
    """Set while it is failing."""


class WebhookPage(Struct, frozen=True, kw_only=True):
    """All the webhooks."""

    webhooks: list[Webhook]


def kind_only(reference: str | None) -> str | None:
    """As in `trial:`, without the code, which would let anyone into an unlisted event."""
    return reference and reference.partition(":")[0] + ":"
