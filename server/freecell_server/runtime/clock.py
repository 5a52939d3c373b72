"""Service time, which every node agrees on and which never jumps when the store's clock is set.

A step is such a jump of the store's clock. `stepped` is the sum of all steps so far, so service time is the
store's clock minus `stepped`. Between readings of the store's clock, a node counts with its event loop's.
"""

import asyncio
from typing import NamedTuple

OUTAGE_MS = 5000
"""A gap in the service's work that is longer than this is an outage."""

_LEAST_STEP_MS = 100
_SLEW_MS = 5
"""A smaller difference is taken up by this much at each reading, which nobody can tell from the network."""
_MOST_DRIFT = 0.003
_QUICK_ERROR_MS = 125
_MOST_DISAGREEMENT_MS = 2000
"""Between two nodes, on the size of one step."""


class Reading(NamedTuple):
    """What the store's clock said at `at`, a time on the event loop's clock. All are milliseconds."""

    wall: int
    at: float
    error: float


class Setting(NamedTuple):
    """How a node tells the time."""

    offset: float
    """From the event loop's clock to service time."""
    stepped: int
    doubt: float
    """How wrong `offset` could be when it was last checked, which was at `checked_at`."""
    checked_at: float


def first_setting(reading: Reading, last: int, stepped: int) -> Setting:
    """For a node whose own clock is no guide. `last` is the latest service time that any node wrote down."""
    now = reading.wall - stepped
    if last - now > _LEAST_STEP_MS + _QUICK_ERROR_MS + reading.error:
        # The store's clock went back unseen, so nobody knows how long ago `last` was. Call it an outage.
        now = last + OUTAGE_MS + 1
    return Setting(now - reading.at, reading.wall - now, reading.error, reading.at)


def next_setting(own: Setting, reading: Reading, last: int, stepped: int) -> Setting:
    """Follow a step that another node has noted in `stepped`, note a new one, or take up drift."""
    now = reading.at + own.offset
    doubt = own.doubt + (reading.at - own.checked_at) * _MOST_DRIFT
    slack = _LEAST_STEP_MS + doubt + reading.error
    gap = reading.wall - stepped - now
    is_about_that_step = stepped != own.stepped and slack < abs(gap) <= _MOST_DISAGREEMENT_MS
    if last - now > slack + _QUICK_ERROR_MS or is_about_that_step:
        return first_setting(reading, last, stepped)
    if abs(gap) <= slack:
        proven = gap - _within(gap, reading.error)
        # What is left of a step's size must go at once, or it would soon be taken for another step.
        change = proven if stepped != own.stepped else _within(proven, _SLEW_MS + doubt)
        return Setting(own.offset + change, stepped, min(doubt, 2 * reading.error), reading.at)
    if reading.error <= _QUICK_ERROR_MS:
        stepped += round(gap)
    return Setting(own.offset, stepped, doubt, reading.at)


def has_jumped(old: Setting, new: Setting) -> bool:
    """Whether service time itself moved, since this node had it wrong."""
    return abs(new.offset - old.offset) > _LEAST_STEP_MS + old.doubt


def _within(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


class Clock:
    """Tells the time by its setting, which the outage detector keeps right."""

    def __init__(self) -> None:
        self.setting = Setting(0, 0, 0, 0)
        self.moment = asyncio.get_running_loop().time
        """Notes the present, for `at`. It stays true if the clock is set meanwhile."""

    def now(self) -> int:
        """Service time, in milliseconds."""
        return self.at(self.moment())

    def at(self, moment: float) -> int:
        return int(moment * 1000 + self.setting.offset)

    @property
    def stepped(self) -> int:
        return self.setting.stepped

    def wall(self) -> int:
        """The date and time, as the store's clock has it."""
        return self.now() + self.setting.stepped
