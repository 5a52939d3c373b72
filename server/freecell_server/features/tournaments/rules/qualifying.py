"""Taking a tournament's entrants from an earlier stage, and inviting players by name."""

from collections.abc import Sequence
from functools import reduce

from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import counted

from . import commands as cmd
from . import entries
from . import events as ev
from .evolve import evolve
from .state import MOST_ORGANISERS, Tournament

_MOST_CHANGES = 200
"""Of its source, which bounds its log."""


def invite(t: Tournament, by: str, players: Sequence[str], now: int, *, invited: bool) -> list[ev.Event]:
    entries.require_not_over(t)
    if not (changed := tuple(each for each in players if (each in t.invited) != invited)):
        return []
    if invited and len(t.invited) + len(changed) > 2 * t.capacity:
        raise Refusal(ErrorCode.LIMIT, f"this tournament can have {2 * t.capacity} invited players")
    text = (
        f"invited {counted(len(changed), 'player')}"
        if invited
        else f"took back {counted(len(changed), 'invitation')}"
    )
    return [ev.Audited(now, by, "invite", text), ev.Invited(now, changed, invited)]


def qualify(t: Tournament, command: cmd.Qualify, now: int) -> list[ev.Event]:
    """Until the start, the list follows the source. After it the draw stands, and the audit list says so."""
    stands = replace(command.stands, at=now, chosen=tuple(player.id for player, _, _ in command.chosen))
    if t.phase == "cancelled" or t.source_changes >= _MOST_CHANGES:
        return []
    if not t.is_signing_up:
        return _too_late(t, stands)
    if stands.phase == "cancelled" and t.group_stage is not None:
        return [_audited(now, "cancelled the knockout with its group stage"), ev.Cancelled(now)]
    if not declined(t).isdisjoint(stands.chosen):  # One has since withdrawn, which brings a new list.
        return []
    events = _change_list(t, command, now)
    if not events and t.source is not None and replace(t.source, at=now) == stands:
        return []
    after, wait = reduce(evolve, events, t), t.settings.starts_after
    entrants = {each.player: each.id for each in after.on_the_list()}
    top = [entrants[player] for player in stands.chosen if player in entrants]
    if top and (t.source is None or t.source.chosen != stands.chosen):
        events.append(ev.Reseeded(now, tuple(dict.fromkeys([*top, *after.seeds]))))
    is_final, was_final = stands.phase == "finished", t.source is not None and t.source.phase == "finished"
    if wait is not None and t.settings.starts_at is None and is_final != was_final:
        events.append(ev.Rescheduled(now, now + wait * 1000 if is_final else None))
    for player in command.organisers[:MOST_ORGANISERS] if t.group_stage is not None else ():
        events += [] if player in t.organisers else [ev.Appointed(now, player, True)]
    return [*events, stands]


def declined(t: Tournament) -> frozenset[str]:
    """The players who cannot qualify, since they have left the list or were taken off it."""
    gone = (each for each in t.entrants.values() if each.qualified is not None and each.status == "removed")
    return t.barred | {each.player for each in gone if each.player}


def _change_list(t: Tournament, command: cmd.Qualify, now: int) -> list[ev.Event]:
    events: list[ev.Event] = []
    chosen = {player.id for player, _, _ in command.chosen}
    for each in t.on_the_list():
        if each.qualified is not None and each.player not in chosen:
            events.append(ev.Qualified(now, each.id, None, None))
            if each.label is None and each.player not in t.invited:
                events.append(ev.Dropped(now, each.id, "removed"))
    room = t.capacity - len(reduce(evolve, events, t).seeds)
    known = {each.player: each for each in sorted(t.entrants.values(), key=lambda e: e.status != "removed")}
    next_id, arrivals = len(t.entrants), list[int]()
    for player, place, group in command.chosen:
        entrant = known.get(player.id)
        if entrant is not None and entrant.status != "removed":
            events += [ev.Qualified(now, entrant.id, place, group)] * (entrant.qualified != (place, group))
        elif len(arrivals) < room:
            if entrant is None:
                events.append(ev.Entered(now, next_id, entries.digest(player.name), player.id, player.bot))
            else:
                events.append(ev.Reinstated(now, entrant.id))
            arrivals.append(next_id if entrant is None else entrant.id)
            events.append(ev.Qualified(now, arrivals[-1], place, group))
            next_id += entrant is None
    if len(arrivals) == 1:
        events.append(_audited(now, "entered {}, who has qualified", arrivals[0]))
    elif arrivals:
        events.append(_audited(now, f"entered the {len(arrivals)} players who have qualified"))
    return events


def _too_late(t: Tournament, stands: ev.SourceNoted) -> list[ev.Event]:
    """A season's table goes on changing, and that is no correction."""
    is_season = (t.settings.qualify_from or "").startswith("season:")
    if is_season or t.source is None or stands.phase != "finished" or {*stands.chosen} == {*t.source.chosen}:
        return []
    text = (
        "noted that a correction has changed who would qualify. It came after the start, so the draw stands"
    )
    return [_audited(stands.at, text), stands]


def _audited(now: int, text: str, *entrants: int) -> ev.Audited:
    return ev.Audited(now, ev.SERVER, "qualify", text, entrants)
