"""The interface through which stages, schedules, seasons and announcements know an event."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import EventSummary
from freecell_protocol.rooms import room_code
from freecell_protocol.to_client import Created
from freecell_protocol.tournaments import TournamentSettings
from freecell_protocol.trials import TrialSettings
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit

from .rules import Cut, Placing

MOST_PLACED = 1024
"""Nobody below this place qualifies, scores in a season or has the event on their page."""


class Reading(NamedTuple):
    """An event, a schedule or a season as it stands."""

    summary: EventSummary
    organisers: tuple[str, ...]
    """The creator first."""
    source: str | None = None
    """What it takes its entrants from."""
    whole: str | None = None
    """For a group stage, its knockout, whose final places cover them both."""


class Blueprint(msgspec.Struct, frozen=True, kw_only=True):
    """All that it takes to make an event. It has one of the two kinds of settings."""

    organisers: tuple[str, ...]
    tournament: TournamentSettings | None = None
    trial: TrialSettings | None = None
    invited: tuple[str, ...] = ()
    roster: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return "trial" if self.tournament is None else "tournament"

    @property
    def settings(self) -> TournamentSettings | TrialSettings:
        settings = self.tournament or self.trial
        assert settings is not None
        return settings

    def changed(self, **changes: object) -> "Blueprint":
        return replace(self, **{self.kind: replace(self.settings, **changes)})

    def starting(self, at: int | None) -> "Blueprint":
        return self.changed(**{"opens_at" if self.tournament is None else "starts_at": at})

    def with_claims(self, claims: Mapping[str, str]) -> "Blueprint":
        """Whoever has claimed a roster name is invited in its place, and so needs no claim link."""
        invited = dict.fromkeys([*self.invited, *(claims[name] for name in self.roster if name in claims)])
        return replace(
            self, invited=tuple(invited), roster=tuple(name for name in self.roster if name not in claims)
        )

    def led_by(self, creator: str) -> "Blueprint":
        return replace(self, organisers=tuple(dict.fromkeys([creator, *self.organisers])))


class Source(ABC):
    """Something with a reference. If it has places, it can seed an event."""

    kind: str

    @abstractmethod
    async def read(self, code: str) -> Reading:
        """Raises Refusal."""

    async def places(self, code: str) -> Sequence[Placing]:
        """Best first, with each tie broken for a cut. An event has none until it is finished."""
        return ()

    async def guard(self, code: str) -> Guard:
        """For a commit that must fail if its places have changed since, or the store has lost them."""
        return {}


class EventKind(Source):
    @abstractmethod
    def add(self, commit: Commit, blueprint: Blueprint, series: tuple[str, str] | None = None) -> Created:
        """Add what creates one, and gives its code. `series` is its schedule and date. Raises Refusal."""

    @abstractmethod
    async def blueprint(self, code: str) -> Blueprint:
        """Of a copy, which takes entrants from nowhere."""

    async def claims(self, code: str) -> dict[str, str]:
        """The player who has claimed each roster name."""
        return {}

    @abstractmethod
    async def invited(self, code: str) -> Sequence[str]: ...

    @abstractmethod
    async def was_attended(self, code: str) -> bool | None:
        """None while it is too early to say."""

    @abstractmethod
    async def call_off(self, code: str) -> None:
        """Cancel it, as its creator, unless it has begun. Raises a Refusal if it has."""

    @abstractmethod
    async def move(self, code: str, starts_at: int) -> bool:
        """Give it another start, if its kind can have one. Raises Refusal."""

    @abstractmethod
    async def cut(self, code: str) -> tuple[int, frozenset[str]] | None:
        """How many it takes from its source, and who has declined. None once it takes no more notice."""

    @abstractmethod
    async def qualify(self, code: str, source: Reading, cut: Cut) -> None: ...


def split(reference: str) -> tuple[str, str]:
    """Its kind, and its code as the server writes it. Raises Refusal."""
    kind, _, typed = reference.partition(":")
    if (code := room_code(typed)) is None:
        raise Refusal(ErrorCode.MALFORMED, "name it by its kind and its code, as in trial:K7QX4M")
    return kind, code
