"""What is stored of a schedule, and which of its dates comes next. It reads no clock."""

import itertools
from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import replace

from freecell_protocol.events import DateState, EventSummary, Repeat
from freecell_server.features.events.kinds import Blueprint

from . import dates

DATES_AHEAD = 8
_DATES_KEPT = 30
_DAY_MS = 86_400_000


class Date(Struct, frozen=True, array_like=True):
    state: DateState
    starts_at: int
    event: str | None = None
    """Its code."""

    @property
    def is_pending(self) -> bool:
        return self.state in ("planned", "moved")


class Schedule(Struct, frozen=True, kw_only=True):
    code: str
    blueprint: Blueprint
    repeat: Repeat
    original: str
    """The code of the event that it was made from."""
    since: str
    """The first of the repeat's dates that may be yet to open."""
    changed: dict[str, Date] = {}
    """By date, those that are no longer as planned."""
    resumed_at: int = 0
    """Only the events since then can stop it for want of players."""
    stopped: str | None = None
    is_unlisted: bool = False
    is_called_off: bool = False
    """These two are a moderator's doing."""
    revision: int = 0

    @property
    def summary(self) -> EventSummary:
        settings = self.blueprint.settings
        return EventSummary(
            kind="schedule",
            code=self.code,
            name=settings.name,
            description=settings.description,
            phase="cancelled" if self.is_called_off else "running" if self.stopped is None else "finished",
            public=settings.public and not self.is_unlisted,
            revision=self.revision,
        )

    def planned(self, day: date) -> Date:
        return Date("planned", dates.start_of(self.repeat, day))

    def calendar(self) -> dict[str, Date]:
        """By date: those that were changed or opened, and the next ones that are as planned."""
        ahead = (
            day
            for day in dates.days(self.repeat, date.fromisoformat(self.since))
            if str(day) not in self.changed
        )
        plain = {str(day): self.planned(day) for day in itertools.islice(ahead, DATES_AHEAD)}
        return dict(sorted((self.changed | plain).items()))

    def next_to_open(self) -> tuple[str, Date]:
        pending = ((day, each) for day, each in self.calendar().items() if each.is_pending)
        return min(pending, key=lambda pair: pair[1].starts_at)

    def opens_at(self, each: Date) -> int:
        """A daily event opens at most a day ahead, so that they do not crowd the lists."""
        return each.starts_at - min(
            self.repeat.lead * 1000, _DAY_MS if self.repeat.every == "day" else 14 * _DAY_MS
        )

    def with_date(self, day: str, new: Date) -> "Schedule":
        changed = {each: it for each, it in (self.changed | {day: new}).items() if it.state != "planned"}
        since = date.fromisoformat(self.since)
        for each in dates.days(self.repeat, since):
            if str(each) not in changed:
                break
            since = each + timedelta(1)
        past = sorted(each for each, it in changed.items() if each < str(since) and not it.is_pending)
        kept = {each: it for each, it in changed.items() if each not in past[:-_DATES_KEPT]}
        return replace(self, since=str(since), changed=kept)

    def restarted(self, now: int) -> "Schedule":
        """Its next date is the first whose start is still to come. Those before it are not missed."""
        today = dates.day_at(self.repeat, now)
        since = next(day for day in dates.days(self.repeat, today) if dates.start_of(self.repeat, day) > now)
        kept = {
            day: each for day, each in self.changed.items() if not each.is_pending or each.starts_at > now
        }
        return replace(self, since=str(since), changed=kept, resumed_at=now, stopped=None)
