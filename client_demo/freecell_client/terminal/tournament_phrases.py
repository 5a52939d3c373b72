"""Tournaments in words."""

import time

from freecell_protocol.tournaments import Match, Slot, Standing, TournamentInfo, TournamentPhase

from ..sanitise import sanitise
from ..sdk.calls import Call, Loss
from ..sdk.tournament import holding_up
from ..wording import clock, ordinal
from .phrases import count, duration
from .text_layout import clip

_FORMATS = {
    "single": "single elimination",
    "double": "double elimination",
    "round-robin": "round robin",
    "swiss": "Swiss",
    "heats": "heats",
}
PHASES: dict[TournamentPhase, str] = {
    "registration": "sign-up",
    "check_in": "check-in",
    "running": "under way",
    "finished": "finished",
    "cancelled": "cancelled",
}
_HOWS = {"bye": "bye", "walkover": "walkover", "no_show": "no-show", "seed": "by seed", "organiser": "ruled"}
_OUT = {
    "eliminated": "You are out. Stay to see who wins.",
    "absent": "You did not check in, so it started without you.",
    "withdrawn": "You withdrew.",
    "disqualified": "An organiser disqualified you.",
}
_LOSSES: dict[Loss, str] = {
    "absent": "you did not check in, so it started",
    "no_show": "you lost your match as a no-show",
    "lost": "you lost your match",
}
_NAME_IN_CALL = 16
DAY_MS = 86_400_000


