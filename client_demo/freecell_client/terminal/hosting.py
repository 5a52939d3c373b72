"""Which of a host's controls are worth offering. The server refuses the rest."""

from freecell_protocol.rooms import Racer

from ..sdk.room import Room


def can_cancel(room: Room) -> bool:
    people = (racer for racer in room.racers.values() if not racer.is_scripted)
    return _can_intervene(room) and all(racer.status != "finished" for racer in people)


def can_disqualify(room: Room, racer: Racer) -> bool:
    return _can_intervene(room) and racer.seat != room.seat and racer.status in ("racing", "forfeited")


def _can_intervene(room: Room) -> bool:
    """No host decides a rated race, or takes away a win."""
    is_rated = room.phase == "running" and room.info.unrated is None
    return room.is_host and not room.is_over and not is_rated and room.info.last_left is None
