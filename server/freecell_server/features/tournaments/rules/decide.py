"""Whether a command is allowed, and what happens if it is. Every act of an organiser is audited."""

from msgspec.structs import asdict, replace

from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.text import counted, plain_lines

from . import checks, entries, progress, qualifying
from . import commands as cmd
from . import events as ev
from .amend import amend, find_match
from .effects import affected
from .entries import require_not_over, require_phase
from .moderation import moderate
from .state import MOST_ORGANISERS, Tournament

_MOST_AUDITED = 2000
_KEPT_FOR_CREATOR = 200
"""Or a co-organiser could use up the acts, and leave the creator unable even to start."""
_MOST_NAMED = 8
"""Players, and likewise matches, in one line of the audit list."""
_SETTING_WORDS = {"name": "title", "starts_at": "start", "open": "who can enter", "public": "listing"}

_Act = tuple[list[ev.Event], str, tuple[int, ...]]
"""An organiser's events, the words for the audit list, and the entrants whom those words name."""


def decide(t: Tournament, command: cmd.Command, now: int) -> list[ev.Event]:
    """The events that `command` causes, or none if it has been done before or no longer matters."""
    match command:
        case cmd.Asked():
            return _asked(t, command.by, command.request, now)
        case cmd.Appoint():
            return _appoint(t, command, now)
        case cmd.Edit():
            return _edit(t, command, now)
        case cmd.Invite():
            require_organiser(t, command.by)
            _require_audit_room(t, command.by)
            return qualifying.invite(t, command.by.id, command.players, now, invited=command.invited)
        case cmd.Qualify():
            return qualifying.qualify(t, command, now)
        case cmd.NoteRatings():
            return entries.note_ratings(t, command.ratings, now)
        case cmd.Strike() | cmd.Unlist() | cmd.CallOff():
            return moderate(t, command, now)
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
    if (match := t.match_at(news.race)) is None or (game := match.games[-1]).places is not None:
        return []
    is_live = match.live_game is not None and not t.is_over
    if isinstance(news, cmd.RoomIsOpen):
        return [ev.RoomOpened(now, match.id)] if is_live and not game.opened else []
    if isinstance(news, cmd.RoomHasBegun):
        return [ev.GameBegan(now, match.id)] if is_live and not game.begun else []
    if is_live or news.finished:
        places = {game.players[seat]: place for seat, place in news.places.items()}
        times = {game.players[seat]: time_ms for seat, time_ms in news.times.items()}
        return [ev.GameEnded(now, match.id, news.started, places, news.interrupted, times)]
    return []


def _asked(t: Tournament, by: Player, request: msg.Request, now: int) -> list[ev.Event]:
    match request:
        case msg.Enter():
            return entries.enter(t, by, request.key, now)
        case msg.CheckIn(entrant=None):
            return entries.check_in(t, entries.own_entry(t, by), now)
        case msg.Withdraw():
            return entries.withdraw(t, by, now)
        case msg.Release():
            if (own := entries.own_entry(t, by)).label is None:
                raise Refusal(ErrorCode.NOT_ALLOWED, "you entered under your own name, so withdraw instead")
            return entries.give_up_name(t, own, now)
    require_organiser(t, by)
    if not isinstance(request, msg.Cancel):
        _require_audit_room(t, by)
    if isinstance(request, msg.Amend | msg.Reinstate):
        return _amend(t, by, request, now)
    events, text, named = _organise(t, request, now)
    return [ev.Audited(now, by.id, _tag(request), text, named), *events] if events else []


def _organise(t: Tournament, request: msg.Request, now: int) -> _Act:
    if isinstance(request, msg.Describe):
        text = plain_lines(request.text)
        return (
            [ev.Described(now, text)] if text != t.settings.description else [],
            "changed the description",
            (),
        )
    require_not_over(t)
    match request:
        case msg.AddEntrants():
            text = f"added {counted(len(request.names), 'name')} to the roster"
            return entries.add_roster(t, request.names, now), text, ()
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
            order = tuple(dict.fromkeys((*top, *progress.seed_order(t))))
            return [ev.Reseeded(now, order)], "changed the seeding", ()
        case msg.Start():
            require_phase(t, "registration", "check_in")
            if t.awaits_qualifiers:
                raise Refusal(
                    ErrorCode.WRONG_PHASE, "the stage that it takes its entrants from has not ended"
                )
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
    by = counted(request.seconds, "second") if seconds else counted(minutes, "minute")
    if request.match is None:
        if not t.is_signing_up or t.starts_at is None:
            raise Refusal(ErrorCode.WRONG_PHASE, "there is no set start to put off; name a match")
        return [ev.Rescheduled(now, t.starts_at + request.seconds * 1000)], f"put off the start by {by}", ()
    match = find_match(t, request.match)
    if (game := match.live_game) is None or game.no_show_at is None:
        raise Refusal(ErrorCode.WRONG_PHASE, f"{match.id} has no deadline running")
    extended = ev.Extended(now, match.id, max(now, game.no_show_at) + request.seconds * 1000)
    return [extended], f"extended the deadline of {match.id} by {by}", ()


