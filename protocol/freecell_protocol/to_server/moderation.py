"""Reports, and what moderators and the owner do."""

from typing import Annotated, Literal

from msgspec import Meta

from ..community import ListedBy, SignUp
from ..moderation import LineRef, PlaceKind, Subject
from .base import Request, _Code, _Name

_Reason = Annotated[str, Meta(max_length=2000)]
_Seconds = Annotated[int, Meta(ge=1, le=3660 * 86_400)]


class Report(Request, frozen=True, tag="report"):
    """Tells the moderators of a player, a chat line, a race or an event. Its subject is not told who did."""

    about: Subject
    reason: _Reason
    """From 1 to 500 characters."""
    player: _Code | None = None
    """The id of the player. In a room, of the racer whom it is about, if it is about one."""
    code: _Code | None = None
    """Of the room or the event."""
    line: LineRef | None = None


class ModeratorRequest(Request, frozen=True, kw_only=True):
    """An act of a moderator or the owner. It goes in the moderators' log, and is answered by `moderated`."""

    reason: _Reason
    """From 1 to 500 characters. Those whom the act concerns are shown it."""
    report: _Code | None = None
    """The id of a report that this act closes."""


class HideLine(ModeratorRequest, frozen=True, tag="hide_line"):
    """Moderators only. Takes a chat line away from all its readers."""

    line: LineRef


class Mute(ModeratorRequest, frozen=True, tag="mute"):
    """Moderators only. A muted player can race, but cannot chat, invite, take a new name or list an event."""

    player: _Code
    """Their id."""
    seconds: _Seconds | None = None
    """Nil is until it is undone."""


class Ban(ModeratorRequest, frozen=True, tag="ban"):
    """Moderators only. Disconnects a player, keeps them from signing in, and takes them off the lists."""

    player: _Code
    """Their id."""
    seconds: _Seconds | None = None
    """Nil is until it is undone."""


class RenamePlayer(ModeratorRequest, frozen=True, tag="rename_player"):
    """Moderators only. The player cannot change the new name for a week."""

    player: _Code
    """Their id."""
    name: _Name


class Recover(ModeratorRequest, frozen=True, tag="recover"):
    """Moderators only. Makes a `code` for a day. `pair` with it ends the player's password and devices."""

    player: _Code
    """Their id."""


class Unlist(ModeratorRequest, frozen=True, tag="unlist"):
    """Moderators only. Takes a room or an event off the public lists. Its link still works."""

    kind: PlaceKind
    code: _Code


class CallOff(ModeratorRequest, frozen=True, tag="call_off"):
    """Moderators only. Cancels a room or an event, which cannot be undone."""

    kind: PlaceKind
    code: _Code


class VoidRace(ModeratorRequest, frozen=True, tag="void_race"):
    """Moderators only. A finished race then counts for nobody."""

    code: _Code


class VoidPlayer(ModeratorRequest, frozen=True, tag="void_player"):
    """Moderators only. Takes a player out of all their races so far. Their rivals' runs still count."""

    player: _Code
    """Their id."""


class CloseReport(ModeratorRequest, frozen=True, tag="close_report"):
    """Moderators only. Takes `report` out of the queue, and does nothing else."""


class InviteNewcomers(ModeratorRequest, frozen=True, tag="invite_newcomers"):
    """Moderators only. Makes a `code` with which `hello` creates a player where sign-up is by invitation."""

    uses: Annotated[int, Meta(ge=1, le=10_000)] = 1
    seconds: _Seconds = 7 * 86_400


class SetSignUp(ModeratorRequest, frozen=True, tag="set_sign_up"):
    """Moderators only. Changes who may take a new name, which is the one setting that they can."""

    sign_up: SignUp


class Undo(ModeratorRequest, frozen=True, tag="undo"):
    """Moderators only. Undoes an act in the log. Only the owner can undo the owner's or the operator's."""

    act: _Code
    """Its id."""


class SetRole(ModeratorRequest, frozen=True, tag="set_role"):
    """The owner only."""

    player: _Code
    """Their id."""
    role: Literal["player", "trusted", "moderator"]


class SetCommunity(ModeratorRequest, frozen=True, tag="set_community"):
    """The owner only. Changes the CommunitySettings. What is nil stays as it is."""

    name: _Name | None = None
    rules: Annotated[str, Meta(max_length=16_000)] | None = None
    sign_up: SignUp | None = None
    listed_by: ListedBy | None = None
