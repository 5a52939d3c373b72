"""A tournament at one moment. It is immutable."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from freecell_protocol.tournaments import How, TournamentPhase, TournamentSettings

from .events import Audited, Out, Pairing, Source


class Entrant(Struct, frozen=True, kw_only=True):
    id: int
    name_digest: bytes
    player: str | None
    bot: bool
    label: str | None
    """Their name on the roster, if they came from it."""
    status: Literal["in"] | Out = "in"
    checked_in: bool = False
    issue: int = 1
    """Which of their claim keys is the current one."""
    key_used: bool = False
    rating: int | None = None


class Game(Struct, frozen=True):
    race: str
    players: tuple[int, ...]
    """By seat."""
    opened: bool = False
    no_show_at: int | None = None
    left_at_pause: int = 0
    """The milliseconds that its deadline still had to run at the last pause."""
    begun: bool = False
    """Its countdown has begun."""
    started: bool = False
    places: dict[int, int] | None = None
    """Set when it is over: by entrant, without the no-shows."""
    interrupted: bool = False


class Match(Struct, frozen=True):
    pairing: Pairing
    attempt: int = 1
    players: tuple[int | None, ...] | None = None
    """Set once all are known, and free to play. None among them is a bye."""
    games: tuple[Game, ...] = ()
    placing: tuple[int, ...] | None = None
    how: How | None = None
    draw: bool = False

    @property
    def id(self) -> str:
        return self.pairing.id

    @property
    def seated(self) -> list[int]:
        return [player for player in self.players or () if player is not None]

    @property
    def live_game(self) -> Game | None:
        if self.placing is None and self.games and self.games[-1].places is None:
            return self.games[-1]
        return None


class Tournament(Struct, frozen=True, kw_only=True):
    code: str
    settings: TournamentSettings
    capacity: int
    seed: str
    claim_secret: str
    caster_hash: bytes | None
    action_limit: int
    organisers: tuple[str, ...]
    created_at: int
    starts_at: int | None
    at: int
    stepped: int = 0
    earlier_seeds: tuple[str, ...] = ()
    seq: int = 1
    phase: TournamentPhase = "registration"
    paused: bool = False
    entrants: dict[int, Entrant] = {}
    barred: frozenset[str] = frozenset()
    seeds: tuple[int, ...] = ()
    """Best first. Before the start it is the list, in its present order."""
    reseeded: bool = False
    rounds: int | None = None
    matches: dict[str, Match] = {}
    """Each after all that feed it."""
    audit: tuple[Audited, ...] = ()
    places: dict[int, int] = {}
    ended_at: int | None = None

    @property
    def is_over(self) -> bool:
        return self.phase in ("finished", "cancelled")

    @property
    def is_signing_up(self) -> bool:
        return self.phase in ("registration", "check_in")

    @property
    def is_league(self) -> bool:
        return self.settings.format in ("round-robin", "swiss")

    @property
    def rounds_drawn(self) -> int:
        return next(reversed(self.matches.values())).pairing.round if self.matches else 0

    def is_in(self, entrant: int) -> bool:
        return self.entrants[entrant].status == "in"

    def live_games(self) -> Iterator[tuple[Match, Game]]:
        return ((match, game) for match in self.matches.values() if (game := match.live_game) is not None)

    def is_known(self, source: Source) -> bool:
        return source.match is None or self.matches[source.match].placing is not None

    def occupant(self, source: Source) -> int | None:
        """Who fills a place: None for a bye, and while it is not known."""
        if source.match is None:
            return source.entrant
        placing = self.matches[source.match].placing or ()
        return placing[source.place] if source.place < len(placing) else None
