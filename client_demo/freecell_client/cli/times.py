"""Reading lengths of time and times of day."""

import re
from collections.abc import Callable
from datetime import datetime, time, timedelta

from .output import fail

_UNITS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400}
_WEEK_SECONDS = 7 * 86_400


def _seconds(typed: str) -> int | None:
    parts = re.fullmatch(r"\+?(\d{1,10}) ?(s|m|min|h|d|)", typed.strip().lower())
    return None if parts is None else int(parts[1]) * _UNITS[parts[2]]


def any_seconds_in(typed: str) -> int:
    """`90`, `90s`, `5m`, `1h` or `3d`, for a setting whose range the server holds."""
    if (seconds := _seconds(typed)) is None:
        fail(f"{typed} is not a length of time: one is like 90, 90s, 5m, 1h or 3d", 2)
    return seconds


def seconds_in(typed: str) -> int:
    """The same, from a second to a week."""
    if (seconds := _seconds(typed)) is None or not 0 < seconds <= _WEEK_SECONDS:
        fail(f"{typed} is not a length of time: one is like 90s, 5m or 1h, and at most a week", 2)
    return seconds


def moment(typed: str, now: datetime, read_length: Callable[[str], int] = seconds_in) -> int:
    """`+10m`, the next `19:30`, or an ISO date and time, as milliseconds since 1970. `now` is local."""
    try:
        if typed.startswith("+"):
            return int(now.timestamp() + read_length(typed)) * 1000
        if re.fullmatch(r"\d?\d:\d\d", typed):
            at = datetime.combine(now.date(), time.fromisoformat(typed.zfill(5)))
            return int((at if at > now else at + timedelta(days=1)).timestamp()) * 1000
        if ":" not in typed:
            raise ValueError("a date alone does not say when")
        return max(0, int(datetime.fromisoformat(typed).timestamp()) * 1000)
    except (ValueError, OverflowError):
        fail(f"{typed} is not a time: one is like 19:30, '2031-05-04 19:30' or +10m", 2)
