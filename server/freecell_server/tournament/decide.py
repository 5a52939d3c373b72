"""Whether a command is allowed, and what happens if it is. Every act of an organiser is audited."""

from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Player

from . import commands as cmd
from . import entries, progress
from . import events as ev
from .amend import amend, find_match
from .entries import require_not_over, require_phase
from .state import Tournament

_MOST_AUDITED = 2000
_MOST_ORGANISERS = 16

_Act = tuple[list[ev.Event], str, tuple[int, ...]]
"""An organiser's events, the words for the audit list, and the entrants whom those words name."""


def decide(t: Tournament, command: cmd.Command, now: int) -> list[ev.Event]:
    """The events that `command` causes, or none if it has been done before or no longer matters."""
    match command:
        case cmd.Asked():
            return _asked(t, command.by, command.request, now)
        case cmd.Appoint():
            return _appoint(t, command, now)
        case cmd.NoteRatings():
            return entries.note_ratings(t, command.ratings, now)
        case cmd.PairRound():
            fresh = command.seq == t.seq and progress.awaits_pairing(t)
            return [progress.swiss_round(t, command.pairs, now)] if fresh else []
    return _room_news(t, command, now)


def require_organiser(t: Tournament, by: Player) -> None:
    if by.id not in t.organisers:
        raise Refusal(ErrorCode.NOT_ORGANISER, "only an organiser can do that")


def _room_news(t: Tournament, news: cmd.RoomNews, now: int) -> list[ev.Event]:
    """A game with a result is rated, so it is recorded even if its match was decided without it.

    Other news matters only while the game is live. A voided game is in no match, so is ignored.
    """
    for match in t.matches.values():
        if not match.games or (game := match.games[-1]).race != news.race or game.places is not None:
            continue
        is_live = match.live_game is not None and not t.is_over
        if isinstance(news, cmd.RoomIsOpen):
            return [ev.RoomOpened(now, match.id)] if is_live and not game.opened else []
        if isinstance(news, cmd.RoomHasBegun):
            return [ev.GameBegan(now, match.id)] if is_live and not game.begun else []
        if is_live or news.finished:
            places = {game.players[seat]: place for seat, place in news.places.items()}
            return [ev.GameEnded(now, match.id, news.started, places, news.interrupted)]
    return []


def _asked(t: Tournament, by: Player, request: msg.Request, now: int) -> list[ev.Event]:
    match request:
        case msg.Enter():
            return entries.enter(t, by, request.key, now)
        case msg.CheckIn(entrant=None):
            return entries.check_in(t, entries.own_entry(t, by), now)
        case msg.Withdraw():
            return entries.withdraw(t, by, now)
    require_organiser(t, by)
    if not isinstance(request, msg.Cancel):
        _require_audit_room(t)
    events, text, named = _organise(t, request, now)
    return (
        [ev.Audited(now, by.id, str(request.__struct_config__.tag), text, named), *events] if events else []
    )


