"""A tournament at one moment. It is immutable."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from freecell_protocol.tournaments import How, TournamentPhase, TournamentSettings

from .events import Audited, Out, Pairing, Source, SourceNoted, Struck
from .shared_map import SharedMap

MOST_ORGANISERS = 16


class Entrant(Struct, frozen=True):
    id: int
    name_digest: bytes
    player: str | None
    bot: bool
    label: str | None
    """Their name on the roster, if they came from it."""
    status: Literal["in"] | Out = "in"
    barred: bool = False
    """An organiser put this entry out, which bars its player until it is reinstated."""
    checked_in: bool = False
    issue: int = 1
    """Which of their claim keys is the current one."""
    key_used: bool = False
    rating: int | None = None
    listed_at: int = 0
    """Where they stood in the list when they were removed from it."""
    qualified: tuple[int, int | None] | None = None
    """Their place and their group in the earlier stage."""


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
    begun_at: int | None = None
    times: dict[int, int] = {}
    """By entrant, the milliseconds of those who finished."""


class Match(Struct, frozen=True):
    pairing: Pairing
    attempt: int = 1
    players: tuple[int | None, ...] | None = None
    """Set once all are known, and free to play. None among them is a bye."""
    games: tuple[Game, ...] = ()
    placing: tuple[int, ...] | None = None
    how: How | None = None
    draw: bool = False
    onward: tuple[int, ...] = ()
    """Who fills the places that it feeds."""
    without: frozenset[int] = frozenset()
    """Its players who had withdrawn or been disqualified when it was decided."""
    games_over: int = 0
    """How many of its games had ended by then."""
    kept: tuple[Game, ...] = ()
    """The games that it goes on from once it is filled again, after a walkover was undone."""
    decided_at: int | None = None

    @property
    def id(self) -> str:
        return self.pairing.id

    @property
    def seated(self) -> list[int]:
        return [player for player in self.players or () if player is not None]

    @property
    def winner(self) -> int | None:
        return self.placing[0] if self.placing and not self.draw else None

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
    edition: int
    organisers: tuple[str, ...]
    created_at: int
    starts_at: int | None
    at: int
    stepped: int = 0
    earlier_seeds: tuple[str, ...] = ()
    seq: int = 1
    phase: TournamentPhase = "registration"
    paused: bool = False
    pause_seq: int = 0
    """The `seq` of the last pause or resume."""
    start_missed: bool = False
    """The set start came with too few to play."""
    entrants: dict[int, Entrant] = {}
    barred: frozenset[str] = frozenset()
    releases: dict[str | None, int] = {}
    """By player, how often they have given a roster name back."""
    seeds: tuple[int, ...] = ()
    """Best first. Before the start it is the list, in its present order."""
    reseeded: bool = False
    rounds: int | None = None
    rounds_planned: int | None = None
    """More than `rounds` if a Swiss ended early."""
    matches: SharedMap[Match] = field(default_factory=SharedMap)
    """Each after all that feed it."""
    next_attempts: dict[str, int] = {}
    """For the ids of matches that were unpaired, so that no race's id is used twice."""
    audit: tuple[Audited, ...] = ()
    notices: dict[int, Audited] = {}
    """By entrant, an organiser's act that changed their tournament, until their next game is over."""
    places: dict[int, int] = {}
    ended_at: int | None = None
    finishes: int = 0
    """More than one if it was corrected after its end."""
    unlisted: bool = False
    """By a moderator, so no organiser can list it."""
    struck: dict[str, Struck] = {}
    """By race."""
    series: tuple[str, str] | None = None
    next_stage: str | None = None
    group_stage: str | None = None
    groups: tuple[tuple[int, ...], ...] = ()
    invited: tuple[str, ...] = ()
    source: SourceNoted | None = None
    source_changes: int = 0

    @property
    def awaits_qualifiers(self) -> bool:
        """A season seeds it as its table stands. An event must have ended."""
        if (source := self.settings.qualify_from) is None or not self.is_signing_up:
            return False
        is_open = self.source is None or self.source.phase in ("upcoming", "running")
        return is_open and (self.source is None or not source.startswith("season:"))

    def group_of(self, entrant: int) -> int | None:
        return next((number for number, group in enumerate(self.groups) if entrant in group), None)

    def by_group(self) -> "list[Tournament]":
        """Each group as a tournament of its own, as far as its standings go."""
        return [replace(self, seeds=group, groups=()) for group in self.groups] or [self]

    @property
    def cheats(self) -> set[int]:
        """The entrants whose results a moderator has voided. They are placed as if disqualified."""
        return {entrant for each in self.struck.values() for entrant in each.entrants}

    @property
    def is_over(self) -> bool:
        return self.phase in ("finished", "cancelled")

    @property
    def is_signing_up(self) -> bool:
        return self.phase in ("registration", "check_in")

    @property
    def has_begun(self) -> bool:
        return bool(self.matches) or self.rounds is not None

    @property
    def is_league(self) -> bool:
        return self.settings.format in ("round-robin", "swiss")

    @property
    def rounds_drawn(self) -> int:
        return self.matches.last.pairing.round if self.matches else 0

    @property
    def champion(self) -> int | None:
        first = [entrant for entrant, place in self.places.items() if place == 1]
        return first[0] if len(first) == 1 and self.next_stage is None else None

    def is_in(self, entrant: int) -> bool:
        return self.entrants[entrant].status == "in"

    def on_the_list(self) -> Iterator[Entrant]:
        """The entrants who were not taken off the list before the start."""
        return (each for each in self.entrants.values() if each.status != "removed")

    def live_games(self) -> Iterator[tuple[Match, Game]]:
        return ((match, game) for match in self.undecided() if (game := match.live_game) is not None)

    def undecided(self) -> list[Match]:
        return [match for match in self.matches.values() if match.placing is None]

    def race_id(self, match: Match) -> str:
        """For the match's next game."""
        return f"{self.code}-{match.id}-G{len(match.games) + 1}-A{match.attempt}"

    def match_at(self, race: str) -> Match | None:
        """The match whose latest game that is."""
        match = self.matches.get("-".join(race.split("-")[1:3]))
        return match if match is not None and match.games and match.games[-1].race == race else None

    def known_players(self, match: Match) -> list[int]:
        """Those who are due in a match, as far as they are known."""
        return [each for each in map(self.occupant, match.pairing.sources) if each is not None]

    def is_known(self, source: Source) -> bool:
        return source.match is None or self.matches[source.match].placing is not None

    def occupant(self, source: Source) -> int | None:
        """Who fills a place: None for a bye, and while it is not known."""
        if source.match is None:
            return source.entrant
        onward = self.matches[source.match].onward
        return onward[source.place] if source.place < len(onward) else None
