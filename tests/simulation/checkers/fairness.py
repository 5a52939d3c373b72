"""The promises of docs/results.md, from the stored events and the messages, without race/standings.py."""

import math
from collections import defaultdict

from freecell_protocol import to_client, to_server
from freecell_server.features.rooms.rules import events as ev

_DEADLINES = ("time_limit", "grace", "closed")
_TIMING_ERROR_MS = 400
"""Two nodes each know the time to within a round trip, and a step too small to tell from one is taken up."""
_UNSEEN_STEP_MS = 5000
_SECONDS_TO_SEE = 6
"""A node that lives so long after a step has either read the clock or found an outage."""


class _Field:
    """The racers of one room, followed event by event."""

    def __init__(self):
        self.seats, self.ready, self.scripted = set(), set(), set()
        self.won, self.forfeited, self.disqualified = {}, {}, set()
        self._moves, self._home, self._reached = defaultdict(int), defaultdict(int), defaultdict(list)

    def follow(self, stored):
        match event := stored.event:
            case ev.Opened(fixture=fixture) if fixture:
                self.seats.update(range(len(fixture.seats)))
            case ev.Joined():
                self.seats.add(event.seat)
            case ev.BotSeated() | ev.GhostSeated():
                for group in self.seats, self.ready, self.scripted:
                    group.add(event.seat)
            case ev.Left():
                self.seats.remove(event.seat)
            case ev.Readied():
                (self.ready.add if event.ready else self.ready.discard)(event.seat)
            case ev.Acted():
                self._moves[event.seat] += 1
                home = self._home[event.seat] = stored.board.cards_home
                self._reached[event.seat] += [event.at] * (home - len(self._reached[event.seat]))
            case ev.Won():
                self.won[event.seat] = event.at
            case ev.Forfeited():
                self.forfeited[event.seat] = event.at
            case ev.Disqualified():
                self.disqualified.add(event.seat)

    def places(self):
        ranks = {seat: self._rank(seat) for seat in self.seats}
        return {seat: 1 + sum(other < own for other in ranks.values()) for seat, own in ranks.items()}

    def last_left(self):
        left = self.seats - self.forfeited.keys() - self.disqualified
        has_won = len(self.seats) > 1 and len(left) == 1 and not left & {*self.won, *self.scripted}
        return left.pop() if has_won else None

    def _rank(self, seat):
        if seat in self.disqualified:
            return (3,)
        if seat in self.won:
            return 0, self.won[seat], self._moves[seat]
        home = self._home[seat]
        progress = -home, self._reached[seat][home - 1] if home else 0
        return (2, -self.forfeited[seat], progress) if seat in self.forfeited else (1, progress)


def _replay(race):
    """Each kept event with its `seq`, and the field after it."""
    field = _Field()
    for seq, stored in enumerate(race.kept, 1):
        field.follow(stored)
        yield seq, stored.event, field


def _transcripts(world, code=None):
    return [link.transcript for link in world.network.links if code in (None, link.transcript.room)]


def everyone_sees_the_order_that_gives_the_places(world, races):
    """And the last racer left is told that they have won."""
    for code, race in races.items():
        # After a lost tail, a `seq` can name two events.
        views = [view for view in world.views if view.room.code == code and len(race.kept) == len(race.ever)]
        for seq, event, field in _replay(race):
            if isinstance(event, ev.Finished) and event.places != field.places():
                yield f"{code} was placed {event.places}, and its events give {field.places()}"
            for view in (view for view in views if seq in view.orders):
                (order, last_left), places = view.orders[seq], field.places()
                if order != sorted(order, key=places.get) or last_left != field.last_left():
                    yield f"{view.device} showed {order} and {last_left} left in {code}, at {seq}: {places}"


def giving_up_never_gains(world, races):
    for code, race in races.items():
        for _, end, field in _replay(race):
            if isinstance(end, ev.Finished):
                for seat, at in field.forfeited.items():
                    stayed = (each for each in field.seats if field.forfeited.get(each, math.inf) > at)
                    passed = [each for each in stayed if end.places[each] >= end.places[seat]]
                    if set(passed) - field.disqualified and seat not in field.disqualified:
                        yield f"seat {seat} of {code} gave up first, and is not behind {passed}"


def a_race_starts_as_its_settings_say(world, races):
    for code, race in races.items():
        settings, is_arranged = race.opened.settings, race.opened.host is None
        sent = (message for each in _transcripts(world, code) for _, message in each.messages)
        host_started = any(isinstance(message, to_server.Start) for message in sent)
        least = 2 if is_arranged else settings.min_racers if settings.start == "ready" else 1
        wanted = min(least, settings.size)
        for _, event, field in _replay(race):
            if isinstance(event, ev.CountdownBegan):
                is_due = len(field.seats) >= wanted and field.seats <= field.ready
                if not (host_started or (is_due and settings.start == "ready")):
                    yield f"{code} counted down by itself, with {field.ready} of {field.seats} ready"
                needed = min(wanted, len(field.seats))
            elif isinstance(event, ev.Started) and len(field.seats) < needed:
                yield f"{code} started with {len(field.seats)} racers, and counted down for {needed}"


