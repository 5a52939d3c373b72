"""A race as far as one kind of viewer may see it.

Nothing is inferred from an action that is past the viewer's horizon, so live and delayed viewers never
share a state.
"""

from collections import deque
from heapq import heapify, heappop, heapreplace
from itertools import takewhile

from freecell_server.features.rooms.rules.events import Acted
from freecell_server.features.rooms.rules.state import Race, RacerState
from freecell_server.steps import Steps

from .history import RacerHistory
from .pace import Pace


class AnalysisState:
    def __init__(self, race: Race, *, judged: bool) -> None:
        """The race has started, so its seats are final."""
        self.histories = {seat: RacerHistory(seat, race.opening, judged=judged) for seat in race.racers}
        self.pace = Pace(race.racers)
        self._held: dict[int, deque[tuple[int, Acted]]] = {seat: deque() for seat in race.racers}
        """Actions that are past the horizon."""
        self._newest: dict[int, tuple[int, Acted]] = {}

    def fits(self, race: Race) -> bool:
        """Whether `race` holds the actions seen so far. A log can lose its tail when Redis fails over."""
        return self.histories.keys() == race.racers.keys() and all(
            next((each for each in race.racers[seat].newest_first() if each[0] <= newest[0]), None) == newest
            for seat, newest in self._newest.items()
        )

    def catch_up(self, race: Race, horizon: int) -> Steps[None]:
        """Take in the actions up to the `seq` given, in small steps. It may be dropped after any of them."""
        for racer in race.racers.values():
            self._collect(racer)
            yield
        heads = [(held[0][0], seat) for seat, held in self._held.items() if held]
        heapify(heads)
        while heads and heads[0][0] <= horizon:
            seat = heads[0][1]
            held, history = self._held[seat], self.histories[seat]
            _, acted = held.popleft()
            history.add(acted)
            self.pace.note(seat, history.cards_home, race.since_start(acted.at))
            if held:
                heapreplace(heads, (held[0][0], seat))
            else:
                heappop(heads)
            yield

    def _collect(self, racer: RacerState) -> None:
        after, _ = self._newest.get(racer.seat, (0, None))
        if fresh := list(takewhile(lambda each: each[0] > after, racer.newest_first())):
            self._newest[racer.seat] = fresh[0]
            self._held[racer.seat] += reversed(fresh)
