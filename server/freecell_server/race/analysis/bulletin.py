"""What spectators have been told of a study, and what is new since they were last told."""

from freecell_protocol.analysis import SeatSplits, Verdict
from freecell_protocol.to_client import Analysis

from ...steps import Steps
from ..state import Race
from .study import Study
from .track import Track


class Bulletin:
    def __init__(self, race: Race, *, judged: bool) -> None:
        self._study = Study(race, judged=judged)
        self._versions: dict[int, int] = {}
        self._verdicts: dict[int, Verdict] = {}
        self._splits: dict[int, SeatSplits] = {}
        self._lead_changes = 0
        self._news = Analysis([], [], [])

    def track(self, seat: int) -> Track:
        return self._study.tracks[seat]

    @property
    def has_news(self) -> bool:
        return bool(self._news.verdicts or self._news.splits or self._news.lead_changes)

    def told(self, *, whole: bool) -> Analysis:
        """What the last update found to be new, or everything up to it."""
        if not whole:
            return self._news
        lead_changes = list(self._study.pace.lead_changes)
        return Analysis(list(self._verdicts.values()), list(self._splits.values()), lead_changes, whole)

    def update(self, race: Race, horizon: int) -> Steps[None]:
        """Take in the actions up to the `seq` given, and what the solver has found, in small steps."""
        yield from self._study.catch_up(race, horizon)
        pace = self._study.pace
        fresh, self._lead_changes = pace.lead_change_count - self._lead_changes, pace.lead_change_count
        news = self._news = Analysis([], [], list(pace.lead_changes)[-fresh:] if fresh else [])
        for seat, track in self._study.tracks.items():
            if self._versions.get(seat) == track.version:
                continue
            self._versions[seat] = track.version
            if (verdict := track.latest()) is not None and verdict != self._verdicts.get(seat):
                self._verdicts[seat] = verdict
                news.verdicts.append(verdict)
            if (splits := SeatSplits(seat, pace.splits(seat))) != self._splits.get(seat):
                self._splits[seat] = splits
                news.splits.append(splits)
            yield
