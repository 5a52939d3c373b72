"""Getting in and out: registration, the roster and its claim keys, check-in and withdrawal."""

import hashlib
import hmac
from collections.abc import Mapping, Sequence

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.text import name_key
from freecell_protocol.tournaments import Claim, TournamentPhase

from . import events as ev
from .state import Entrant, Tournament

_PHASE_SAYS: dict[TournamentPhase, str] = {
    "registration": "the tournament has not started",
    "check_in": "check-in is open, and the tournament has not started",
    "running": "the tournament has started",
    "finished": "the tournament is over",
    "cancelled": "the tournament was cancelled",
}
_TURNOVER = 4
"""How many times its capacity may come and go, and likewise give a name back, which bounds its log."""
_MOST_ENTRIES = 5
"""For one player, and likewise names given back, so that nobody uses up the turnover alone."""


def require_phase(t: Tournament, *phases: TournamentPhase) -> None:
    if t.phase not in phases:
        raise Refusal(ErrorCode.WRONG_PHASE, _PHASE_SAYS[t.phase])


def require_not_over(t: Tournament) -> None:
    require_phase(t, "registration", "check_in", "running")


def listed(t: Tournament, entrant: int) -> Entrant:
    if entrant not in t.entrants or t.entrants[entrant].status == "removed":
        raise Refusal(ErrorCode.NOT_FOUND, f"there is no entrant {entrant}")
    return t.entrants[entrant]


def own_entry(t: Tournament, by: Player) -> Entrant:
    if (entrant := _entry_of(t, by.id)) is None:
        raise Refusal(ErrorCode.NOT_ENTERED, "you have not entered this tournament")
    return entrant


def accepts_entries(t: Tournament) -> bool:
    return _in_time(t) and len(t.seeds) < t.capacity


def claims(t: Tournament) -> list[Claim]:
    """The keys that can still be used."""
    unused = (each for each in t.on_the_list() if not each.key_used)
    return [Claim(each.id, each.label, _key(t, each)) for each in unused if each.label is not None]


def claimable(t: Tournament, by: Player | None, key: str) -> Entrant:
    """Whose key it is, unless it is wrong or someone other than `by` has used it."""
    require_not_over(t)
    number = key.partition("-")[0]
    entrant = t.entrants.get(int(number)) if number.isdecimal() else None
    if not (entrant and entrant.label and hmac.compare_digest(_key(t, entrant).encode(), key.encode())):
        raise Refusal(
            ErrorCode.BAD_KEY, "this link is wrong or has been replaced: ask the organiser for a new one"
        )
    if entrant.status == "removed":
        raise Refusal(ErrorCode.BAD_KEY, "this name has left the roster: ask the organiser to reinstate it")
    if entrant.key_used and (by is None or entrant.player != by.id):
        raise Refusal(
            ErrorCode.BAD_KEY,
            "this link has already been used: carry on where you used it, or ask the organiser for a new one",
        )
    return entrant


def enter(t: Tournament, by: Player, key: str | None, now: int) -> list[ev.Event]:
    require_not_over(t)
    if by.id in t.barred:
        raise Refusal(ErrorCode.REMOVED, "an organiser removed you from this tournament")
    own = _entry_of(t, by.id)
    if key is not None:
        return _claim(t, by, own, key, now)
    if own is not None:
        if own.status == "absent":
            _require_room(t, 1, new=False)
        elif own.status != "in":
            raise Refusal(ErrorCode.WRONG_PHASE, "you are out of this tournament")
        return _arrive(t, own.id, now)
    how = "open the claim link for" if by.id in t.organisers else "ask the organiser for the link to"
    if not t.settings.open and by.id not in t.invited:
        advice = (
            f"{how} your name" if any(each.label for each in t.on_the_list()) else "ask for an invitation"
        )
        raise Refusal(ErrorCode.NOT_ALLOWED, f"only the roster and the invited play here: {advice}")
    _require_room(t, 1)
    name_digest = digest(by.name)
    if any(each.label and each.name_digest == name_digest for each in t.on_the_list()):
        raise Refusal(ErrorCode.NAME_TAKEN, f"{by.name} is on the roster: {how} that name")
    if sum(each.player == by.id for each in t.entrants.values()) >= _MOST_ENTRIES:
        raise Refusal(ErrorCode.LIMIT, "you have entered too often: ask the organiser to reinstate you")
    entrant = len(t.entrants)
    return [ev.Entered(now, entrant, name_digest, by.id, by.bot), *_arrive(t, entrant, now)]


