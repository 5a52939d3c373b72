"""Splits and lead changes, which need only the number of cards home."""

from collections import deque
from collections.abc import Iterable

from freecell_protocol.analysis import SPLITS, LeadChange, Split

LEAD_CHANGES_KEPT = 500


class Pace:
    def __init__(self, seats: Iterable[int]) -> None:
        self.lead_changes: deque[LeadChange] = deque(maxlen=LEAD_CHANGES_KEPT)
        self.lead_change_count = 0
        """Including those that are no longer kept."""
        self._home = dict.fromkeys(seats, 0)
        self._times: dict[int, list[int]] = {seat: [] for seat in self._home}

    def note(self, seat: int, cards_home: int, time_ms: int) -> None:
        """Everyone's actions must come in the order in which they were made."""
        if cards_home == self._home[seat]:
            return
        self._home[seat] = cards_home
        times = self._times[seat]
        times += [time_ms for cards in SPLITS[len(times) :] if cards <= cards_home]
        most = max(self._home.values())
        leaders = [each for each, home in self._home.items() if home == most]
        if len(leaders) == 1 and not (self.lead_changes and self.lead_changes[-1].seat == leaders[0]):
            self.lead_changes.append(LeadChange(time_ms=time_ms, seat=leaders[0], cards_home=most))
            self.lead_change_count += 1

    def splits(self, seat: int) -> list[Split]:
        times = self._times[seat]
        return [Split(cards, times[i] if i < len(times) else None) for i, cards in enumerate(SPLITS)]
