"""What a moderator's acts do to a tournament. Each goes on its audit list."""

from . import commands as cmd
from . import events as ev
from .evolve import evolve
from .standings import final_places
from .state import Tournament


def moderate(t: Tournament, command: cmd.Moderation, now: int) -> list[ev.Event]:
    match command:
        case cmd.CallOff():
            return (
                []
                if t.is_over
                else [_audited(now, "call_off", "cancelled the tournament"), ev.Cancelled(now)]
            )
        case cmd.Unlist(unlisted):
            if t.unlisted == unlisted or t.phase == "cancelled":
                return []
            text = "took the tournament off the list" if unlisted else "put the tournament back on the list"
            return [_audited(now, "unlist", text), ev.Unlisted(now, unlisted)]
        case cmd.Strike():
            return _strike(t, command, now)


def _strike(t: Tournament, command: cmd.Strike, now: int) -> list[ev.Event]:
    """No match changes, since only an organiser can say who should have gone on. The places do."""
    entrants = tuple(each for each in t.seeds if t.entrants[each].player in command.culprits)
    old, new = t.struck.get(command.race, ev.Struck(now, command.race, (), False)), "" in command.culprits
    if (old.entrants, old.is_whole) == (entrants, new):
        return []
    events: list[ev.Event] = [ev.Struck(now, command.race, entrants, new)]
    after = evolve(t, events[0])
    if old.is_whole != new:
        text = (
            "voided game {}, whose match stands unless an organiser corrects it"
            if new
            else "restored game {}"
        )
        events.append(_audited(now, "void_race", text.format(command.race)))
    for each in sorted(t.cheats ^ after.cheats):
        text = (
            "voided the results of {}, who is placed last"
            if each in after.cheats
            else "restored the results of {}"
        )
        events.append(ev.Audited(now, ev.MODERATOR, "void_player", text, (each,)))
    if t.phase == "finished" and (places := final_places(after)) != t.places:
        events.append(ev.Finished(now, places))
    return events


def _audited(now: int, act: str, text: str) -> ev.Audited:
    return ev.Audited(now, ev.MODERATOR, act, text)
