"""Being online, and invitations to race."""

from typing import Annotated

from msgspec import Meta

from ..online import InvitationsFrom
from .base import Request, _Name


class GoOnline(Request, frozen=True, tag="online"):
    """Shows you as online, and asks for `invitations`, for as long as this connection lasts."""


class Prefer(Request, frozen=True, tag="prefer"):
    """Changes your Preferences. What is nil stays as it is."""

    invitations: InvitationsFrom | None = None
    visible: bool | None = None


class InviteRacer(Request, frozen=True, tag="invite_racer"):
    """Invites a player who is online to take a seat in this room. You must be its host or a racer."""

    name: _Name


class AnswerInvitation(Request, frozen=True, tag="answer_invitation"):
    """Tells whoever invited you. After accepting, `join` the room. It fails if you no longer could."""

    code: Annotated[str, Meta(max_length=100)]
    accept: bool = True