def _organise(t: Tournament, request: msg.Request, now: int) -> _Act:
    if isinstance(request, msg.Amend):
        return _amend(t, request, now)
    require_not_over(t)
    match request:
        case msg.AddEntrants():
            count = len(request.names)
            return (
                entries.add_roster(t, request.names, now),
                f"added {_some(count, 'name')} to the roster",
                (),
            )
        case msg.CheckIn(entrant=int() as entrant):
            return entries.check_in(t, entries.listed(t, entrant), now), "checked in {}", (entrant,)
        case msg.Reissue():
            if entries.listed(t, request.entrant).label is None:
                raise Refusal(ErrorCode.NOT_ALLOWED, "that entrant is not from the roster, so has no link")
            return [ev.Reissued(now, request.entrant)], "issued a new link for {}", (request.entrant,)
        case msg.OpenCheckIn():
            require_phase(t, "registration", "check_in")
            return [ev.CheckInOpened(now)] if t.phase == "registration" else [], "opened check-in", ()
        case msg.Reseed():
            require_phase(t, "registration", "check_in")
            top = [entries.listed(t, entrant).id for entrant in request.order]
            return (
                [ev.Reseeded(now, tuple(dict.fromkeys((*top, *progress.seed_order(t)))))],
                "changed the seeding",
                (),
            )
        case msg.Start():
            require_phase(t, "registration", "check_in")
            if (count := len(progress.starters(t))) < 2:
                who = "checked in" if t.phase == "check_in" else "entered"
                raise Refusal(ErrorCode.WRONG_PHASE, f"a tournament needs two players, and has {count} {who}")
            return progress.start(t, now), f"started the tournament with {count} players", ()
        case msg.Pause():
            require_phase(t, "running")
            text = "paused the tournament" if request.paused else "resumed the tournament"
            return [ev.Paused(now, request.paused)] if request.paused != t.paused else [], text, ()
        case msg.Extend():
            return _extend(t, request, now)
        case msg.Drop():
            if entries.listed(t, request.entrant).status == "disqualified":
                return [], "", ()
            why: ev.Out = "removed" if t.is_signing_up else "disqualified"
            return [ev.Dropped(now, request.entrant, why, barred=True)], why + " {}", (request.entrant,)
        case msg.Cancel():
            return [ev.Cancelled(now)], "cancelled the tournament", ()
    raise Refusal(ErrorCode.UNEXPECTED, "a tournament does not take that message")


def _extend(t: Tournament, request: msg.Extend, now: int) -> _Act:
    minutes, seconds = divmod(request.seconds, 60)
    by = _some(request.seconds, "second") if seconds else _some(minutes, "minute")
    if request.match is None:
        if not t.is_signing_up or t.starts_at is None:
            raise Refusal(ErrorCode.WRONG_PHASE, "there is no set start to put off; name a match")
        return [ev.Rescheduled(now, t.starts_at + request.seconds * 1000)], f"put off the start by {by}", ()
    match = find_match(t, request.match)
    if (game := match.live_game) is None or game.no_show_at is None:
        raise Refusal(ErrorCode.WRONG_PHASE, f"{match.id} has no deadline running")
    extended = ev.Extended(now, match.id, max(now, game.no_show_at) + request.seconds * 1000)
    return [extended], f"extended the deadline of {match.id} by {by}", ()


def _amend(t: Tournament, request: msg.Amend, now: int) -> _Act:
    events, voids = amendment = amend(t, request, now)
    if request.confirm is None:
        return [], "", ()
    if set(request.confirm) != set(voids):
        raise Refusal(ErrorCode.STALE, f"that would now void {', '.join(voids) or 'nothing'}; look again")
    match = find_match(t, request.match).id
    if request.draw:
        text = f"made {match} a draw"
    elif request.order is None:
        text = f"had {match} replayed"
    else:
        text = f"gave {match} to " + ", then ".join(["{}"] * len(request.order))
    effects = [f"voided {', '.join(voids)}"] * bool(voids) + ["reopened the tournament"] * amendment.reopens
    return events, text + (f", which {' and '.join(effects)}" if effects else ""), request.order or ()


def _appoint(t: Tournament, command: cmd.Appoint, now: int) -> list[ev.Event]:
    if command.by.id != t.organisers[0]:
        raise Refusal(ErrorCode.NOT_ORGANISER, "only the tournament's creator can name co-organisers")
    require_not_over(t)
    _require_audit_room(t)
    if command.player == command.by.id:
        raise Refusal(ErrorCode.NOT_ALLOWED, "the creator is always an organiser")
    if (command.player in t.organisers) == command.organiser:
        return []
    if command.organiser and len(t.organisers) >= _MOST_ORGANISERS:
        raise Refusal(ErrorCode.LIMIT, f"a tournament has at most {_MOST_ORGANISERS} organisers")
    text = "made {} a co-organiser" if command.organiser else "dismissed {} as a co-organiser"
    audited = ev.Audited(now, command.by.id, "appoint", text, player=command.player)
    return [audited, ev.Appointed(now, command.player, command.organiser)]


def _require_audit_room(t: Tournament) -> None:
    if len(t.audit) >= _MOST_AUDITED:
        raise Refusal(ErrorCode.LIMIT, f"a tournament's organisers have {_MOST_AUDITED} acts between them")


def _some(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
