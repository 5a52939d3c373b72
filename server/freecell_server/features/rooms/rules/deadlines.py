"""What happens without anyone asking: the countdown, the start, scripted moves and the end.

    open <-> countdown -> running -> finished
      \\----------\\-----------\\----> cancelled

Each of these events carries the time at which it was due, not the time at which a node noticed.
"""

import zlib
from typing import Literal, NamedTuple

from freecell_protocol.engine import IllegalMove
from freecell_protocol.rooms import EndReason

from . import events as ev
from . import roll_call
from .decide import acted
from .standings import judge_unrated, places
from .state import Race, RacerState

_CLOSE_SPREAD_MS = 3000


class _Next(NamedTuple):
    at: int
    what: EndReason | Literal["countdown", "too_few", "start", "roll_call", "arrival"] | RacerState


def due_at(race: Race) -> int | None:
    """When something next happens by itself, if anything will."""
    return None if (due := _next(race)) is None else max(race.at, due.at)


def slack(race: Race, due: int) -> int:
    """Thousands of rooms may share their parent's close, so each takes its own moment to notice it."""
    return zlib.crc32(race.code.encode()) % _CLOSE_SPREAD_MS if due == race.closes_at else 0


def is_routine(race: Race, event: ev.Event) -> bool:
    """Whether this event, which led to `race`, is known to move no deadline. Any that is not named here may.

    A first action ends the wait for a racer's arrival, and a scripted one makes the next one due.
    """
    if type(event) is not ev.Acted:
        return False
    racer = race.racers[event.seat]
    return racer.moves > 1 and not racer.script


def due_events(race: Race) -> list[ev.Event]:
    """What happens at `due_at`."""
    if (due := _next(race)) is None:
        return []
    at, what = max(race.at, due.at), due.what
    match what:
        case RacerState():
            try:
                return acted(what, what.script[what.moves][1], at)
            except IllegalMove:
                return [ev.Forfeited(at, what.seat)]
        case "countdown":
            return [ev.CountdownBegan(at, at + race.settings.countdown * 1000)]
        case "roll_call":
            return roll_call.roll_call(race, at)
        case "too_few":
            return [ev.Cancelled(at, "no_show") if race.policy.has_roll_call else ev.CountdownStopped(at)]
        case "arrival":
            return [ev.Forfeited(at, racer.seat) for racer in roll_call.yet_to_arrive(race)]
        case "start":
            return [ev.Started(at)]
        case "closed" if not race.started:
            return [ev.Cancelled(at, what)]
        case "host" | "empty" | "abandoned" | "no_show" | "moderator":
            return [ev.Cancelled(at, what)]
        case "all_done" | "time_limit" | "grace" | "closed":
            return [ev.Finished(at, what, places(race), judge_unrated(race, ended=True))]


def ends_at(race: Race) -> int | None:
    """The deadline of a running race, or when it ended."""
    return _deadline(race).at if race.phase == "running" else race.ended_at


def _next(race: Race) -> _Next | None:
    if race.is_over:
        return None
    if race.phase == "running":
        return _next_while_running(race)
    due = _next_before_start(race)
    if race.closes_at is not None and (due is None or race.closes_at <= due.at):
        return _Next(race.closes_at, "closed")
    return due


def _next_before_start(race: Race) -> _Next | None:
    if race.policy.has_roll_call and race.starts_at is None:
        if race.roll_call_at is None:
            return None
        everyone = all(racer.ready for racer in race.racers.values())
        return _Next(race.at if everyone else race.roll_call_at, "roll_call")
    lost_its_host = race.host is None and not race.policy.has_roll_call
    if lost_its_host or (race.phase == "countdown" and not race.racers):
        return _Next(race.at, "empty")
    if race.starts_at is not None:
        too_few = len(race.racers) < race.quorum
        return _Next(race.at, "too_few") if too_few else _Next(race.starts_at, "start")
    if race.starts_by_itself:
        return _Next(race.at, "countdown")
    return _Next(race.at + race.idle_ms, "abandoned")


def _next_while_running(race: Race) -> _Next:
    racers = race.racers.values()
    # Nobody waits for the server's bots and ghosts, unless they are all that there is to watch.
    awaited = [racer for racer in racers if not racer.is_scripted] or racers
    if sum(racer.status == "racing" for racer in awaited) < (2 if race.policy.is_duel else 1):
        return _Next(race.at, "all_done")
    due = [_deadline(race)]
    if race.no_show_at is not None and roll_call.yet_to_arrive(race):
        # A pause lifts this deadline too, and a resume or an extension puts it off.
        at = max((race.starts_at or 0) + (race.policy.arrive_ms or 0), race.no_show_at) + race.lost_ms
        due.append(_Next(at, "arrival"))
    for bot in racers:
        if bot.moves < len(bot.script) and bot.status == "racing":
            due.append(_Next((race.starts_at or 0) + bot.script[bot.moves][0], bot))
    return min(due, key=lambda each: each.at)


def _deadline(race: Race) -> _Next:
    deadline = _Next((race.starts_at or 0) + race.settings.time_limit * 1000, "time_limit")
    if race.closes_at is not None and race.closes_at < deadline.at:
        deadline = _Next(race.closes_at, "closed")
    for racer in race.racers.values():
        if racer.won_at is not None and (at := racer.won_at + race.settings.grace * 1000) < deadline.at:
            deadline = _Next(at, "grace")
    return deadline
