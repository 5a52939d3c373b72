"""Whether settings make a trial, and its first event."""

from msgspec.structs import replace

from freecell_protocol.draw import trial_deals
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import plain
from freecell_protocol.trials import TrialSettings

from .events import Created

DAY_SECONDS = 24 * 3600
LONGEST_WINDOW = 31 * DAY_SECONDS
MOST_DEALS = 48

_LONGEST_NAME = 80
_FURTHEST_OPENING_MS = 366 * DAY_SECONDS * 1000


def checked(settings: TrialSettings, now: int) -> TrialSettings:
    """The settings as they are stored. Raises a Refusal that says what is wrong with them."""
    name, opens_at = plain(settings.name) or TrialSettings().name, settings.opens_at
    rules = {
        f"a trial's name has at most {_LONGEST_NAME} characters": len(name) <= _LONGEST_NAME,
        f"a trial has 1 to {MOST_DEALS} deals": 1 <= settings.deals <= MOST_DEALS,
        "a trial gives 1 to 10 tries for each deal": 1 <= settings.tries <= 10,
        "a trial's window is from one minute to 31 days": 60 <= settings.window <= LONGEST_WINDOW,
        "a try's time limit is from one second to one day": 1 <= settings.time_limit <= DAY_SECONDS,
        "a countdown is from 0 to 60 seconds": 0 <= settings.countdown <= 60,
        "the countdown must be shorter than the window": settings.countdown < settings.window,
        "the opening must be in the future, and within a year": (
            opens_at is None or now < opens_at < now + _FURTHEST_OPENING_MS
        ),
    }
    if broken := next((rule for rule, holds in rules.items() if not holds), None):
        raise Refusal(ErrorCode.MALFORMED, broken)
    return replace(settings, name=name)


def created(
    code: str, creator: str | None, settings: TrialSettings, seed: str, now: int, stepped: int
) -> Created:
    opens_at = now if settings.opens_at is None else settings.opens_at
    deals = tuple(trial_deals(seed, settings.deals))
    return Created(
        now, code, creator, settings, opens_at, opens_at + settings.window * 1000, seed, deals, stepped
    )
