"""The community that one server is, and a player's standing in it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from .open_enum import open_enum
from .rooms import Player

__all__ = ["Account", "Community", "CommunitySettings", "Device", "Notice", "Role", "RoleHolder", "Sanction"]

Role: TypeAlias = Literal["player", "trusted", "moderator", "owner"]
SignUp: TypeAlias = Literal["open", "invitation"]
ListedBy: TypeAlias = Literal["anyone", "trusted"]


class CommunitySettings(Struct, frozen=True, kw_only=True):
    """What the owner has chosen."""

    name: str = "FreeCell Race"
    """At most 60 characters."""
    rules: str = ""
    """Plain text in lines, at most 4,000 characters."""
    sign_up: Annotated[str, open_enum(SignUp)] = "open"
    """With `invitation`, a new player needs a code from a moderator."""
    listed_by: Annotated[str, open_enum(ListedBy)] = "anyone"
    """Who may list an event. `trusted` is trusted players, moderators and the owner."""


class RoleHolder(Struct, frozen=True, kw_only=True):
    """Someone who is more than a player."""

    player: Player
    role: Annotated[str, open_enum(Role)]


class Community(CommunitySettings, frozen=True, kw_only=True):
    """Its settings, and who runs it."""

    roles: list[RoleHolder] = []
    """The owner first, then moderators, then trusted players. Nobody who is banned is listed."""


class Notice(Struct, frozen=True, kw_only=True):
    """Something that a player is told until they dismiss it, such as what a moderator did and why."""

    id: str
    at: int
    text: str
    path: str | None = None
    """Of the page that it is about, such as `/r/K7QX4M`."""


class Device(Struct, frozen=True, kw_only=True):
    """One token that signs a player in. Devices that share a private link count as one."""

    id: str
    """Of no use for signing in."""
    label: str
    """What the device called itself, which may be nothing."""
    added_at: int | None
    """Nil if it is from before devices were listed."""
    used_at: int | None
    """To within a day."""
    current: bool
    """It is the one that asks."""


class Sanction(Struct, frozen=True, kw_only=True):
    """A mute or a ban."""

    reason: str = ""
    until: int | None = None
    """Nil is until it is undone."""
    act: str | None = None
    """The id of its act in the moderators' log."""


class Account(Struct, frozen=True, kw_only=True):
    """How a player signs in, and whom they have blocked."""

    player: Player
    has_password: bool
    devices: list[Device]
    """Oldest first."""
    blocked: list[Player]
    muted: Sanction | None