def _amend(t: Tournament, by: Player, request: msg.Amend | msg.Reinstate, now: int) -> list[ev.Event]:
    events, voids, after = amendment = amend(t, request, now)
    if request.confirm is None:
        return []
    if set(request.confirm) != set(voids):
        raise Refusal(ErrorCode.STALE, f"that would now void {_listed(voids) or 'nothing'}; look again")
    told, named = affected(t, after), list[int]()
    if isinstance(request, msg.Reinstate):
        text, named, told = "reinstated {}", [request.entrant], (*told, request.entrant)
    elif request.draw:
        text = f"made {find_match(t, request.match).id} a draw"
    elif request.order is None:
        text = f"had {find_match(t, request.match).id} replayed"
    else:
        named = list(request.order[:_MOST_NAMED])
        text = f"gave {find_match(t, request.match).id} to " + ", then ".join(["{}"] * len(named))
    results = [f"voided {_listed(voids)}"] * bool(voids) + ["reopened the tournament"] * amendment.reopens
    if t.is_over and (champion := after.champion) not in (None, t.champion):
        results.append("made {} champion")
        named.append(champion or 0)
    text += f", which {' and '.join(results)}" if results else ""
    return [ev.Audited(now, by.id, _tag(request), text, tuple(named), affected=told), *events]


def _edit(t: Tournament, command: cmd.Edit, now: int) -> list[ev.Event]:
    require_organiser(t, command.by)
    require_phase(t, "registration", "check_in")
    _require_audit_room(t, command.by)
    before = replace(t.settings, starts_at=t.starts_at)
    settings = checks.edited(before, command.changes)
    if t.next_stage is not None and not settings.groups:
        raise Refusal(ErrorCode.NOT_ALLOWED, "these groups feed a knockout, so there must be some")
    if settings.public and t.unlisted:
        raise Refusal(ErrorCode.NOT_ALLOWED, "a moderator has taken this tournament off the list")
    checks.check_settings(settings, now, command.most_racers)
    if (capacity := checks.capacity(settings, command.most_entrants)) < len(t.seeds):
        raise Refusal(ErrorCode.LIMIT, f"that has room for {capacity} entrants, and there are {len(t.seeds)}")
    changed = [name for name, value in asdict(settings).items() if value != getattr(before, name)]
    if not changed:
        return []
    words = ", ".join(_SETTING_WORDS.get(name, name.replace("_", " ")) for name in changed)
    moved = [ev.Rescheduled(now, settings.starts_at)] if "starts_at" in changed else []
    audited = ev.Audited(now, command.by.id, "edit", f"changed the settings: {words}")
    return [audited, ev.Edited(now, settings, capacity), *moved]


def _appoint(t: Tournament, command: cmd.Appoint, now: int) -> list[ev.Event]:
    if command.by.id != t.organisers[0]:
        raise Refusal(ErrorCode.NOT_ORGANISER, "only the tournament's creator can name co-organisers")
    # A finished tournament can still be corrected, so who may do that can still change.
    require_phase(t, "registration", "check_in", "running", "finished")
    if command.organiser:
        _require_audit_room(t, command.by)
    if command.player == command.by.id:
        raise Refusal(ErrorCode.NOT_ALLOWED, "the creator is always an organiser")
    if (command.player in t.organisers) == command.organiser:
        return []
    if command.organiser and len(t.organisers) >= MOST_ORGANISERS:
        raise Refusal(ErrorCode.LIMIT, f"a tournament has at most {MOST_ORGANISERS} organisers")
    text = "made {} a co-organiser" if command.organiser else "dismissed {} as a co-organiser"
    audited = ev.Audited(now, command.by.id, "appoint", text, player=command.player)
    return [audited, ev.Appointed(now, command.player, command.organiser)]


def _require_audit_room(t: Tournament, by: Player) -> None:
    if by.id != t.organisers[0] and len(t.audit) >= _MOST_AUDITED - _KEPT_FOR_CREATOR:
        raise Refusal(ErrorCode.LIMIT, "this tournament has few acts left, and they are kept for its creator")
    if len(t.audit) >= _MOST_AUDITED:
        raise Refusal(ErrorCode.LIMIT, f"a tournament's organisers have {_MOST_AUDITED} acts between them")


def _tag(request: msg.Request) -> str:
    return str(request.__struct_config__.tag)


def _listed(matches: list[str]) -> str:
    more = len(matches) - _MOST_NAMED
    return ", ".join(matches[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
