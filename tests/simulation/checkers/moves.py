"""The promises about moves, judged from each racer's own record against the store's."""

import math
from collections import defaultdict
from typing import NamedTuple

from freecell_protocol import to_client, to_server
from freecell_server.features.rooms.rules import events as ev

RECOVERY_SECONDS = 10
"""How long after the last fault a client may take to be back with its moves."""
_GIVING_UP = (ev.Forfeited, ev.Stopped)


class Acknowledged(NamedTuple):
    device: str
    room: str
    seat: int
    number: int
    action: object
    at: float

    def __str__(self):
        return f"{self.device}'s action {self.number} in {self.room}, acknowledged at {self.at:.3f},"

    def copies(self, among):
        found = (each for each in among if each.number == self.number)
        return [each for each in found if (each.event.seat, each.event.action) == (self.seat, self.action)]


def acknowledgements(world):
    for transcript in (link.transcript for link in world.network.links):
        seat, sent = None, {}
        for at, message in transcript.messages:
            number = None
            match message:
                case to_client.Seat():
                    seat = message.seat
                case to_server.Act():
                    sent[message.n] = message.action
                case to_client.Moved() if message.seat == seat:
                    number = message.moves
                case to_client.Ack():
                    number = message.n
            if number in sent:
                yield Acknowledged(transcript.device, transcript.room, seat, number, sent[number], at)


def no_acknowledged_move_is_lost(world, races):
    """The store had it before the racer was told, so only the store itself can lose it."""
    for ack in acknowledgements(world):
        if not any(copy.at <= ack.at for copy in ack.copies(races[ack.room].ever)):
            yield f"{ack} was not in the store"


def a_lost_tail_is_mended(world, races):
    for ack in acknowledgements(world):
        race = races[ack.room]
        if ack.copies(race.ever) and not ack.copies(race.kept) and not _beyond_mending(world, race, ack):
            yield f"{ack} was lost by the store and never came back"


def _beyond_mending(world, race, ack):
    """The exceptions that docs/operations.md lists under "A lost tail"."""
    person = ack.device.partition("/")[0]
    views = [
        view for view in world.views if view.room.code == ack.room and view.device.startswith(f"{person}/")
    ]
    if len(views) > 1 or any(view.left for view in views):
        return True
    lost_at = max(copy.lost_at for copy in ack.copies(race.ever))
    stored_at = max((copy.at for copy in ack.copies(race.ever) if copy.at <= ack.at), default=ack.at)
    seatings = [each for each in race.ever if ack.seat in dict(race.seats([each])) and each.at <= stored_at]
    if seatings[-1].lost_at < math.inf:
        return True
    # A client gives up the moves that are refused, even if the store then loses what refused them.
    since = (each for each in race.ever if each.lost_at > lost_at)
    stopped = min(
        (each.at for each in since if _stops(each.event, ack.seat, race.opened.fixture)), default=math.inf
    )
    gave_up = any(
        isinstance(event, _GIVING_UP) and event.seat == ack.seat and at <= stopped
        for event, at, *_ in race.kept
    )
    too_soon = stopped < max(lost_at, world.calm_at) + RECOVERY_SECONDS
    return too_soon and not (gave_up and race.opened.fixture is None)


def _stops(event, seat, fixture):
    """In a tournament's room, a racer whose arrival was not stored is forfeited as a no-show."""
    own = (ev.Disqualified, ev.Left, ev.Forfeited) if fixture else (ev.Disqualified, ev.Left)
    return isinstance(event, ev.Finished | ev.Cancelled) or (isinstance(event, own) and event.seat == seat)


def no_move_is_applied_twice(world, races):
    """A racer's nth stored action is one that they sent as their nth."""
    sent = defaultdict(set)
    for transcript in (link.transcript for link in world.network.links):
        seat = None
        for _, message in transcript.messages:
            if isinstance(message, to_client.Seat):
                seat = message.seat
            elif isinstance(message, to_server.Act):
                sent[transcript.room, seat].add((message.n, message.action))
    for code, race in races.items():
        for seat, _ in race.seats(race.kept):
            for stored in race.actions(seat):
                if (stored.number, stored.event.action) not in sent[code, seat]:
                    yield f"seat {seat} of {code} never sent {stored.event.action} as action {stored.number}"
