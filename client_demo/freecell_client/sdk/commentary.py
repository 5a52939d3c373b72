"""A room's live analysis, as far as it has been told."""

from freecell_protocol import to_client
from freecell_protocol.analysis import LeadChange, Split, Verdict

_LEAD_CHANGES_KEPT = 500


class Commentary:
    def __init__(self) -> None:
        self.verdicts: dict[int, Verdict] = {}
        self.splits: dict[int, list[Split]] = {}
        self.lead_changes: list[LeadChange] = []

    def apply(self, news: to_client.Analysis) -> None:
        if news.whole:
            self.verdicts, self.splits, self.lead_changes = {}, {}, []
        self.verdicts |= {verdict.seat: verdict for verdict in news.verdicts}
        self.splits |= {each.seat: each.splits for each in news.splits}
        self.lead_changes = (self.lead_changes + news.lead_changes)[-_LEAD_CHANGES_KEPT:]
