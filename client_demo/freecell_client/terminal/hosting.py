"""What a host is told in advance: whether a new room is rated, and which controls are worth offering."""

from collections.abc import Iterable

from freecell_protocol.rooms import Racer, RoomInfo, Settings, Unrated


def unrated_because(settings: Settings, *, seated: bool) -> Unrated | None:
    """For a room that is yet to be created, by a host who will race in it or not."""
    return settings.unrated or ("caster" if settings.caster and seated else None)


def can_cancel(info: RoomInfo, racers: Iterable[Racer]) -> bool:
    return _can_intervene(info) and all(racer.status != "finished" or racer.is_scripted for racer in racers)


def can_disqualify(info: RoomInfo, racer: Racer) -> bool:
    return _can_intervene(info) and racer.status in ("racing", "forfeited")


def _can_intervene(info: RoomInfo) -> bool:
    """No host decides a rated race, or takes away a win."""
    is_rated = info.phase == "running" and info.unrated is None
    return info.phase not in ("finished", "cancelled") and not is_rated and info.last_left is None
