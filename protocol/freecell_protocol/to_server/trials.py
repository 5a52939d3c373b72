"""Playing and organising a time trial."""

from typing import Annotated

from msgspec import Meta, field

from ..trials import TrialSettings
from .base import Request, _Count, _Name, _Names


class CreateTrial(Request, frozen=True, tag="create_trial"):
    """Creates a time trial with you as its organiser, answered by `created`."""

    settings: TrialSettings = field(default_factory=TrialSettings)
    invited: _Names = ()
    """Names of players on this server."""


class Attempt(Request, frozen=True, tag="attempt"):
    """Opens a room for your next try at one of a trial's deals, or finds the try that is running.

    Answered by `created`. Within a minute, `join` that room and say `ready`, which begins the countdown.
    """

    index: _Count | None = None
    """Which deal, from 1. Nil is one that you are playing, or else the first that you can try."""


class AskPace(Request, frozen=True, tag="pace"):
    """In a trial's room, asks when others got their cards home on this deal. Answered by `pace`."""


class Invite(Request, frozen=True, tag="invite"):
    """Organiser only. Invites players to a tournament, or to a trial that is not `open`, and tells them."""

    names: _Names
    """Of players on this server. If one is unknown, nobody is invited."""
    invited: bool = True
    """False takes the invitations back. What they have played still counts."""


class DisqualifyPlayer(Request, frozen=True, tag="disqualify_player"):
    """Organiser only. Takes a player out of a trial and its standings, before or after the close."""

    name: _Name
    disqualified: bool = True
    """False reinstates them, with all their results."""
    reason: Annotated[str, Meta(max_length=200)] = ""
    """For the audit list."""


class GrantTry(Request, frozen=True, tag="grant_try"):
    """Organiser only. Lets a player take their latest try at a deal again. The better of the two counts."""

    name: _Name | None = None
    """Nil grants it for every try that an outage of the server has spoilt so far."""
    index: _Count | None = None
    """Which deal. Nil is the one that they played last."""
