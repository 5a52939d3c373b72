"""A race's whole analysis, worked out when someone reads it and kept in memory for the next read."""

import asyncio
import contextlib
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from weakref import WeakValueDictionary

from freecell_protocol.analysis import PlayerAnalysis, RaceAnalysis, Verdict
from freecell_protocol.rooms import Boards, Racer

from ..race.analysis.agenda import Item, for_review
from ..race.analysis.review import dead_ends
from ..race.analysis.study import Study
from ..race.analysis.track import Track
from ..race.exports import standings
from ..race.sight import Sight, horizon, seen_until
from ..race.state import Race
from ..runtime.hosted import Host
from ..steps import Steps
from .analyst import Analyst

_WAIT_SECONDS = 5.0
_LINGER_SECONDS = 15.0
_PAID_SECONDS = 60.0
_REVIEWS_KEPT = 128
_ACTIONS_KEPT = 100_000
_SKIPS_A_TURN = 16


class _Review:
    def __init__(self, race: Race, *, judged: bool) -> None:
        self.study = Study(race, judged=judged)
        self.size = 0
        self.lock = asyncio.Lock()
        self.done = asyncio.Event()
        self.wanted_until = self.paid_until = 0.0
        self._judged = judged
        self._planned: dict[Track, int] = {}
        """How many actions each track had when its agenda was made."""
        self._agendas: dict[Track, tuple[int, Iterator[Item | None]]] = {}
        """With the urgency that each has got to, in the order of their turns."""
        self._verdicts: dict[Track, tuple[int, list[Verdict]]] = {}

    def plan(self) -> None:
        for track in self.study.tracks.values():
            if self._judged and self._planned.get(track) != len(track.actions):
                self._planned[track] = len(track.actions)
                self._agendas[track] = 0, for_review(track)
        (self.done.clear if self._agendas else self.done.set)()

    def next_item(self, busy: set[Track]) -> tuple[Track, Item | None] | None:
        free = [track for track in self._agendas if track not in busy]
        if not free or asyncio.get_running_loop().time() > self.wanted_until:
            return None
        track = min(free, key=lambda track: self._agendas[track][0])
        urgency, agenda = self._agendas.pop(track)
        for skipped, item in enumerate(agenda):
            if item is not None and item.urgency > urgency:
                # Other racers may have something more urgent.
                self._agendas[track] = item.urgency, _before(item, agenda)
                return track, None
            if item is not None or skipped == _SKIPS_A_TURN:
                self._agendas[track] = urgency, agenda
                return track, item
        if not self._agendas:
            self.done.set()
        return track, None

    def write(self, race: Race, racer: Racer, until: int) -> Steps[PlayerAnalysis]:
        track, told = self.study.tracks[racer.seat], []
        for dead_end in dead_ends(race, track, until):
            told.append(dead_end)
            yield
        version, verdicts = self._verdicts.get(track, (-1, []))
        if version != track.version:
            version, verdicts = track.version, []
            for after in range(len(track.visited)):
                verdicts += filter(None, [track.verdict(after)])
                yield
            if self.size <= _ACTIONS_KEPT:
                self._verdicts[track] = version, verdicts
        return PlayerAnalysis(
            seat=racer.seat,
            name=racer.name,
            splits=self.study.pace.splits(racer.seat),
            losing_move=max(told, key=lambda each: each.stayed_ms, default=None),
            dead_ends=told,
            verdicts=verdicts,
        )


def _before(item: Item, agenda: Iterator[Item | None]) -> Iterator[Item | None]:
    yield item
    yield from agenda


class Reviews:
    def __init__(self, analyst: Analyst, host: Host) -> None:
        self._analyst = analyst
        self._clock = host.clock
        self._slicer = host.slicer
        self._kept: OrderedDict[tuple[str, int, Boards], _Review] = OrderedDict()
        self._in_use: WeakValueDictionary[tuple[str, int, Boards], _Review] = WeakValueDictionary()
        """Also those that are no longer kept but are still being sent, so that none is made twice."""

    def __len__(self) -> int:
        return len(self._kept)

    async def read(
        self, race: Race, names: Mapping[str, str], seen: Sight, pay: Callable[[], None]
    ) -> tuple[RaceAnalysis, AsyncIterator[PlayerAnalysis]]:
        """The analysis without its players, and then each of those, written when it is asked for.

        Waits a few seconds for the solver.
        `pay` is called at most once a minute for a race, and only if it needs the solver. It may refuse.
        """
        began, now = asyncio.get_running_loop().time(), self._clock.now() + race.stepped
        review = self._review(race, seen)
        async with review.lock:
            until = await self._slicer.run(horizon(race, seen, now))
            await self._slicer.run(review.study.catch_up(race, until))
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

        complete, leads = review.done.is_set(), list(review.study.pace.lead_changes)
        head = RaceAnalysis(
            race=race.code, boards=seen.boards, complete=complete, lead_changes=leads, players=[]
        )
        return head, players()

    def _review(self, race: Race, seen: Sight) -> _Review:
        key = race.code, race.created_at, seen.boards
        review = self._kept.pop(key, None) or self._in_use.get(key)
        if review is None or not review.study.fits(race):
            review = _Review(race, judged=self._analyst.is_on)
        review.size = sum(entrant.moves for entrant in race.entrants.values())
        room = _ACTIONS_KEPT - review.size - sum(each.size for each in self._kept.values())
        while self._kept and (len(self._kept) >= _REVIEWS_KEPT or room < 0):
            _, dropped = self._kept.popitem(last=False)
            dropped.wanted_until = 0
            room += dropped.size
        self._kept[key] = self._in_use[key] = review
        return review
