"""What the store held of each race, tournament and result, in the terms that the checkers need."""

import math
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import msgspec

from freecell_protocol.engine import Board, deal
from freecell_server.features.results.entries import Voided, decode_entry
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.tournaments.machine import MACHINE as TOURNAMENT_MACHINE
from freecell_server.features.trials.machine import MACHINE as TRIAL_MACHINE
from freecell_server.features.trials.rules import events as trial_ev
from freecell_server.runtime import outages
from freecell_server.store import Append, Put

_decode = msgspec.msgpack.Decoder(list[ev.Event]).decode


class Stored(NamedTuple):
    """An event, with the true times between which the store held it."""

    event: ev.Event
    at: float
    lost_at: float
    number: int = 0
    """For an action: its number among its racer's, and the board that it left."""
    board: Board | None = None


class RaceHistory:
    def __init__(self):
        self.ever = []
        self.kept = []
        """The log at the end of the run."""

    def add(self, event, at, lost_at):
        stored = Stored(event, at, lost_at)
        if isinstance(event, ev.Acted):
            earlier = (each for each in reversed(self.ever) if each.board and each.lost_at > at)
            last = next((each for each in earlier if each.event.seat == event.seat), None)
            board = deal(self.opened.deal) if last is None or event.action == "restart" else last.board
            stored = Stored(event, at, lost_at, last.number + 1 if last else 1, board.after(event.steps))
        self.ever.append(stored)
        if lost_at == math.inf:
            self.kept.append(stored)

    @property
    def opened(self):
        return self.ever[0].event

    @property
    def is_quick(self):
        return self.opened.roll_call_at is not None and self.trial is None

    @property
    def trial(self):
        """The code of the trial that it is a try in, if it is one."""
        parent = self.opened.policy and self.opened.policy.parent
        return parent.id if parent and parent.kind == "trial" else None

    def first(self, *kinds):
        """When an event of these kinds was first stored, even if it was lost later."""
        return next((each.at for each in self.ever if isinstance(each.event, kinds)), math.inf)

    def done_at(self, seat):
        """When the room first had no more use for that seat's racer, even if that was lost later."""
        own = (
            each for each in self.ever if isinstance(each.event, ev.Won | ev.Forfeited | ev.Stopped | ev.Left)
        )
        return min([self.first(ev.Finished, ev.Cancelled), *(it.at for it in own if it.event.seat == seat)])

    def actions(self, seat):
        return [each for each in self.kept if each.board and each.event.seat == seat]

    def too_fast(self, pace_ms):
        """The seats of the people who won at under this pace."""
        events = [each.event for each in self.kept]
        programs = {each.seat for each in events if isinstance(each, ev.Joined) and each.bot}
        started_at = next((each.at for each in events if isinstance(each, ev.Started)), None)
        people = dict(self.seats(self.kept)).keys() - programs
        wins = (each for each in events if isinstance(each, ev.Won) and each.seat in people)
        return {win.seat for win in wins if win.at - started_at < pace_ms * len(self.actions(win.seat))}

    def board(self, seat):
        return actions[-1].board if (actions := self.actions(seat)) else deal(self.opened.deal)

    def seats(self, among):
        """Each seat that was taken among these events, and by which player."""
        for event, *_ in among:
            if isinstance(event, ev.Joined):
                yield event.seat, event.player
            elif isinstance(event, ev.Opened) and event.fixture:
                yield from enumerate(reserved.player for reserved in event.fixture.seats)

    @property
    def ends(self):
        return [each for each in self.kept if isinstance(each.event, ev.Finished | ev.Cancelled)]


class TrialHistory:
    def __init__(self):
        self.ever = []
        self.tries = {}
        """The history of each of its rooms by code, in the order in which they were last opened."""

    @property
    def created(self):
        """The latest creation, since the store can lose a daily deal's."""
        return [each.event for each in self.ever if isinstance(each.event, trial_ev.Created)][-1]

    @property
    def first_closed_at(self):
        """Even if the store lost that close later."""
        return next((each.at for each in self.ever if isinstance(each.event, trial_ev.Closed)), math.inf)

    def held(self, *kinds, at=math.inf):
        """The events of these kinds that the store held just before a time, or at the end of the run."""
        # A tail can be lost at the very instant of a commit that the store then keeps.
        held = (it.event for it in self.ever if it.at < at and (at < it.lost_at or it.lost_at == math.inf))
        return [event for event in held if isinstance(event, kinds)]


def events_in(write):
    """What a write adds to the log of a race, a tournament or a trial."""
    decode = {"race": _decode, "tournament": TOURNAMENT_MACHINE.decode, "trial": TRIAL_MACHINE.decode}
    kind = write.key.partition(":")[0] if isinstance(write, Append) else None
    return decode[kind](write.data) if kind in decode else []


def _stored_events(store, kind):
    for batch in store.journal:
        for write in batch.writes:
            if isinstance(write, Append) and write.key.startswith(f"{kind}:"):
                for event in events_in(write):
                    yield write.key.removeprefix(f"{kind}:"), Stored(event, batch.at, batch.lost_at)


def race_histories(store):
    races = defaultdict(RaceHistory)
    for code, stored in _stored_events(store, "race"):
        races[code].add(stored.event, stored.at, stored.lost_at)
    return dict(races)


def trial_histories(store, races):
    trials = defaultdict(TrialHistory)
    for code, stored in _stored_events(store, "trial"):
        trials[code].ever.append(stored)
    for code, race in sorted(races.items(), key=lambda pair: (pair[1].kept or pair[1].ever)[0].at):
        if race.trial is not None:
            trials[race.trial].tries[code] = race
    return dict(trials)


def still_sealed(store, races):
    """The rooms of the trials that are not closed at the end of the run."""
    trials = trial_histories(store, races).values()
    return {code for trial in trials if not trial.held(trial_ev.Closed) for code in trial.tries}


def seconds_until(store, job):
    """By the time that a node last wrote down. A job that is not scheduled has nothing to wait for."""
    if job not in store.due or outages.KEY not in store.records:
        return 0
    return (store.due[job] - msgspec.msgpack.decode(store.records[outages.KEY].value)[0]) / 1000


def beats(store):
    """When each node wrote the service's time down, and what it wrote."""
    for batch in store.journal:
        for write in batch.writes:
            if isinstance(write, Put) and write.key == outages.KEY:
                yield batch.at, msgspec.msgpack.decode(write.value)[0]


def seconds_of_lost_time(store):
    """How far service time has gone back, as when the store loses a jump of it. Jobs can be that late."""
    written = [time for _, time in beats(store)]
    return math.ceil(max((before - after for before, after in pairwise(written)), default=0) / 1000)


def results_log(store):
    return [decode_entry(entry.data) for entry in store.logs.get("results", ())]


def culprits(store):
    """By race, the players who are taken out of it. An empty id among them voids the whole race."""
    latest = {entry.race: entry.culprits for entry in results_log(store) if isinstance(entry, Voided)}
    return defaultdict(set, {race: set(players) for race, players in latest.items()})


def tournament_logs(store):
    decode = TOURNAMENT_MACHINE.decode
    logs = ((key, log) for key, log in store.logs.items() if key.startswith("tournament:"))
    return {key: [event for entry in log for event in decode(entry.data)] for key, log in logs}
