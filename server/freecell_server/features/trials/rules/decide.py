"""Whether an organiser's act is allowed, and what happens to a trial as time passes.

upcoming -> open -> closing -> closed
    \\--------\\---> cancelled
"""

from typing import TypeAlias

from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal

from . import events as ev
from .creating import LONGEST_WINDOW
from .state import Trial

Command: TypeAlias = ev.Act
"""A command is the event that is asked for. `decide` gives it its time."""

MOST_INVITED = 1000
_MOST_ORGANISERS = 16
_MOST_ACTS, _KEPT_FOR_CREATOR = 500, 50
"""These bound the log, and the audit list that each reader is sent."""
_MOST_INVITATIONS = 10 * MOST_INVITED

_STAGE_SAYS = {
    "upcoming": "this trial has not opened yet",
    "open": "this trial is still open",
    "closing": "this trial has closed",
    "closed": "this trial has closed",
    "cancelled": "this trial was cancelled",
}


def decide(t: Trial, command: Command, now: int) -> list[ev.Event]:
    """The event, or none if it would change nothing. Raises Refusal."""
    if command.by == ev.SERVER and isinstance(command, ev.Disqualified):
        return [replace(command, at=now)] if _server_may_rule(t, command) else []
    if command.by == ev.SERVER and isinstance(command, ev.Invited):
        has_room = len(t.acts) < _MOST_ACTS and len(t.invited.union(command.players)) <= MOST_INVITED
        is_in_time = has_room and t.stage in ("upcoming", "open")
        return [act] if is_in_time and (act := _checked(t, replace(command, at=now))) else []
    if command.by == ev.MODERATOR:
        is_too_late = isinstance(command, ev.Cancelled) and t.stage not in ("upcoming", "open")
        return [] if is_too_late or _checked(t, command) is None else [replace(command, at=now)]
    require_organiser(t, command.by)
    if (act := _checked(t, replace(command, at=now))) is None:
        return []
    most = _MOST_ACTS if command.by == t.creator else _MOST_ACTS - _KEPT_FOR_CREATOR
    if len(t.acts) >= most and not isinstance(act, ev.Cancelled):
        raise Refusal(ErrorCode.LIMIT, f"a trial's organisers have {most} acts between them")
    return [act]


def _server_may_rule(t: Trial, act: ev.Disqualified) -> bool:
    """It undoes only its own disqualification."""
    if act.disqualified:
        return act.player not in t.disqualified
    rulings = [each for each in t.acts if isinstance(each, ev.Disqualified) and each.player == act.player]
    return bool(rulings) and rulings[-1].disqualified and rulings[-1].by == ev.SERVER


def _checked(t: Trial, act: ev.Act) -> ev.Act | None:
    match act:
        case ev.Extended():
            require_stage(t, "upcoming", "open")
            if t.closes_at + act.seconds * 1000 > max(act.at, t.opens_at) + LONGEST_WINDOW * 1000:
                raise Refusal(ErrorCode.LIMIT, "a trial can never have more than 31 days left to play")
            return act
        case ev.Cancelled():
            if t.stage == "cancelled":
                return None
            require_stage(t, "upcoming", "open")
            return act
        case ev.Described():
            return None if act.text == t.settings.description else act
        case ev.Unlisted():
            return act if t.settings.public == act.unlisted else None
        case ev.Appointed():
            if act.by != t.creator:
                raise Refusal(ErrorCode.NOT_ORGANISER, "only the trial's creator can appoint organisers")
            if act.player == t.creator or act.organiser == (act.player in t.organisers):
                return None
            if act.organiser and len(t.organisers) >= _MOST_ORGANISERS:
                raise Refusal(ErrorCode.LIMIT, f"a trial has at most {_MOST_ORGANISERS} co-organisers")
            return act
        case ev.Invited():
            return _checked_invitation(t, act)
        case ev.Disqualified():
            require_stage(t, "upcoming", "open", "closing", "closed")
            if act.by != t.creator and t.is_organiser(act.player):
                raise Refusal(ErrorCode.NOT_ORGANISER, "only the trial's creator can rule on an organiser")
            return None if act.disqualified == (act.player in t.disqualified) else act
        case ev.Granted():
            require_stage(t, "open")
            return None if act.race in t.granted else act
        case ev.GrantedToAll():
            require_stage(t, "open")
            return act


def _checked_invitation(t: Trial, act: ev.Invited) -> ev.Invited | None:
    require_stage(t, "upcoming", "open")
    if t.settings.open:
        raise Refusal(
            ErrorCode.NOT_ALLOWED, "this trial is open to anyone with its link, so needs no invitations"
        )
    players = tuple(each for each in act.players if (each in t.invited) != act.invited)
    if act.invited and len(t.invited) + len(players) > MOST_INVITED:
        raise Refusal(ErrorCode.LIMIT, f"a trial has at most {MOST_INVITED} invited players")
    sent = sum(len(each.players) for each in t.acts if isinstance(each, ev.Invited) and each.invited)
    if act.invited and sent + len(players) > _MOST_INVITATIONS:
        raise Refusal(ErrorCode.LIMIT, "too many invitations have been given and taken back in this trial")
    return replace(act, players=players) if players else None


def require_organiser(t: Trial, player: str) -> None:
    if not t.is_organiser(player):
        raise Refusal(ErrorCode.NOT_ORGANISER, "only an organiser of this trial can do that")


def require_stage(t: Trial, *stages: str) -> None:
    if t.stage not in stages:
        raise Refusal(ErrorCode.WRONG_PHASE, _STAGE_SAYS[t.stage])


def due_at(t: Trial) -> int | None:
    due = {"upcoming": t.opens_at, "open": t.closes_at}.get(t.stage)
    return None if due is None else max(t.at, due)


def due_events(t: Trial) -> list[ev.Event]:
    if (at := due_at(t)) is None:
        return []
    return [ev.Opened(at) if t.stage == "upcoming" else ev.WindowEnded(at)]


def after_step(t: Trial, now: int, stepped: int) -> list[ev.Event]:
    """Its opening and its close are times of day, so it follows the store's clock.

    Once it is open it only follows a step forward, which is also how a machine's sleep looks. So no mistake
    with the clock can keep it open for years.
    """
    follows = t.stage == "upcoming" or (t.stage == "open" and stepped > t.stepped)
    return [ev.ClockSet(now + stepped - t.stepped, stepped)] if follows else []
