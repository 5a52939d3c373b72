"""A race at one moment. It is immutable, so a commit that fails has nothing to undo."""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct

from freecell_protocol.engine import Game
from freecell_protocol.rooms import OVER, EndReason, Phase, Settings, Status, Strength, Unrated

from .events import UNCLAIMED, Acted, Fixture, Policy, Recording, Script, Tally

_Timeline: TypeAlias = "tuple[int, Acted, _Timeline] | None"


class RacerState(Struct, frozen=True, kw_only=True, gc=False):
    """Whoever sits in a seat."""

    seat: int
    player: str
    game: Game
    bot: bool = False
    ready: bool = False
    arrived: bool = False
    """They have been connected since the start. It is kept only where there is a limit to that."""
    status: Status = "waiting"
    client: str = ""
    claim: int = 1
    """Raised each time that a connection takes the seat over."""
    cards_home: int = 0
    returned: bool = False
    """Their last action changed `cards_home` to a number that they had reached before."""
    moves: int = 0
    hints: int = 0
    hinted: frozenset[bytes] = frozenset()
    """Digests of the boards that they have had a hint for."""
    timeline: _Timeline = None
    """Their actions with the `seq` of each, newest first, as a linked list that states share."""
    reached_at: tuple[int, ...] = ()
    """When they first had 1, 2, 3... cards home."""
    won_at: int | None = None
    out_at: int | None = None
    """When they forfeited, stopped or were disqualified."""
    place: int | None = None
    strength: Strength | None = None
    """Set for a bot that the server plays."""
    recording: Recording | None = None
    """Set for a ghost."""
    script: Script = ()
    """What the server plays for a bot or a ghost."""
    label: str | None = None
    """The name to show in place of a player's: a bot's, or a roster's."""

    @property
    def is_scripted(self) -> bool:
        return self.strength is not None or self.recording is not None

    @property
    def is_player(self) -> bool:
        """Whether `player` is the id of a player, and no stand-in."""
        return not self.is_scripted and not self.player.startswith(UNCLAIMED)

    @property
    def is_out(self) -> bool:
        return self.status in ("forfeited", "disqualified")

    def newest_first(self) -> Iterator[tuple[int, Acted]]:
        link = self.timeline
        while link is not None:
            seq, acted, link = link
            yield seq, acted

    def history(self) -> list[Acted]:
        """Their actions, oldest first."""
        return [acted for _, acted in self.newest_first()][::-1]


class Race(Struct, frozen=True, kw_only=True, gc=False):
    code: str
    settings: Settings
    policy: Policy
    deal: int
    opening: Game
    caster_hash: bytes | None
    action_limit: int
    idle_ms: int
    host: str | None
    edition: int
    stepped: int
    created_at: int
    at: int
    """The time of the last event."""
    seq: int = 1
    """How many events there have been."""
    phase: Phase = "open"
    racers: dict[int, RacerState] = {}
    """By seat, in the order of joining."""
    next_seat: int = 0
    barred: frozenset[str] = frozenset()
    starts_at: int | None = None
    quorum: int = 0
    """During the countdown, how many racers it needs to go on."""
    started: bool = False
    ended_at: int | None = None
    end_reason: EndReason | None = None
    unrated: Unrated | None = None
    """Set only by the finish. `standings.unrated` answers in every phase."""
    rematch: str | None = None
    score: tuple[Tally, ...] = ()
    fixture: Fixture | None = None
    """Only to be shown."""
    caster: str | None = None
    steered: int = 0
    """The version of the tournament that the room last followed."""
    no_show_at: int | None = None
    closes_at: int | None = None
    sealed: bool = False
    fastest_pace_ms: int = 0
    is_retry: bool = False
    interrupted: bool = False
    outage_ended: int = 0
    lost_ms: int = 0
    """The length of its outages, by which a tournament's no-show deadlines are put off."""
    changes: dict[str, int] = {}
    """By player, how often they have joined or changed their mind about being ready."""

    @property
    def is_over(self) -> bool:
        return self.phase in OVER

    @property
    def roll_call_at(self) -> int | None:
        return None if self.no_show_at is None else self.no_show_at + self.lost_ms

    @property
    def starts_by_itself(self) -> bool:
        """Whether enough are seated, and all are ready, in a room that does not wait for its host."""
        racers = self.racers.values()
        return (
            self.settings.start == "ready"
            and len(racers) >= min(self.settings.min_racers, self.settings.size)
            and all(racer.ready for racer in racers)
            and not all(racer.is_scripted for racer in racers)
        )

    def racer_of(self, player: str | None) -> RacerState | None:
        return next((racer for racer in self.racers.values() if racer.player == player), None)

    def since_start(self, at: int) -> int:
        return at - (self.starts_at or at)
