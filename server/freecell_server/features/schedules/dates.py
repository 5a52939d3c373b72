"""A repeat's dates and their starts. It reads no clock."""

import calendar
import itertools
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cache
from typing import get_args
from zoneinfo import ZoneInfo, available_timezones

from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import Every, Repeat

_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_NTH = ("first", "second", "third", "fourth", "last")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_YEAR_MS = 366 * 86_400_000


@cache
def _zones() -> set[str]:
    """`localtime` can differ between nodes."""
    return available_timezones() - {"localtime"}


def checked(repeat: Repeat, now: int) -> Repeat:
    """As it is stored. Raises Refusal."""
    if repeat.every not in (kinds := get_args(Every)):
        raise Refusal(ErrorCode.MALFORMED, f"a schedule repeats every {', '.join(kinds)}")
    if repeat.zone not in _zones():
        raise Refusal(ErrorCode.MALFORMED, "name the zone as in UTC, Europe/Berlin or America/New_York")
    try:
        first = datetime.fromisoformat(repeat.first)
    except ValueError:
        first = None
    if first is None or first.tzinfo is not None or len(repeat.first) <= len("2027-01-08"):
        raise Refusal(
            ErrorCode.MALFORMED, "give the first start as on the zone's clocks, such as 2027-01-08T19:30"
        )
    repeat = replace(repeat, first=first.isoformat(timespec="seconds" if first.second else "minutes"))
    if not 2000 < first.year < 9000 or start_of(repeat, first.date()) > now + _YEAR_MS:
        raise Refusal(ErrorCode.MALFORMED, "the first start must be within a year")
    return repeat


def start_of(repeat: Repeat, day: date) -> int:
    """A time that daylight saving skips comes an hour later, and one that it repeats comes the first time."""
    local = datetime.combine(day, datetime.fromisoformat(repeat.first).time(), ZoneInfo(repeat.zone))
    return int(local.timestamp()) * 1000


def day_at(repeat: Repeat, at: int) -> date:
    return datetime.fromtimestamp(at // 1000, ZoneInfo(repeat.zone)).date()


def days(repeat: Repeat, since: date) -> Iterator[date]:
    """From `since` on, without end."""
    first = datetime.fromisoformat(repeat.first).date()
    since = max(first, since)
    if repeat.every != "month":
        step = _DAYS[repeat.every]
        return (since + timedelta((first - since).days % step + turn * step) for turn in itertools.count())
    months = (divmod(each, 12) for each in itertools.count(since.year * 12 + since.month - 1))
    return (day for year, month in months if (day := _like(first, year, month + 1)) >= since)


def _like(first: date, year: int, month: int) -> date:
    same = [week[first.weekday()] for week in calendar.Calendar().monthdayscalendar(year, month)]
    return date(year, month, [*filter(None, same)][-1 if first.day > 28 else (first.day - 1) // 7])


def in_words(repeat: Repeat) -> str:
    first = datetime.fromisoformat(repeat.first)
    weekday = _WEEKDAYS[first.weekday()]
    days = {
        "day": "Every day",
        "week": f"Every {weekday}",
        "fortnight": f"Every other {weekday}",
        "month": f"The {_NTH[(first.day - 1) // 7]} {weekday} of each month",
    }
    return f"{days[repeat.every]} at {first:%H:%M}, {repeat.zone}"
