"""A race's whole analysis, worked out when someone reads it and kept in memory for the next read."""

import asyncio
import contextlib
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from itertools import chain
from weakref import WeakValueDictionary

from freecell_protocol.analysis import PlayerAnalysis, RaceAnalysis, Verdict
from freecell_protocol.rooms import Boards, Racer
from freecell_server.features.rooms.rules.exports import standings
from freecell_server.features.rooms.rules.sight import Sight, horizon, seen_until
from freecell_server.features.rooms.rules.state import Race
from freecell_server.runtime.slicer import Slicer
from freecell_server.steps import Steps

from .analyst import Analyst
from .rules.history import RacerHistory
from .rules.review import dead_ends
from .rules.search_plan import Search, for_review
from .rules.state import AnalysisState

_WAIT_SECONDS = 5.0
_LINGER_SECONDS = 15.0
_PAID_SECONDS = 60.0
_REVIEWS_KEPT = 128
_ACTIONS_KEPT = 100_000
_SKIPS_A_TURN = 16


class _Review:
    def __init__(self, race: Race, *, judged: bool) -> None:
        self.state = AnalysisState(race, judged=judged)
        self.size = 0
        self.lock = asyncio.Lock()
        self.done = asyncio.Event()
        self.wanted_until = self.paid_until = 0.0
        self._judged = judged
        self._planned: dict[RacerHistory, int] = {}
        """How many actions each history had when its plan was made."""
        self._plans: dict[RacerHistory, tuple[int, Iterator[Search | None]]] = {}
        """With the urgency that each has got to, in the order of their turns."""
        self._verdicts: dict[RacerHistory, tuple[int, list[Verdict]]] = {}

    def plan(self) -> None:
        for history in self.state.histories.values():
            if self._judged and self._planned.get(history) != len(history.actions):
                self._planned[history] = len(history.actions)
                self._plans[history] = 0, for_review(history)
        (self.done.clear if self._plans else self.done.set)()

    def next_search(self, busy: set[RacerHistory]) -> tuple[RacerHistory, Search | None] | None:
        free = [history for history in self._plans if history not in busy]
        if not free or asyncio.get_running_loop().time() > self.wanted_until:
            return None
        history = min(free, key=lambda history: self._plans[history][0])
        urgency, plan = self._plans.pop(history)
        for skipped, search in enumerate(plan):
            if search is not None and search.urgency > urgency:
                # Other racers may have something more urgent.
                self._plans[history] = search.urgency, chain([search], plan)
                return history, None
            if search is not None or skipped == _SKIPS_A_TURN:
                self._plans[history] = urgency, plan
                return history, search
        if not self._plans:
            self.done.set()
        return history, None

    def write(self, race: Race, racer: Racer, until: int) -> Steps[PlayerAnalysis]:
        history, told = self.state.histories[racer.seat], []
        for dead_end in dead_ends(race, history, until):
            told.append(dead_end)
            yield
        version, verdicts = self._verdicts.get(history, (-1, []))
        if version != history.version:
            version, verdicts = history.version, []
            for after in range(len(history.visited)):
                verdicts += filter(None, [history.verdict(after)])
                yield
            if self.size <= _ACTIONS_KEPT:
                self._verdicts[history] = version, verdicts
        return PlayerAnalysis(
            seat=racer.seat,
            name=racer.name,
            splits=self.state.pace.splits(racer.seat),
            losing_move=max(told, key=lambda each: each.stayed_ms, default=None),
            dead_ends=told,
            verdicts=verdicts,
        )


class Reviews:
    def __init__(self, analyst: Analyst, slicer: Slicer) -> None:
        self._analyst = analyst
        self._slicer = slicer
        self._kept: OrderedDict[tuple[str, int, Boards], _Review] = OrderedDict()
        self._in_use: WeakValueDictionary[tuple[str, int, Boards], _Review] = WeakValueDictionary()
        """Also those that are no longer kept but are still being sent, so that none is made twice."""

    async def read(
        self, race: Race, names: Mapping[str, str], seen: Sight, now: int, pay: Callable[[], None]
    ) -> tuple[RaceAnalysis, AsyncIterator[PlayerAnalysis]]:
        """The analysis without its players, and then each of those, written when it is asked for.

        Waits a few seconds for the solver.
        `pay` is called at most once a minute for a race, and only if it needs the solver. It may refuse.
        """
        began = asyncio.get_running_loop().time()
        review = self._review(race, seen)
        async with review.lock:
            until = await self._slicer.run(horizon(race, seen, now))
            await self._slicer.run(review.state.catch_up(race, until))
            review.plan()
        if not review.done.is_set():
            if began >= review.paid_until:
                pay()
                review.paid_until = began + _PAID_SECONDS
            review.wanted_until = began + _WAIT_SECONDS + _LINGER_SECONDS
            self._analyst.offer(review)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(began + _WAIT_SECONDS):
                    await review.done.wait()

        async def players() -> AsyncIterator[PlayerAnalysis]:
            for racer in standings(race, names):
                async with review.lock:
                    player = await self._slicer.run(review.write(race, racer, seen_until(race, seen, now)))
                yield player

        complete, leads = review.done.is_set(), list(review.state.pace.lead_changes)
        head = RaceAnalysis(
            race=race.code, boards=seen.boards, complete=complete, lead_changes=leads, players=[]
        )
        return head, players()

    def _review(self, race: Race, seen: Sight) -> _Review:
        key = race.code, race.created_at, seen.boards
        review = self._kept.pop(key, None) or self._in_use.get(key)
        if review is None or not review.state.fits(race):
            review = _Review(race, judged=self._analyst.is_on)
        review.size = sum(racer.moves for racer in race.racers.values())
        room = _ACTIONS_KEPT - review.size - sum(each.size for each in self._kept.values())
        while self._kept and (len(self._kept) >= _REVIEWS_KEPT or room < 0):
            _, dropped = self._kept.popitem(last=False)
            dropped.wanted_until = 0
            room += dropped.size
        self._kept[key] = self._in_use[key] = review
        return review
