"""The JSON documents of the HTTP API."""

from typing import Annotated

from msgspec import Struct, field
from msgspec.structs import asdict

from .engine import Action
from .open_enum import open_enum
from .ratings import Placing, Rating, RatingChange, Ruling
from .rooms import (
    Boards,
    EndReason,
    Fixture,
    Listing,
    Parent,
    Phase,
    Player,
    Racer,
    RoomInfo,
    Score,
    Settings,
    Unrated,
)
from .tournaments import TournamentListing

__all__ = [
    "BestTime",
    "BestTimes",
    "DealPage",
    "FinishedRace",
    "Leaderboard",
    "LiveGame",
    "LiveGames",
    "PastRace",
    "PlayerPage",
    "RaceReport",
    "RankedPlayer",
    "RatingPoint",
    "Replay",
    "ResultPage",
    "Rivalries",
    "Rivalry",
    "RoomList",
    "Run",
    "ServerInfo",
    "Stats",
    "TimedAction",
    "TournamentPage",
]


class RaceReport(Struct, frozen=True, kw_only=True):
    """A race as it stands."""

    race: str
    """The room's code."""
    phase: Phase
    deal: int | None
    """Null while a drawn deal is secret."""
    settings: Settings
    host: Player | None
    created_at: int
    starts_at: int | None
    ends_at: int | None
    end_reason: Annotated[str, open_enum(EndReason)] | None
    rematch: str | None
    has_rematch: bool = False
    fixture: Fixture | None = None
    interrupted: bool = False
    unrated: Annotated[str, open_enum(Unrated)] | None = None
    """Why it is not rated, or null if it is."""
    quick: bool = False
    last_left: int | None = None
    parent: Parent | None = None
    sealed: bool = False
    score: list[Score] = []
    standings: list[Racer]
    """Best first. Places are provisional while it runs, and null before the start and once cancelled."""
    ratings: list[RatingChange] = []
    """For a rated race, from a moment after its end."""
    ruling: Ruling | None = None
    """Set if an organiser or a moderator has corrected the result, or voided it."""
    after_voids: list[Placing] = []
    """Every racer's place, if anyone's result is void. Otherwise it is empty."""


def report_of(room: RoomInfo, standings: list[Racer]) -> RaceReport:
    fields = asdict(room)
    return RaceReport(race=fields.pop("code"), standings=standings, **fields)


class TimedAction(Struct, frozen=True, kw_only=True, gc=False):
    """One action in a replay."""

    time_ms: int
    """From the start."""
    action: Action
    steps: list[tuple[int, int, int]]
    """What moved, as source, target and cards, with exact foundations. Empty for a restart."""
    cards_home: int


class Run(Struct, frozen=True):
    """One racer's actions."""

    seat: int
    actions: list[TimedAction]
    out_ms: int | None = None
    """From the start, when they gave up or were disqualified."""


class Replay(Struct, frozen=True):
    """A race with the actions that the reader may see."""

    report: RaceReport
    boards: Boards
    runs: list[Run]


class PastRace(Struct, frozen=True, kw_only=True):
    """A finished race in a player's history."""

    race: str
    deal: int
    ended_at: int
    racers: int
    result: Racer
    """With the place that counts, if an organiser has corrected it."""
    rating: RatingChange | None = None


class RatingPoint(Struct, frozen=True, kw_only=True):
    """A player's rating after one race."""

    race: str
    ended_at: int
    rating: int
    uncertainty: int


class BestTime(Struct, frozen=True, kw_only=True):
    """One player's fastest win of a deal. `race` and `seat` name its ghost."""

    name: str
    deal: int
    time_ms: int
    moves: int
    race: str
    seat: int
    ended_at: int
    first_sight: bool = False
    """The deal was drawn in secret, and it was their first try at it. Any other may have been practised."""
    first_sight_ms: int | None = None
    """Their time when they first saw this deal, if they won then. It may be this one."""


