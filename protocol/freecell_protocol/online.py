"""Who is on the site, their invitations to race, and what a player has going on."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from .community import Notice, Role
from .open_enum import open_enum
from .rooms import Player

__all__ = ["Activity", "InvitationsFrom", "Me", "Online", "Preferences", "RaceInvitation", "RecentRival"]

InvitationsFrom: TypeAlias = Literal["anyone", "rivals", "nobody"]
InvitationState: TypeAlias = Literal["pending", "accepted", "declined"]
ActivityKind: TypeAlias = Literal["room", "tournament", "trial"]


class Preferences(Struct, frozen=True, kw_only=True):
    """What a player has chosen, for all their devices."""

    invitations: InvitationsFrom = "anyone"
    """Who may invite them to race. A rival is someone whom they have raced."""
    visible: bool = True
    """If not, they never show as online, and so cannot be invited."""


class Online(Struct, frozen=True, kw_only=True):
    """The people who have the site open."""

    total: int
    names: list[str]
    """Of at most 30 of them, in order."""
    waiting: int
    """How many people wait for a quick race."""


class RaceInvitation(Struct, frozen=True, kw_only=True):
    """One player's invitation to another, to take a seat in a room."""

    code: str
    """The room's."""
    name: str
    """The other player's."""
    state: InvitationState
    rated: bool
    """As the room stood when it was sent."""
    expires_at: int
    """Forget it then."""


class Activity(Struct, frozen=True, kw_only=True):
    """A room, tournament or trial that is not over, and that a player has a part in."""

    kind: Annotated[str, open_enum(ActivityKind)]
    code: str
    name: str
    text: str
    """Their part in it, in a few words."""
    urgent: bool = False
    """A clock is running for them there."""


class RecentRival(Struct, frozen=True, kw_only=True):
    """Someone whom a player has raced lately."""

    name: str
    online: bool


class Me(Struct, frozen=True, kw_only=True):
    """What only a player can read of themselves."""

    player: Player
    preferences: Preferences
    activities: list[Activity]
    """Rooms first, and the latest first. At most eight rooms and eight others."""
    rivals: list[RecentRival]
    """At most ten: from their latest races, and then those whom they have met most."""
    role: Annotated[str, open_enum(Role)] = "player"
    reports: int = 0
    """For a moderator, how many are open."""
    notices: list[Notice] = []
    """Oldest first."""
    blocked: list[str] = []
    """The ids of the players whom they have blocked."""
    at_risk: bool = False
    """They have finished a race, and have no password and only one device, so could lose their name."""
