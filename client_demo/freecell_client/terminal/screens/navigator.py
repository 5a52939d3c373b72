"""What screens may ask of the app, which takes the player from one to another so that they need not."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Protocol

from textual.app import App

from freecell_protocol.to_client import Created

from ...links import TournamentLink, TrialLink
from ...sdk.room import Room
from ...sdk.tournament import Tournament
from ..bell import Bell
from ..keys import Key
from ..session import Session


class ShownRoom(Protocol):
    """A room's screen, as the screen that led to it sees it."""

    room: Room

    @property
    def is_open(self) -> bool: ...

    @property
    def is_in_use(self) -> bool: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Notice:
    """A line that stays at the top of every screen, and the keys that act on it."""

    text: str
    keys: list[Key]
    is_bad: bool = False


class Navigator(App[None]):
    """Each of its coroutines returns when the player is back. Call them in `Page.attempt`."""

    session: Session
    ringer: Bell
    """Textual's own `bell` knows nothing of the mute."""
    last_page: ShownRoom | None = None
    wants_quick_race = False
    """The lobby, or the queue's own screen, acts on this once the player is back there."""

    @property
    @abstractmethod
    def kept_seat(self) -> str | None:
        """The code of the last room, if the player left it with their race still to run."""

    @property
    @abstractmethod
    def kept_entry(self) -> str | None:
        """The code of the last tournament, if the player has games left in it and no other race."""

    @abstractmethod
    def notices(self) -> list[Notice]:
        """What the present screen does not say: tournaments' calls, then an invitation, then losses."""

    @abstractmethod
    def ask_who(self) -> None:
        """Have the player sign in again, and come back."""

    @abstractmethod
    async def enter(
        self, code: str, *, seated: bool, created: Created | None = None, caster_key: str | None = None
    ) -> None:
        """Open a room and show it."""

    @abstractmethod
    async def show_room(
        self, room: Room, *, created: Created | None = None, from_queue: bool = False
    ) -> None:
        """Other work can fetch the player back with `last_page.close()`. Either way, `room` is closed."""

    @abstractmethod
    async def show_tournament(self, link: TournamentLink, *, enter: bool) -> None:
        """Someone who cannot `enter` it watches."""

    @abstractmethod
    async def follow(self, code: str) -> Tournament:
        """A copy of a tournament that calls the player from any screen. It shows nothing itself."""

    @abstractmethod
    async def show_trial(self, link: TrialLink) -> None:
        """No try begins until the player asks for one there."""

    @abstractmethod
    async def quick_races(self) -> None:
        """Queue and race until the player has had enough."""