def local_time(at: int, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return time.strftime(pattern, time.localtime(at / 1000))


def time_left(until: int, now: int) -> str:
    return clock(until - now + 999, tenths=False)


def format_name(kind: str) -> str:
    return _FORMATS.get(kind) or sanitise(kind)


def summary(t: TournamentInfo) -> str:
    """Such as `paused, Swiss, 5 rounds, 12 players`."""
    parts = [
        "paused" if t.paused and t.phase == "running" else PHASES[t.phase],
        format_name(t.settings.format),
    ]
    if t.settings.groups is not None:
        parts[-1] = count(len({each.group for each in t.standings} - {None}) or t.settings.groups, "group")
    if t.rounds is not None:
        parts.append(count(t.rounds, "round"))
    if t.settings.best_of > 1 and t.settings.format != "heats":
        parts.append(f"best of {t.settings.best_of}")
    parts.append(count(sum(each.status != "absent" for each in t.standings), "player"))
    return ", ".join(parts)


def verdict(t: TournamentInfo) -> str:
    """How it ended."""
    if t.phase == "cancelled":
        return "The tournament was cancelled."
    if t.next_stage is not None:
        return "The groups are over."
    if first := [sanitise(each.name) for each in t.standings if each.place == 1]:
        if len(first) > 1 and t.settings.groups is not None:
            return f"Group winners: {', '.join(first)}"
        return f"Champion: {first[0]}" if len(first) == 1 else f"First place is shared: {', '.join(first)}"
    return "It ended with no champion."


def match_state(match: Match) -> str:
    """Nothing for a match that is still to come, or was simply played."""
    if match.interrupted and match.status == "done" and match.how != "organiser":
        return "outage"
    if match.status == "playing":
        if match.race is None:
            return ""
        return "playing" if match.begun else "room open"
    return "draw" if match.draw else _HOWS.get(match.how or "", "")


def versus(match: Match) -> str:
    return (", " if match.stage == "heat" else " v ").join(map(sanitise, match.players))


def vacancy(slot: Slot, match: Match) -> str:
    """Who will fill an empty slot."""
    if slot.bye or slot.source is None:
        return "bye"
    if match.stage == "heat":
        return f"{ordinal(slot.source_place or 1)} of {slot.source}"
    return f"{'winner' if slot.source_place == 1 else 'loser'} of {slot.source}"


def outlook(t: TournamentInfo, me: Standing | None, now: int, *, invited: bool = False) -> list[str]:
    """Where someone stands and what happens next, the most important first."""
    told = [*t.notices, *([me.notice] if me and me.notice else [])]
    return [*_prospects(t, me, now, invited), *map(sanitise, told)]


def _prospects(t: TournamentInfo, me: Standing | None, now: int, invited: bool) -> list[str]:
    if t.phase in ("finished", "cancelled"):
        where = f" in group {sanitise(me.group)}" if me and me.group else ""
        return [verdict(t), *([f"You came {ordinal(me.place)}{where}."] if me and me.place else [])]
    if t.phase != "running":
        return [_entry(t, me, invited), _start(t, now)]
    paused = ["Paused: no new game begins until an organiser resumes."] if t.paused else []
    if me is None or me.status != "in":
        return [*paused, "You are watching." if me is None else _OUT[me.status], _games(t)]
    matches = {match.id: match for match in t.matches}
    lines = []
    if (own := matches.get(me.match or "")) is not None:
        rivals = ", ".join(sanitise(name) for name in own.players if name != me.name)
        lines.append(
            f"{'Now' if me.race else 'Next'}: {own.title} ({own.id})" + f" against {rivals}" * bool(rivals)
        )
        if me.race and own.no_show_at is not None and own.no_show_at > now:
            lines.append(f"Your room is open. No-show deadline in {time_left(own.no_show_at, now)}.")
    elif me.waiting_for:
        lines.append("The next round is paired when this one ends.")
    if awaited := holding_up(t, me):
        named = (f"{versus(each)} ({each.id})" for each in awaited[:2])
        more = f" and {len(awaited) - 2} more" if len(awaited) > 2 else ""
        lines.append(f"Waiting for {' and '.join(named)}{more}.")
    return paused + (lines or ["You have no game to play at present."])


def call_words(t: TournamentInfo, call: Call, now: int) -> str:
    left = "" if call.until is None else time_left(call.until, now)
    words = {
        "check_in": f"{left} to check in" if left else "check in, or it starts without you",
        "ready": f"{left} to get ready, or you lose",
        "paused": "your match is paused, with no deadline",
        "begun": f"game on; miss its first {duration(t.settings.no_show)} and you lose",
    }
    return f"{clip(t.name, _NAME_IN_CALL)}: {words[call.kind]}."


def loss_words(t: TournamentInfo, loss: Loss) -> str:
    return f"{clip(t.name, _NAME_IN_CALL)}: {_LOSSES[loss]}."


def entry_state(me: Standing) -> str:
    """What entering has come to."""
    return _OUT.get(me.status) or f"{'Checked in' if me.checked_in else 'Entered'} as {sanitise(me.name)}."


def _games(t: TournamentInfo) -> str:
    rooms = [match.begun for match in t.matches if match.race]
    waiting = "" if all(rooms) else f", {rooms.count(False)} getting ready"
    return f"{count(sum(rooms), 'game')} on now{waiting}."


def _entry(t: TournamentInfo, me: Standing | None, invited: bool) -> str:
    if me is None:
        if invited:
            return "You are invited, and have not entered." if t.accepts_entries else "It is full."
        if not t.settings.open and t.settings.qualify_from is not None:
            return "Only those who qualify or are invited play."
        if not t.settings.open:
            return "Only the roster plays. If you are on it, ask an organiser for your link."
        return "You have not entered." if t.accepts_entries else "It is full."
    if t.phase == "check_in" and not me.checked_in:
        return "Check-in is open: check in, or it starts without you."
    if me.qualified is not None:
        return f"You have qualified. {sanitise(me.qualified)}."
    return f"You are {'checked in' if me.checked_in else 'entered'} as {sanitise(me.name)}."


def _start(t: TournamentInfo, now: int) -> str:
    if t.starts_at is None and t.awaits_qualifiers:
        return "It starts after its earlier stage."
    if t.starts_at is None:
        return "It starts when an organiser says so."
    if t.starts_at - now > DAY_MS:
        return f"It starts at {local_time(t.starts_at)}."
    return f"It starts at {local_time(t.starts_at, '%H:%M')}, in {time_left(t.starts_at, now)}."
