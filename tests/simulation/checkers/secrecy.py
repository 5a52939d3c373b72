"""The table of who sees what in docs/playing.md, held against every message without race/sight.py."""

import math

import msgspec

from freecell_protocol import to_client, to_server
from freecell_protocol.engine import Board, deal
from freecell_protocol.reports import Replay
from freecell_server.features.rooms.rules import events as ev
from tests.simulation.history import beats

_CLOCK_ERROR_MS = 150
"""A node knows the store's clock to within half a round trip, and drifts between readings."""
_NEVER = math.inf


def nobody_sees_what_they_may_not(world, races):
    written = list(beats(world.store))
    for transcript in (link.transcript for link in world.network.links):
        if transcript.room in races:
            viewer = _Viewer(written, races[transcript.room])
            for at, message in transcript.messages:
                if leak := viewer.read(at, message):
                    yield f"{transcript.device} saw {leak} in {transcript.room} at {at:.3f}"
    for page in (page for page in world.pages if page.path.endswith("/replay")):
        at, replay = page.at, msgspec.json.decode(page.body, type=Replay)
        viewer = _Viewer(written, races[replay.report.race])
        leaks = [viewer.sees_deal(at, replay.report.deal)]
        for run in replay.runs:
            leaks.append(viewer.sees_move(at, run.seat, number=len(run.actions)))
        yield from (f"a replay over HTTP showed {leak} at {at:.3f}" for leak in leaks if leak)


def _done_at(race, player):
    """When a racer first stopped racing. After a lost tail, a seat's number can pass to someone else."""
    sitters = {}
    for each in race.ever:
        sitters.update(race.seats([each]))
        done = isinstance(each.event, ev.Won | ev.Forfeited | ev.Stopped | ev.Disqualified | ev.Left)
        if done and sitters.get(each.event.seat) == player:
            return each.at
    # Someone whose seat the store lost, and who got no other, is a spectator from then on.
    return max(each.lost_at for each in race.ever if player in dict(race.seats([each])).values())


class _Viewer:
    """Each method gives what was shown wrongly, if anything."""

    def __init__(self, beats, race):
        self._beats = beats
        self._race = race
        self._settings = race.opened.settings
        self._started_at = race.first(ev.Started)
        self._over_at = race.first(ev.Finished, ev.Cancelled)
        self._seats = set()
        self._done_at = 0.0
        self._caster = False
        self._boards = {}

    def read(self, at, message):
        match message:
            case to_client.Welcome(player=player) if player is not None:
                race = self._race
                self._seats = {seat for seat, sitter in race.seats(race.ever) if sitter == player.id}
                if self._seats:
                    self._done_at = _done_at(race, player.id)
            case to_server.Watch():
                self._caster = message.caster_key is not None
            case to_client.Snapshot():
                self._boards = {cards.seat: Board(cards.piles) for cards in message.cards}
                leaks = (self.sees_move(at, seat, board=board) for seat, board in self._boards.items())
                return self.sees_deal(at, message.room.deal) or next(filter(None, leaks), None)
            case to_client.RoomChanged():
                return self.sees_deal(at, message.room.deal)
            case to_client.Moved() if message.steps or message.restart:
                return self.sees_move(at, message.seat, number=message.moves)
            case to_client.Delayed():
                board = deal(self._race.opened.deal) if message.restart else self._boards[message.seat]
                self._boards[message.seat] = board.after(message.steps)
                return self.sees_move(at, message.seat, board=self._boards[message.seat])
        return None

    def sees_deal(self, at, number):
        secret = self._settings.deal is None and at < self._started_at
        return "the number of a drawn deal before the start" if secret and number is not None else None

    def sees_move(self, at, seat, *, number=None, board=None):
        """A seat's cards, given as how many actions led to them or as a board."""
        if at < self._started_at:
            return "cards before the start"
        if (wait := self._wait(at, seat)) == 0:
            return None
        if wait == _NEVER:
            return f"the cards of seat {seat}"
        if number == 0 or board == deal(self._race.opened.deal):
            return None
        # A step that no node was there to see is an outage, and service time jumps with it.
        lead = max(written - when * 1000 for when, written in self._beats if when <= at)
        *_, opened = (it.event for it in self._race.ever if isinstance(it.event, ev.Opened) and it.at <= at)
        latest = (at - wait) * 1000 + lead + opened.stepped + _CLOCK_ERROR_MS
        old = (each for each in self._race.ever if each.board and each.event.at <= latest)
        if any(each.event.seat == seat and (each.number == number or each.board == board) for each in old):
            return None
        return f"cards of seat {seat} that were not {wait} s old"

    def _wait(self, at, seat):
        """For how many seconds a move of that seat is secret."""
        if at >= self._over_at or seat in self._seats or (self._seats and self._settings.rivals == "boards"):
            return 0
        if at < self._done_at:
            return _NEVER
        if self._caster:
            return 0
        return _NEVER if self._settings.spectator_delay is None else self._settings.spectator_delay
