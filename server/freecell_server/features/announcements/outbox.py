"""Which events are announced. The log holds no text, so what is sent has today's names and nothing sealed."""

import hashlib

import msgspec

from freecell_protocol.events import AnnouncementType
from freecell_server.features.tournaments.rules import events as tournament
from freecell_server.features.tournaments.rules.state import Tournament
from freecell_server.features.trials.rules import events as trial
from freecell_server.features.trials.rules.state import Trial
from freecell_server.store import Append, Commit, Schedule

LOG, JOB = "announcements", "announce"
BACKLOG = 500

_OF_TOURNAMENTS: dict[type, AnnouncementType] = {
    tournament.Created: "tournament.created",
    tournament.CheckInOpened: "tournament.check_in",
    tournament.Began: "tournament.started",
    tournament.Finished: "tournament.finished",
    tournament.Cancelled: "tournament.cancelled",
}
_OF_TRIALS: dict[type, AnnouncementType] = {
    trial.Created: "trial.created",
    trial.Opened: "trial.started",
    trial.Closed: "trial.closed",
    trial.Cancelled: "trial.cancelled",
}


class Pending(msgspec.Struct, frozen=True, array_like=True):
    type: AnnouncementType
    code: str
    seq: int
    at: int

    @property
    def id(self) -> str:
        """The same on every try, and if the store loses it and it happens again."""
        return "msg_" + hashlib.sha256(f"{self.type} {self.code} {self.seq}".encode()).hexdigest()[:24]

    @property
    def reference(self) -> str:
        return f"{self.type.partition('.')[0]}:{self.code}"


def of_tournament(commit: Commit, event: tournament.Event, t: Tournament) -> None:
    """A knockout is created and cancelled with its group stage, which has said so."""
    if (kind := _OF_TOURNAMENTS.get(type(event))) is None or not t.settings.public:
        return
    if kind == "tournament.finished" and t.finishes > 1:
        kind = "tournament.corrected"
    if t.group_stage is None or t.has_begun or kind == "tournament.started":
        _add(commit, Pending(kind, t.code, t.seq, t.at))


def of_trial(commit: Commit, event: trial.Event, t: Trial) -> None:
    """Of a daily deal, only the close is news."""
    if (kind := _OF_TRIALS.get(type(event))) is None or not t.settings.public:
        return
    if t.day is None or kind == "trial.closed":
        _add(commit, Pending(kind, t.code, t.seq, t.at))
    if t.day is None and kind == "trial.created" and t.stage == "open":
        _add(commit, Pending("trial.started", t.code, t.seq, t.at))


def _add(commit: Commit, pending: Pending) -> None:
    commit.writes += [Append(LOG, msgspec.msgpack.encode(pending), BACKLOG), Schedule(JOB, pending.at)]
