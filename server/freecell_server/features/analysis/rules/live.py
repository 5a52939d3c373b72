"""What spectators have been told of a state, and what is new since they were last told."""

from freecell_protocol.analysis import SeatSplits, Verdict
from freecell_protocol.to_client import Analysis
from freecell_server.features.rooms.rules.state import Race
from freecell_server.steps import Steps

from .history import RacerHistory
from .state import AnalysisState


class LiveAnalysis:
    def __init__(self, race: Race, *, judged: bool) -> None:
        self._state = AnalysisState(race, judged=judged)
        self._versions: dict[int, int] = {}
        self._verdicts: dict[int, Verdict] = {}
        self._splits: dict[int, SeatSplits] = {}
        self._lead_changes = 0
        self._news = Analysis([], [], [])

    def history(self, seat: int) -> RacerHistory:
        return self._state.histories[seat]

    @property
    def has_news(self) -> bool:
        return bool(self._news.verdicts or self._news.splits or self._news.lead_changes)

    def told(self, *, whole: bool) -> Analysis:
        """What the last update found to be new, or everything up to it."""
        if not whole:
            return self._news
        lead_changes = list(self._state.pace.lead_changes)
        return Analysis(list(self._verdicts.values()), list(self._splits.values()), lead_changes, whole)

    def update(self, race: Race, horizon: int) -> Steps[None]:
        """Take in the actions up to the `seq` given, and what the solver has found, in small steps."""
        yield from self._state.catch_up(race, horizon)
        pace = self._state.pace
        fresh, self._lead_changes = pace.lead_change_count - self._lead_changes, pace.lead_change_count
        news = self._news = Analysis([], [], list(pace.lead_changes)[-fresh:] if fresh else [])
        for seat, history in self._state.histories.items():
            if self._versions.get(seat) == history.version:
                continue
            self._versions[seat] = history.version
            if (verdict := history.latest()) is not None and verdict != self._verdicts.get(seat):
                self._verdicts[seat] = verdict
                news.verdicts.append(verdict)
            if (splits := SeatSplits(seat, pace.splits(seat))) != self._splits.get(seat):
                self._splits[seat] = splits
                news.splits.append(splits)
            yield
