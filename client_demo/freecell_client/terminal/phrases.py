"""Rooms and their rules in words."""

from freecell_protocol.ratings import RatingChange
from freecell_protocol.rooms import RATED_DELAY, Parent, Racer, RoomInfo, Settings

from ..sanitise import sanitise
from ..wording import clock, ghost_mark, ordinal, outcome
from .text_layout import clip

_ENDINGS = {
    "all_done": "Everyone is done.",
    "time_limit": "The time limit ran out.",
    "grace": "The time after the first finish ran out.",
    "host": "The host cancelled this room.",
    "empty": "This room closed when everyone left.",
    "abandoned": "This room closed because nothing was happening.",
    "no_show": "Too few of the racers came.",
    "closed": "The trial closed.",
    "moderator": "A moderator cancelled this room.",
}
_TOURNAMENT_ENDINGS = {
    "host": "The tournament called this game off.",
    "no_show": "Too few were ready by the no-show deadline.",
    "grace": "The game is over.",
    "all_done": "The game is over.",
}
_TRIAL_ENDINGS = {
    "host": "An organiser cancelled the trial.",
    "no_show": "You were not ready in time, so no try is used.",
    "all_done": "The try is over.",
}
_UNRATED = {
    "deal": "the deal is chosen",
    "hints": "hints are on",
    "rivals": "rivals' boards are shown",
    "delay": f"spectator delay under {RATED_DELAY} s",
    "caster": "a racer has the caster link",
    "bots": "a bot or a ghost has a seat",
    "alone": "it takes two people",
    "pace": "a win was too fast for a person",
    "interrupted": "the server was out a while",
}


def trial_of(room: RoomInfo) -> Parent | None:
    """The trial in which this room is a try."""
    return room.parent if room.parent is not None and room.parent.kind == "trial" else None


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
    grace = f"{duration(settings.grace)} after " if settings.grace else "until "
    return [
        "A winnable deal, secret until the start" if settings.deal is None else f"Deal {settings.deal}",
        f"{duration(settings.time_limit)}, or {grace}the first finish",
        *_card_rules(settings),
        f"Racers see each other's {settings.rivals}",
        f"Spectators see boards {spectating(settings.spectator_delay)}",
    ]


def try_rules(settings: Settings) -> list[str]:
    """The same for a try in a trial, which has no rivals or spectators."""
    limit = f"{duration(settings.time_limit)}, or until the trial closes"
    return ["A winnable deal, sealed until the close", limit, *_card_rules(settings)]


def _card_rules(settings: Settings) -> list[str]:
    aids = {"Undo": settings.undo, "hints": settings.hints, "autoplay": settings.autoplay}
    return [
        ", ".join(f"{aid} {'on' if allowed else 'off'}" for aid, allowed in aids.items()),
        f"Empty columns {'double' if settings.supermove == 'doubling' else 'add to'} what can move",
    ]


def deal_mark(room: RoomInfo) -> str:
    """`#617` and a gap, or nothing while the number is secret."""
    return "" if room.deal is None else f"#{room.deal}  "


def ending(room: RoomInfo) -> str:
    special = _TOURNAMENT_ENDINGS if room.fixture else _TRIAL_ENDINGS if trial_of(room) else {}
    return "" if room.end_reason is None else (_ENDINGS | special).get(room.end_reason, "It is over.")


def place_in(room: RoomInfo, racer: Racer) -> str:
    """Empty in a try, where being first of one would pass for a place in the trial."""
    return "" if racer.place is None or trial_of(room) else ordinal(racer.place)


def own_result(room: RoomInfo, me: Racer) -> str:
    place = f" {place_in(room, me)}".rstrip()
    if me.seat == room.last_left:
        return "You won as the last racer left."
    if me.too_fast:
        return f"You finished{place}, but too fast for a person, so your time does not count."
    if me.status == "finished":
        return f"You finished{place} in {outcome(me)}, with {count(me.moves, 'move')}."
    if me.status == "unfinished" and trial_of(room):
        return f"You had {count(me.cards_home, 'card')} home."
    if me.status == "unfinished":
        return f"You came{place}, with {count(me.cards_home, 'card')} home."
    return {"forfeited": "You forfeited.", "disqualified": "You were disqualified."}.get(me.status, "")


def named(racer: Racer, width: int) -> str:
    """No wider than `width`. A ghost's mark is never what is cut off."""
    mark = ghost_mark(racer)
    return clip(racer.name, width - len(mark)) + mark


def rated(why_not: str | None) -> str:
    return "Rated" if why_not is None else f"Not rated: {_UNRATED.get(why_not) or sanitise(why_not)}"


def own_rating(change: RatingChange) -> str:
    moved = f"{change.before} → {change.after} ({change.after - change.before:+})"
    return f"Your rating: {moved}{', provisional' * change.provisional}."


def against_record(me: Racer | None, recorded: Racer) -> str:
    """How a result compares with a ghost's whole run, which the race itself may have cut short."""
    name = clip(recorded.name, 24)
    if recorded.time_ms is None:
        return f"{name}'s recorded run ended with {count(recorded.cards_home, 'card')} home."
    theirs = f"{name}'s recorded {clock(recorded.time_ms)}"
    if me is None or me.time_ms is None:
        return f"The time to beat is {theirs}."
    tenths = recorded.time_ms // 100 - me.time_ms // 100  # As they are shown, so that the figures add up.
    if not tenths:
        return f"You were within a tenth of a second of {theirs}."
    return f"You were {clock(abs(tenths) * 100)} {'faster' if tenths > 0 else 'slower'} than {theirs}."


def score(info: RoomInfo) -> str:
    """The wins in a run of rematches, best first. Empty in any other room."""
    wins = ", ".join(f"{clip(each.name, 20)} {each.wins}" for each in info.score)
    return wins and f"Score: {wins}"
