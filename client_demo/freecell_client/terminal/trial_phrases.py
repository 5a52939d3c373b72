"""Time trials in words."""

from freecell_protocol.trials import DealResult, OwnTrial, TrialInfo, TrialSettings

from ..wording import clock, ordinal
from .phrases import count, duration
from .text_layout import sentence
from .tournament_phrases import DAY_MS, time_left


def _span(until: int, now: int) -> str:
    days = (until - now) // DAY_MS
    return count(days, "day") if days > 1 else time_left(until, now)


def state(t: TrialInfo, now: int) -> str:
    """Its phase, and how long that lasts."""
    if t.phase == "upcoming":
        return f"opens in {_span(t.opens_at, now)}"
    if t.phase == "open":
        return f"open, {_span(t.closes_at, now)} left" if now < t.closes_at else "closing"
    return t.phase


def tries(number: int) -> str:
    return "1 try" if number == 1 else f"{number} tries"


def terms(settings: TrialSettings) -> str:
    """Such as `3 deals, with 2 tries of 15 min at each. Blind.`"""
    allowed = f"{tries(settings.tries)} of {duration(settings.time_limit)}{' at each' * (settings.deals > 1)}"
    notes = " Blind." * settings.blind + " By invitation." * (not settings.open)
    return f"{count(settings.deals, 'deal')}, with {allowed}.{notes}"


def hides_standings(t: TrialInfo) -> bool:
    return t.settings.blind and t.phase != "closed"


def no_standings(t: TrialInfo) -> str:
    """Why a page of them is empty."""
    if hides_standings(t):
        return "A blind trial has no standings until it closes."
    return "No such row in the standings." if t.total else "Nobody has a result."


def deal_result(result: DealResult) -> str:
    if result.struck and result.struck == result.tries:
        return "struck"
    return f"{result.cards_home} home" if result.time_ms is None else clock(result.time_ms)


def own_result(own: OwnTrial, index: int) -> DealResult | None:
    results = [] if own.standing is None else own.standing.results
    return next((each for each in results if each.index == index), None)


def start_words(own: OwnTrial, index: int) -> str:
    """For the key that plays this deal."""
    deal = f" deal {index}" * (len(own.deals) > 1)
    if own.deals[index - 1].running is not None:
        return f"resume{deal}"
    return f"start{deal}" if own_result(own, index) is None else f"try{deal} again"


def own_standing(t: TrialInfo) -> str:
    """The reader's total, place and streak, as far as they have them."""
    if t.own is None:
        return ""
    words = []
    if (row := t.own.standing) is not None:
        time = f" in {clock(row.time_ms)}" * (row.solved > 0)
        words.append(f"You solved {row.solved} of {t.settings.deals}{time}.")
        if row.place is not None:
            words.append(f"You are {ordinal(row.place)} of {t.players}.")
        if struck := sum(each.struck for each in row.results):
            words.append(f"Struck out, as too fast or by a moderator: {tries(struck)}.")
    if (streak := t.own.streak) is not None and streak.best:
        words.append(f"Streak: {count(streak.current, 'day')}, best {streak.best}.")
    return " ".join(words)


def why_no_try(own: OwnTrial) -> str:
    """For a player who has no `next` deal."""
    return sentence(own.barred) if own.barred else "You have nothing left to play here."