def add_roster(t: Tournament, names: Sequence[str], now: int) -> list[ev.Event]:
    _require_room(t, len(names))
    taken = _names_in_use(t)
    events: list[ev.Event] = []
    for entrant, name in enumerate(names, len(t.entrants)):
        if (key := digest(name)) in taken:
            raise Refusal(ErrorCode.BAD_ROSTER, f"{name} would be in this tournament twice")
        taken.add(key)
        events.append(ev.Entered(now, entrant, key, label=name))
        if not t.is_signing_up:
            events.append(ev.SeededLate(now, entrant))
    return events


def check_in(t: Tournament, entrant: Entrant, now: int) -> list[ev.Event]:
    if t.phase == "registration":
        raise Refusal(ErrorCode.WRONG_PHASE, "check-in is not open yet")
    require_phase(t, "check_in")
    return [] if entrant.checked_in else [ev.CheckedIn(now, entrant.id)]


def note_ratings(t: Tournament, ratings: Mapping[str, int | None], now: int) -> list[ev.Event]:
    changed = {
        each.id: ratings[each.player]
        for each in t.entrants.values()
        if each.player is not None and ratings.get(each.player, each.rating) != each.rating
    }
    return [ev.RatingsNoted(now, changed)] if changed and t.is_signing_up else []


def withdraw(t: Tournament, by: Player, now: int) -> list[ev.Event]:
    require_not_over(t)
    entrant = own_entry(t, by)
    if entrant.status != "in":
        return []
    return [ev.Dropped(now, entrant.id, "removed" if t.is_signing_up else "withdrawn")]


def give_up_name(t: Tournament, own: Entrant, now: int) -> list[ev.Event]:
    """A roster name is free again for its link. An entry under a player's own name goes."""
    require_not_over(t)
    if own.player in t.barred:
        raise Refusal(ErrorCode.REMOVED, "an organiser removed you from this tournament")
    if own.label is None:
        if own.id in t.seeds and not t.is_signing_up:
            raise Refusal(ErrorCode.NOT_ALLOWED, "you are in the draw already, under your own name")
        return [ev.Dropped(now, own.id, "removed")]
    if _has_played(t, own.id):
        advice = "ask the organiser to issue a new link for it"
        raise Refusal(ErrorCode.NOT_ALLOWED, f"it is too late to give back the name {own.label}: {advice}")
    if t.releases.get(own.player, 0) >= _MOST_ENTRIES or sum(t.releases.values()) >= _turnover(t):
        raise Refusal(
            ErrorCode.LIMIT, "too many names have been given back: ask the organiser for a new link"
        )
    return [ev.Released(now, own.id)]


