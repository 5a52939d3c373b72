"""The JSON documents of the HTTP API."""

from msgspec import Struct
from msgspec.structs import asdict

from .engine import Action
from .rooms import Boards, EndReason, Fixture, Phase, Player, Racer, Room, Settings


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
    end_reason: EndReason | None
    rematch: str | None
    has_rematch: bool = False
    fixture: Fixture | None = None
    interrupted: bool = False
    standings: list[Racer]
    """Best first. Places are provisional while it runs, and null before the start and once cancelled."""

    @classmethod
    def of(cls, room: Room, standings: list[Racer]) -> "RaceReport":
        fields = asdict(room)
        return cls(race=fields.pop("code"), standings=standings, **fields)


class TimedAction(Struct, frozen=True, kw_only=True):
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


class Replay(Struct, frozen=True):
    """A race with the actions that the reader may see."""

    race: RaceReport
    boards: Boards
    runs: list[Run]


class PastRace(Struct, frozen=True, kw_only=True):
    """A finished race in a player's history."""

    race: str
    deal: int
    ended_at: int
    racers: int
    result: Racer


class PlayerPage(Struct, frozen=True, kw_only=True):
    """A player, and one page of their races, newest first."""

    id: str
    name: str
    bot: bool
    total: int
    """Their races on all pages."""
    races: list[PastRace]


class BestTime(Struct, frozen=True, kw_only=True):
    """One player's fastest win of a deal."""

    name: str
    time_ms: int
    moves: int
    race: str
    ended_at: int


class DealPage(Struct, frozen=True, kw_only=True):
    """A deal, and one page of its best times, fastest first."""

    deal: int
    winnable: bool | None
    """Null beyond the first million."""
    total: int
    """Its best times on all pages."""
    best: list[BestTime]
