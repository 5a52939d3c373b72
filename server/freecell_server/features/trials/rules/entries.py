"""What one player has done in a trial, and what that scores.

A deal's time is that of its win, plus the whole time limit for each try before it. So to give a try up costs
as much as to sit it out, and more than any win in it would have.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from freecell_protocol.trials import DealResult

from .creating import MOST_DEALS
from .state import Trial

_TIMES = 2**40
"""More than the milliseconds of every try at every deal."""
PROGRAMS = 2**48
"""Programs score this much more, which puts them behind every person."""


class Ending(Struct, frozen=True, array_like=True, gc=False):
    at: int
    time_ms: int | None
    """Of a win."""
    cards_home: int
    interrupted: bool
    too_fast: bool = False
    voided: bool = False

    @property
    def is_struck(self) -> bool:
        """Such a try is used up, and counts as if it had brought no card home."""
        return self.too_fast or self.voided


class Attempt(Struct, frozen=True, array_like=True, gc=False):
    """One try. It is stored for good, as are the other records here: only ever add fields at the end."""

    index: int
    race: str
    is_granted: bool = False
    """It stands in for the try before it, if it goes better."""
    ending: Ending | None = None


class Entry(Struct, frozen=True, array_like=True):
    bot: bool
    rooms: int = 0
    """How many have been opened for them, also those that they never started."""
    attempts: tuple[Attempt, ...] = ()
    """Oldest first."""

    @property
    def ended(self) -> list[Attempt]:
        return [each for each in self.attempts if each.ending is not None]

    def at_deal(self, index: int) -> list[Attempt]:
        return [each for each in self.attempts if each.index == index]


class Run(Struct, frozen=True, array_like=True):
    """All that a pace bar shows of a try."""

    home_ms: list[int]
    ended_ms: int


def results(t: Trial, entry: Entry) -> list[DealResult]:
    """For each deal at which a try has ended, in order."""
    by_deal: dict[int, list[Attempt]] = {}
    for attempt in entry.ended:
        by_deal.setdefault(attempt.index, []).append(attempt)
    return [result(t, by_deal[index]) for index in sorted(by_deal)]


def result(t: Trial, attempts: Sequence[Attempt]) -> DealResult:
    """Of one player's tries at one deal, which have all ended."""
    counted: list[tuple[Ending, str]] = []
    for attempt in attempts:
        assert attempt.ending is not None
        ending = attempt.ending
        this = replace(ending, time_ms=None, cards_home=0) if ending.is_struck else ending, attempt.race
        counted.append(min(this, counted.pop(), key=_order) if attempt.is_granted and counted else this)
    best, race = min(counted, key=_order)
    before_ms = (len(counted) - 1) * t.settings.time_limit * 1000
    return DealResult(
        index=attempts[0].index,
        time_ms=None if best.time_ms is None else before_ms + best.time_ms,
        tries=len(counted),
        race=race,
        cards_home=best.cards_home,
        interrupted=this[0].interrupted,
        granted=len(attempts) - len(counted),
        struck=sum(ending.is_struck for ending, _ in counted),
    )


def _order(counted: tuple[Ending, str]) -> int:
    return _deal_score(counted[0].time_ms, counted[0].cards_home)


def _deal_score(time_ms: int | None, cards_home: int) -> int:
    return _TIMES + 52 - cards_home if time_ms is None else time_ms


def totals(deals: Sequence[DealResult]) -> tuple[int, int]:
    """How many are solved, and their time."""
    times = [each.time_ms for each in deals if each.time_ms is not None]
    return len(times), sum(times)


def scores(t: Trial, entry: Entry) -> Iterator[tuple[int | None, int]]:
    """For the trial, as None, and for each deal by its index. Lower is ahead, and equal is a tie."""
    if deals := [each for each in results(t, entry) if each.struck < each.tries]:
        behind, (solved, time_ms) = PROGRAMS * entry.bot, totals(deals)
        yield None, behind + (MOST_DEALS - solved) * _TIMES + time_ms
        yield from ((each.index, behind + _deal_score(each.time_ms, each.cards_home)) for each in deals)
