"""The rules of a room that has a parent: following it, the roll call, and who counts as a no-show."""

from . import commands as cmd
from . import events as ev
from .state import Race, RacerState


def steer(race: Race, command: cmd.Steer, now: int) -> list[ev.Event]:
    if race.is_over or command.version <= race.steered:
        return []
    if command.seats is None or (command.walkover and not race.started):
        return [ev.Cancelled(now, "host")]
    events: list[ev.Event] = []
    for seat, racer in race.racers.items():
        wanted = command.seats[seat]
        if wanted is None and not race.started:
            events.append(ev.Left(now, seat, removed=True))
        elif seat in command.withdrawn:
            if racer.status == "racing":
                events.append(ev.Forfeited(now, seat))
        elif wanted is None and racer.status != "disqualified":
            events.append(ev.Disqualified(now, seat))
        elif wanted is not None and wanted.holder(seat) != racer.player:
            events.append(ev.Reassigned(now, seat, wanted.holder(seat), wanted.bot))
            if wanted.player is None and race.phase == "open":  # The name was given back.
                events.append(ev.Readied(now, seat, False))
    return [*events, ev.Steered(now, command.version, command.no_show_at)]


def roll_call(race: Race, at: int) -> list[ev.Event]:
    """Everyone is ready, or the no-show deadline has come: race without the rest, if that leaves a race."""
    missing = [racer for racer in race.racers.values() if not racer.ready]
    if len(race.racers) - len(missing) < min(2, race.settings.size):
        return [ev.Cancelled(at, "no_show")]
    gone = [ev.Left(at, racer.seat, removed=True) for racer in missing]
    return [*gone, ev.CountdownBegan(at, at + race.settings.countdown * 1000)]


def yet_to_arrive(race: Race) -> list[RacerState]:
    """Those who will be no-shows unless they turn up."""
    racers = race.racers.values() if race.policy.arrive_ms is not None else ()
    return [racer for racer in racers if racer.status == "racing" and not _showed(race, racer)]


def _showed(race: Race, racer: RacerState) -> bool:
    """Someone who has been connected is thinking, not absent. Edition 1 asks for a move."""
    return racer.moves > 0 or (race.edition > 1 and racer.arrived)


def places_of_those_who_showed(race: Race) -> dict[int, int]:
    """By seat, for a room that is over. Whoever never turned up is a no-show, unless they had no time to."""
    if not race.started:
        return {seat: 1 for seat, racer in race.racers.items() if racer.ready}
    cut_short = race.policy.is_duel and race.end_reason != "time_limit"
    return {
        seat: racer.place or 1
        for seat, racer in race.racers.items()
        if _showed(race, racer) or (cut_short and racer.status == "unfinished")
    }
