"""What can happen to a trial. These are stored for good, as arrays: only ever add fields at the end."""

from typing import TypeAlias

from msgspec import Struct

from freecell_protocol.trials import TrialSettings

SERVER = ""
"""In place of an organiser, for what follows from a ban, an erasure or an earlier stage."""
MODERATOR = "moderator"
"""Likewise for a moderator's act."""


class Day(Struct, frozen=True, array_like=True):
    """What makes a trial a daily deal."""

    date: str
    number: int
    """One more than the one before, so that a day on which the server was down breaks no streak."""
    previous: str | None


class _Event(Struct, frozen=True, array_like=True, gc=False):
    at: int


class Created(_Event, frozen=True, tag="created"):
    code: str
    creator: str | None
    settings: TrialSettings
    opens_at: int
    closes_at: int
    seed: str
    deals: tuple[int, ...]
    stepped: int
    """The trial's clock is service time plus this."""
    day: Day | None = None
    series: tuple[str, str] | None = None
    """The code of its schedule, and its date there."""


class ClockSet(_Event, frozen=True, tag="clock"):
    """The store's clock was set, and the trial follows it."""

    stepped: int


class Opened(_Event, frozen=True, tag="opened"):
    pass


class WindowEnded(_Event, frozen=True, tag="window_ended"):
    """No try can begin or go on. Those that were running have yet to be counted."""


class Closed(_Event, frozen=True, tag="closed"):
    """Every try is counted, and the seal is lifted."""


class _Act(_Event, frozen=True):
    by: str


class Extended(_Act, frozen=True, tag="extended"):
    seconds: int


class Cancelled(_Act, frozen=True, tag="cancelled"):
    pass


class Described(_Act, frozen=True, tag="described"):
    text: str


class Unlisted(_Act, frozen=True, tag="unlisted"):
    unlisted: bool


class Appointed(_Act, frozen=True, tag="appointed"):
    player: str
    organiser: bool


class Invited(_Act, frozen=True, tag="invited"):
    players: tuple[str, ...]
    invited: bool

    @property
    def named(self) -> tuple[str, ...]:
        """Those whom the audit list names."""
        return self.players[:10]


class Disqualified(_Act, frozen=True, tag="disqualified"):
    player: str
    disqualified: bool
    reason: str


class Granted(_Act, frozen=True, tag="granted"):
    """The try in that room may be taken again."""

    player: str
    index: int
    race: str


class GrantedToAll(_Act, frozen=True, tag="granted_to_all"):
    """So may every try that was interrupted, and has ended unsolved by now."""


Act: TypeAlias = (
    Extended | Cancelled | Unlisted | Described | Appointed | Invited | Disqualified | Granted | GrantedToAll
)
"""What an organiser does. Each is a line of the audit list."""

Event: TypeAlias = Created | ClockSet | Opened | WindowEnded | Closed | Act