class Rivalry(Struct, frozen=True, kw_only=True):
    """How often a player was placed ahead of one rival, behind them, and level."""

    name: str
    """The rival's."""
    wins: int
    losses: int
    draws: int


class BestTimes(Struct, frozen=True, kw_only=True):
    """One page of a player's fastest wins, one for each deal, fastest first."""

    total: int
    best: list[BestTime]


class Rivalries(Struct, frozen=True, kw_only=True):
    """One page of a player's rivals, the most often met first."""

    total: int
    rivals: list[Rivalry]


class Stats(Struct, frozen=True, kw_only=True):
    """A player's figures over all their games, practice included. Times are of wins that could be records."""

    games: int = 0
    wins: int = 0
    """Games in which they brought every card home, or were placed alone in front of other players."""
    streak: int = 0
    """Wins in a row, up to their latest game."""
    best_streak: int = 0
    best_ms: int | None = None
    median_ms: int | None = None
    """Of `recent_ms`."""
    trend_ms: int | None = None
    """The median of their last ten times, less that of the ten before. Below 0 is faster. It needs six."""
    recent_ms: list[int] = []
    """The times in their last 100 games, oldest first."""


class PlayerPage(Struct, frozen=True, kw_only=True):
    """A player, and one page of their races, newest first."""

    id: str
    name: str
    bot: bool
    rating: Rating | None
    """Null before their first rated race."""
    chart: list[RatingPoint]
    """Their last 100 rated races, oldest first."""
    best_times: BestTimes
    """The first ten."""
    rivalries: Rivalries
    """The first ten."""
    total: int
    """Their races on all pages."""
    races: list[PastRace]
    stats: Stats = field(default_factory=Stats)


class DealPage(Struct, frozen=True, kw_only=True):
    """A deal, and one page of its best times, fastest first."""

    deal: int
    winnable: bool | None
    """Null beyond the first million."""
    total: int
    """Its best times on all pages."""
    best: list[BestTime]


class RankedPlayer(Rating, frozen=True, kw_only=True):
    """A line of the leaderboard."""

    rank: int
    """From 1."""
    name: str


class Leaderboard(Struct, frozen=True, kw_only=True):
    """One page of the rated players, by `rating` less `held_back`, highest first."""

    total: int
    players: list[RankedPlayer]


class TournamentPage(Struct, frozen=True, kw_only=True):
    """One page of the public tournaments, newest first."""

    total: int
    tournaments: list[TournamentListing]


class LiveGame(Struct, frozen=True, kw_only=True):
    """A tournament's game that is counting down or running."""

    race: str
    match: str
    title: str
    phase: Phase
    gap: int
    """Cards home between the last racer who would go on and the first who would not."""
    standings: list[Racer]


class LiveGames(Struct, frozen=True, kw_only=True):
    """A tournament's games that are on, the closest first."""

    games: list[LiveGame]


class RoomList(Struct, frozen=True, kw_only=True):
    """The public rooms."""

    rooms: list[Listing]


class ServerInfo(Struct, frozen=True, kw_only=True):
    """What a server says of itself."""

    version: str
    protocol: str
    url: str
    """The base for links to share."""
    limits: dict[str, int]
    name: str
    """The community's."""


class FinishedRace(Struct, frozen=True, kw_only=True):
    """A race in a listed room or event, as it counts now."""

    race: str
    deal: int
    ended_at: int
    unrated: Annotated[str, open_enum(Unrated)] | None
    tournament: str | None
    trial: str | None
    ruling: Ruling | None
    standings: list[Racer]
    """Best first, and without anyone whose run is void."""


class ResultPage(Struct, frozen=True, kw_only=True):
    """The results that follow a cursor. A race comes again whenever it is corrected, voided or restored."""

    results: list[FinishedRace]
    cursor: str
    """Give it as `after`, to go on from here."""
    more: bool
    """If not, you are up to date."""