def a_host_decides_no_result(world, races):
    for code, race in ((code, race) for code, race in races.items() if race.opened.fixture is None):
        is_running, is_rated, winners = False, race.opened.settings.unrated is None, set()
        too_fast = race.too_fast(world.fastest_pace_ms)
        for _, event, field in _replay(race):
            if isinstance(event, ev.Started):
                is_running, is_rated = True, is_rated and len(field.seats) > 1 and not field.scripted
            elif isinstance(event, ev.Interrupted) or (isinstance(event, ev.Won) and event.seat in too_fast):
                is_rated = False
            elif is_running and isinstance(event, ev.Cancelled | ev.Disqualified):
                hit = {event.seat} if isinstance(event, ev.Disqualified) else field.seats - field.scripted
                if is_rated or hit & winners:
                    yield f"the host of {code} decided its result: {event}"
            winners = {*field.won, field.last_left()} if is_running else set()


def no_deadline_is_unseen(world, races):
    """A race ends when its viewers were told that it would, and no connected racer is taken for a no-show."""
    for transcript in _transcripts(world):
        told = None
        for _, message in transcript.messages:
            room = getattr(message, "room", None)
            if isinstance(message, to_client.RacerChanged) and told is not None:
                told = message.ends_at
            elif room and room.phase == "running":
                told = room.ends_at
            elif room and room.end_reason in _DEADLINES and told not in (None, room.ends_at):
                yield f"{transcript.device} was told {told}, and {room.code} ended at {room.ends_at}"
        if (seat := _seat_raced_in_calm(world, transcript)) is not None and not _gave_up(world, transcript):
            # A node that thaws can still show someone racing who was forfeited while it was frozen.
            for event, at, *_ in races[transcript.room].kept:
                if isinstance(event, ev.Forfeited) and event.seat == seat and at > world.calm_at + 1:
                    yield f"{transcript.device} was connected to {transcript.room}, and was forfeited"


def _seat_raced_in_calm(world, transcript):
    """The seat of a connection that was shown itself racing after the last fault."""
    seat = next((each.seat for _, each in transcript.messages if isinstance(each, to_client.Seat)), None)
    calm = (each for at, each in transcript.messages if at > world.calm_at)
    racers = (racer for each in calm if isinstance(each, to_client.Snapshot) for racer in each.racers)
    return seat if any((racer.seat, racer.status) == (seat, "racing") for racer in racers) else None


def _gave_up(world, transcript):
    return any(
        isinstance(message, to_server.Forfeit | to_server.Leave | to_server.Withdraw)
        for each in _transcripts(world)
        if each.person == transcript.person and each.room in (None, transcript.room)
        for _, message in each.messages
    )


def _is_seen(world, step_at):
    """A node was awake and lived to note it, no new one took the clock as found, and the note was kept."""
    until = step_at + _SECONDS_TO_SEE
    return (
        step_at not in world.steps_while_frozen
        and any(born < step_at and until < died for born, died in world.lives)
        and not any(step_at < born < until for born, _ in world.lives)
        and not any(step_at < batch.at < until and batch.lost_at < math.inf for batch in world.store.journal)
    )


def a_step_of_the_clock_changes_no_time(world, races):
    """Unless it is marked as interrupted, a room's clock is one fixed distance from the true time.

    No event is timed before the request that caused it was sent, or after it was stored. A short step that
    is not seen cannot be told from time that passed.
    """
    unseen = [ms for at, ms in world.clock_steps if not _is_seen(world, at)]
    most = _TIMING_ERROR_MS + sum(abs(ms) for ms in unseen if abs(ms) <= _UNSEEN_STEP_MS)
    for code, race in races.items():
        if any(isinstance(each.event, ev.Interrupted) for each in race.kept) or not race.ends:
            continue
        sent = {}
        for transcript in _transcripts(world, code):
            seat = None
            for at, message in transcript.messages:
                seat = message.seat if isinstance(message, to_client.Seat) else seat
                if isinstance(message, to_server.Act):
                    sent[seat, message.n] = min(at, sent.get((seat, message.n), math.inf))
        raced = [each for each in race.kept if isinstance(each.event, ev.Started | ev.Acted | ev.Finished)]
        least = max((each.event.at - each.at * 1000 for each in raced), default=-math.inf)
        for each in raced:
            at = sent.get((each.event.seat, each.number)) if each.board else None
            if at is not None and (error := least - (each.event.at - at * 1000)) > most:
                yield f"action {each.number} of seat {each.event.seat} in {code} is {error:.0f} ms out"