def reinstate(t: Tournament, entrant: int, now: int) -> list[ev.Event]:
    """Put back someone who was dropped, withdrew or was left out. What that voids is for `amend`."""
    require_phase(t, "registration", "check_in", "running", "finished")
    if (entry := t.entrants.get(entrant)) is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"there is no entrant {entrant}")
    if entry.status == "in":
        raise Refusal(ErrorCode.WRONG_PHASE, "that player has not been dropped")
    if entrant not in t.seeds:
        if not _in_time(t):
            raise Refusal(
                ErrorCode.WRONG_PHASE, "the draw was made without them, and it is too late to enter"
            )
        _require_room(t, 1, new=False)
    events: list[ev.Event] = [ev.Reinstated(now, entrant)]
    if entry.status == "removed":
        if entry.name_digest in _names_in_use(t):
            raise Refusal(ErrorCode.NAME_TAKEN, "that name is in the tournament again already")
        is_barred_elsewhere = entry.player in t.barred and not entry.barred
        if entry.player is not None and (is_barred_elsewhere or _entry_of(t, entry.player) is not None):
            if entry.label is None:
                where = "was removed" if is_barred_elsewhere else "is in the tournament"
                raise Refusal(ErrorCode.NOT_ALLOWED, f"that player {where} under another name")
            events.append(ev.Released(now, entrant))
    return events


def going_by(t: Tournament, name: str) -> Entrant | None:
    key = digest(name)
    return next((each for each in t.on_the_list() if each.name_digest == key), None)


def _has_played(t: Tournament, entrant: int) -> bool:
    games = (game for match in t.matches.values() for game in match.games if entrant in game.players)
    return any(game.begun if game.places is None else entrant in game.places for game in games)


def _turnover(t: Tournament) -> int:
    return _TURNOVER * max(64, t.capacity)


def _claim(t: Tournament, by: Player, own: Entrant | None, key: str, now: int) -> list[ev.Event]:
    entrant = claimable(t, by, key)
    given_up: list[ev.Event] = []
    if own is not None and own.id != entrant.id:
        if entrant.status != "in" and not (entrant.status == "absent" and accepts_entries(t)):
            raise Refusal(
                ErrorCode.NOT_ALLOWED,
                f"{entrant.label} is out of this tournament, so you keep the name you have",
            )
        given_up = give_up_name(t, own, now)
    claimed = [] if entrant.key_used else [ev.Claimed(now, entrant.id, by.id, by.bot)]
    return [*given_up, *claimed, *_arrive(t, entrant.id, now)]


def _arrive(t: Tournament, entrant: int, now: int) -> list[ev.Event]:
    """Whoever enters during check-in is plainly here, and so is a latecomer to a Swiss."""
    known = t.entrants.get(entrant)
    if t.phase == "check_in" and not (known and known.checked_in):
        return [ev.CheckedIn(now, entrant)]
    if t.phase == "running" and (known is None or known.status == "absent") and accepts_entries(t):
        return [ev.SeededLate(now, entrant)]
    return []


def _in_time(t: Tournament) -> bool:
    """A Swiss takes entries while at least half of its rounds are still to be drawn."""
    return t.is_signing_up or (
        t.phase == "running" and t.rounds is not None and 2 * t.rounds_drawn <= t.rounds
    )


def _require_room(t: Tournament, count: int, *, new: bool = True) -> None:
    require_not_over(t)
    if not _in_time(t):
        raise Refusal(ErrorCode.WRONG_PHASE, "it is too late to enter this tournament")
    if len(t.seeds) + count > t.capacity:
        raise Refusal(ErrorCode.ROOM_FULL, f"this tournament has room for {t.capacity} entrants")
    if new and len(t.entrants) + count > _turnover(t):
        raise Refusal(ErrorCode.LIMIT, "too many entrants have come and gone in this tournament")


def _entry_of(t: Tournament, player: str) -> Entrant | None:
    return next((each for each in t.on_the_list() if each.player == player), None)


def _names_in_use(t: Tournament) -> set[bytes]:
    return {each.name_digest for each in t.on_the_list()}


def digest(name: str) -> bytes:
    return hashlib.sha256(name_key(name).encode()).digest()[:12]


def _key(t: Tournament, entrant: Entrant) -> str:
    """It begins with the entrant's number, so that a client can say whose link it is."""
    proof = hmac.new(t.claim_secret.encode(), f"{entrant.id}:{entrant.issue}".encode(), "sha256")
    return f"{entrant.id}-{proof.hexdigest()[:24]}"
