"""What any event takes, and schedules, seasons and webhooks. A reference is like `trial:K7QX4M`."""

from typing import Annotated

from msgspec import Meta, field

from ..events import Repeat, SeasonSettings
from .base import Request, _Code, _Count, _Names

_References = Annotated[tuple[_Code, ...], Meta(max_length=100)]


class Describe(Request, frozen=True, tag="describe"):
    """Organiser only, at any time. Changes a tournament's or a trial's description."""

    text: Annotated[str, Meta(max_length=2000)]


class JoinChat(Request, frozen=True, tag="chat"):
    """Asks for a tournament's or a trial's `chat`, now and whenever it changes. Then `say` adds to it."""


class RunAgain(Request, frozen=True, tag="run_again"):
    """Organiser only. Copies an event with its organisers and invitations. Answered by `created`."""

    event: _Code
    """Its reference."""
    starts_at: _Count | None = None
    """Nil leaves a tournament's start to an organiser, and opens a trial at once."""


class CreateSchedule(Request, frozen=True, tag="create_schedule"):
    """Organiser only. Has an event run again on each date of `repeat`. Answered by `created`."""

    event: _Code
    """Its reference."""
    repeat: Repeat


class EditSchedule(Request, frozen=True, tag="edit_schedule"):
    """A schedule's organisers only. What is nil stays as it is, and so do the events that are open."""

    code: _Code
    repeat: Repeat | None = None
    event: _Code | None = None
    """The reference of an event whose settings, organisers and invitations it copies from now on."""
    running: bool | None = None


class ChangeDate(Request, frozen=True, tag="change_date"):
    """A schedule's organisers only. Skips or moves one date. With neither, it is as planned again."""

    code: _Code
    date: _Code
    skip: bool = False
    starts_at: _Count | None = None


class CreateSeason(Request, frozen=True, tag="create_season"):
    """Creates a season with you as its organiser, answered by `created`."""

    settings: SeasonSettings = field(default_factory=SeasonSettings)
    events: _References = ()
    """The references of events and schedules that you organise."""


class EditSeason(Request, frozen=True, tag="edit_season"):
    """A season's organisers only. What is nil or empty stays as it is."""

    code: _Code
    settings: SeasonSettings | None = None
    add: _References = ()
    remove: _References = ()
    organisers: _Names | None = None
    """The creator only: the names of all its other organisers."""
    finished: bool | None = None
    """True ends it: no more events join it by themselves, and its winner has a title."""


class AddWebhook(Request, frozen=True, tag="add_webhook"):
    """The owner only. Announcements go to this address from now on. `created` has its id."""

    url: Annotated[str, Meta(max_length=1000)]


class RemoveWebhook(Request, frozen=True, tag="remove_webhook"):
    """The owner only."""

    webhook: _Code
    """Its id."""


class TryWebhook(Request, frozen=True, tag="try_webhook"):
    """The owner only. Sends a test at once, and fails with the cause unless that is taken."""

    webhook: _Code
    """Its id."""
