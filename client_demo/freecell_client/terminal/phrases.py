"""Rooms and their rules in words."""

from freecell_protocol.rooms import Racer, Room, Settings

from ..wording import ordinal, outcome

_ENDINGS = {
    "all_done": "Everyone is done.",
    "time_limit": "The time limit ran out.",
    "grace": "The time after the first finish ran out.",
    "host": "The host cancelled this room.",
    "empty": "This room closed when everyone left.",
    "abandoned": "This room closed because nothing was happening.",
}
_FIXTURE_ENDINGS = {
    "host": "The tournament called this game off.",
    "no_show": "Too few were ready by the no-show deadline.",
    "grace": "The game is over.",
    "all_done": "The game is over.",
}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def duration(seconds: int) -> str:
    if seconds < 60 or seconds % 60:
        return f"{seconds} s"
    return f"{seconds // 60} min" if seconds % 3600 else f"{seconds // 3600} h"


def spectating(delay: int | None) -> str:
    if delay is None:
        return "after the race"
    return f"{duration(delay)} late" if delay else "live"


def rules(settings: Settings) -> list[str]:
    """The rules in force, a few words each."""
    aids = {"Undo": settings.undo, "hints": settings.hints, "autoplay": settings.autoplay}
    grace = f"{duration(settings.grace)} after " if settings.grace else "until "
    return [
        "A winnable deal, secret until the start" if settings.deal is None else f"Deal {settings.deal}",
        f"{duration(settings.time_limit)}, or {grace}the first finish",
        ", ".join(f"{aid} {'on' if allowed else 'off'}" for aid, allowed in aids.items()),
        f"Empty columns {'double' if settings.supermove == 'doubling' else 'add to'} what can move",
        f"Racers see each other's {settings.rivals}",
        f"Spectators see boards {spectating(settings.spectator_delay)}",
    ]


def ending(room: Room) -> str:
    return (_ENDINGS | _FIXTURE_ENDINGS if room.fixture else _ENDINGS).get(room.end_reason or "", "")


def own_result(me: Racer) -> str:
    place = "" if me.place is None else f" {ordinal(me.place)}"
    if me.status == "finished":
        return f"You finished{place} in {outcome(me)}, with {count(me.moves, 'move')}."
    if me.status == "unfinished":
        return f"You came{place}, with {count(me.cards_home, 'card')} home."
    return {"forfeited": "You forfeited.", "disqualified": "You were disqualified."}.get(me.status, "")
