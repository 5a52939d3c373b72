"""Whether a command is allowed, and what happens if it is."""

import hashlib
from collections.abc import Collection, Iterable
from functools import cache, reduce

from freecell_protocol import to_server as msg
from freecell_protocol.engine import Action, IllegalMove
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import OVER, Phase, Status

from . import commands as cmd
from . import events as ev
from . import roll_call
from .evolve import evolve
from .sight import require_entry
from .standings import keeps_progress, last_left, unrated
from .state import Race, RacerState

_MOST_CHANGES = 1000
_MOST_SEATINGS = 10_000
"""These two bound a room's log, as the limit on actions does once it runs."""
_NOT_OVER: tuple[Phase, ...] = ("open", "countdown", "running")
_PHASE_SAYS: dict[Phase, str] = {
    "open": "the race has not started",
    "countdown": "the countdown has begun",
    "running": "the race has started",
    "finished": "the race is over",
    "cancelled": "the race was cancelled",
}
_STATUS_SAYS: dict[Status, str] = {
    "finished": "you have finished",
    "forfeited": "you forfeited this race",
    "unfinished": "you have stopped",
    "disqualified": "you were disqualified",
}


def decide(race: Race, command: cmd.Command, now: int) -> list[ev.Event]:
    """The events that `command` causes, or none if it has been done before. Raises Refusal.

    Every deadline up to `now` must have been applied to `race`.
    """
    match command:
        case cmd.Act():
            return _act(race, command, now)
        case cmd.Join():
            return _join(race, command, now)
        case cmd.Asked(by, request):
            return _answer(race, by, request, now)
        case cmd.SeatBot():
            check_bot(race, command.by)
            label = _bot_label(race, f"{command.strength.title()} bot")
            return [ev.BotSeated(now, race.next_seat, label, command.strength, command.script)]
        case cmd.TakeHint():
            racer = check_hint(race, command.by)
            position = hashlib.blake2b(b"\xff".join(command.board.piles), digest_size=8).digest()
            return [] if position in racer.hinted else [ev.Hinted(now, racer.seat, position)]
        case cmd.Rematch():
            check_rematch(race, command.by)
            return [ev.RematchOpened(now, command.code)] if race.rematch == command.replaces else []
        case cmd.ReplaceHost():
            present = (racer for racer in race.racers.values() if racer.player in command.online)
            heir = _heir(present, command.absent)
            stands = race.host == command.absent and heir is not None and not race.is_over
            return [ev.HostChanged(now, heir)] if stands else []
        case cmd.FreeSeats():
            away = (each for each in race.racers.values() if command.claims.get(each.seat) == each.claim)
            return _unseat(race, [each for each in away if may_lose_seat(race, each)], now)
        case cmd.Without():
            return _without(race, command, now)
        case cmd.Arrive():
            awaited = roll_call.yet_to_arrive(race) if race.edition > 1 else []
            return [ev.Arrived(now, each.seat) for each in awaited if each.seat in command.seats]
        case cmd.Interrupt():
            return interrupt(race, command.began, command.ended)
        case cmd.Steer():
            return roll_call.steer(race, command, now)
        case cmd.MoveClose(version, closes_at):
            return (
                []
                if race.is_over or version <= race.steered
                else [ev.CloseMoved(now, version, max(now, closes_at))]
            )
        case cmd.Unseal():
            _require_phase(race, *OVER)
            return [ev.Unsealed(now)] if race.sealed else []
        case cmd.Unlist(unlisted):
            return (
                [ev.Listed(now, not unlisted)]
                if race.settings.public == unlisted and not race.is_over
                else []
            )
        case cmd.CallOff():
            return [] if race.is_over else [ev.Cancelled(now, "moderator")]


def acted(racer: RacerState, action: Action, now: int) -> list[ev.Event]:
    """The events of one action that is in turn. Raises IllegalMove."""
    game = racer.game
    steps = game.steps_for(action)
    events: list[ev.Event] = [ev.Acted(now, racer.seat, _shared(action), steps)]
    # One step sends at most one card home, which spares most moves the look at the next board.
    if racer.cards_home + len(steps) // 2 >= 52 and game.board.after(steps).is_won:
        events.append(ev.Won(now, racer.seat))
    return events


@cache
def _shared(legal: Action) -> Action:
    """There are a thousand or so, and a node keeps millions."""
    return legal


def interrupt(race: Race, began: int, ended: int) -> list[ev.Event]:
    """Note an outage, once, if it matters: to a race that has a start, or to a roll call."""
    began = max(began, race.outage_ended, race.created_at)
    matters = not race.is_over and (race.starts_at is not None or race.policy.has_roll_call)
    return [ev.Interrupted(race.at, began, ended)] if matters and began < ended else []


def may_lose_seat(race: Race, racer: RacerState) -> bool:
    """Whether staying away costs a seat: it blocks the start, or could be made to lose a rated race."""
    if race.phase != "open" or race.policy.has_roll_call or racer.is_scripted:
        return False
    return unrated(race) is None if racer.ready else racer.player != race.host


def stakes_ratings(race: Race) -> bool:
    """Whether being ready here is consent to a rated race. In a room with a parent, entering that was."""
    is_hosted = not race.policy.has_roll_call
    return race.edition > 1 and is_hosted and not race.started and unrated(race) is None


def _unseat(race: Race, leavers: list[RacerState], now: int, *, removed: bool = False) -> list[ev.Event]:
    """If their going makes the room rated, those who stay have yet to agree to that."""
    events: list[ev.Event] = [ev.Left(now, each.seat, removed) for each in leavers]
    after = reduce(evolve, events, race)
    if stakes_ratings(after) and not stakes_ratings(race):
        if race.phase == "countdown":
            events.append(ev.CountdownStopped(now))
        events += _unready(after, after.racers, now)
    return events


def _without(race: Race, command: cmd.Without, now: int) -> list[ev.Event]:
    """Nobody is counted down into a rated race while they are away."""
    events = decide(race, command.command, now)
    after = reduce(evolve, events, race)
    if race.phase != "open" or not (after.phase == "countdown" or after.starts_by_itself):
        return events
    unready = _unready(race, command.absent, now)
    return [*unready, *decide(reduce(evolve, unready, race), command.command, now)]


def _unready(race: Race, seats: Collection[int], now: int) -> list[ev.Event]:
    return [
        ev.Readied(now, seat, False) for seat, each in race.racers.items() if each.ready and seat in seats
    ]


def check_hint(race: Race, by: str) -> RacerState:
    """Raises a Refusal unless `by` may have a hint, so that nobody else can set the solver to work."""
    racer = _racing(race, _own_seat(race, by))
    if not race.settings.hints:
        raise Refusal(ErrorCode.NOT_ALLOWED, "hints are off in this room")
    _require_actions_left(race, racer)
    return racer


def check_bot(race: Race, by: str) -> None:
    """Raises a Refusal unless `by` may seat a bot, so that nobody else can set the solver to work."""
    _require_host(race, by)
    _require_free_seat(race)


def check_joinable(race: Race, player: str) -> None:
    """Raises a Refusal unless they have a seat here, or could take one."""
    if race.racer_of(player) is None:
        _require_admitted(race, player)
        _require_free_seat(race)


def check_rematch(race: Race, by: str) -> None:
    """Raises a Refusal unless `by` may open a rematch."""
    if not race.policy.has_rematch:
        raise Refusal(ErrorCode.NOT_ALLOWED, "this game has no rematch")
    if not race.is_over:
        raise Refusal(ErrorCode.WRONG_PHASE, "a rematch opens once this race is over")
    _require_phase(race, "finished")
    if by != race.host:
        _own_seat(race, by)


def rematch_host(race: Race, by: str, online: Collection[str]) -> str:
    """The host if they are still there, and otherwise whoever asked, unless that host disqualified them."""
    asker = race.racer_of(by)
    is_disqualified = asker is not None and asker.status == "disqualified"
    return race.host if race.host is not None and (race.host in online or is_disqualified) else by


def _act(race: Race, command: cmd.Act, now: int) -> list[ev.Event]:
    if (racer := race.racers.get(command.seat)) is None:
        raise Refusal(ErrorCode.NOT_SEATED, "you have no seat in this room")
    if racer.claim != command.claim:
        raise _replaced()
    if command.n <= racer.moves:
        return []
    _racing(race, racer)
    if command.n != racer.moves + 1:
        raise Refusal(ErrorCode.OUT_OF_ORDER, f"the next action is number {racer.moves + 1}, not {command.n}")
    _require_actions_left(race, racer)
    try:
        return acted(racer, command.action, now)
    except IllegalMove as illegal:
        raise Refusal(ErrorCode.ILLEGAL_MOVE, str(illegal)) from None


def _join(race: Race, command: cmd.Join, now: int) -> list[ev.Event]:
    if (racer := race.racer_of(command.by)) is None:
        check_joinable(race, command.by)
        _require_changes_left(race, command.by)
        return [ev.Joined(now, race.next_seat, command.by, command.bot, command.client)]
    if race.is_over:
        return []
    if command.claim is not None and command.claim < racer.claim and command.client != racer.client:
        raise _replaced()
    _require_changes_left(race, command.by)
    return [ev.Claimed(now, racer.seat, command.client)]


def _leave(race: Race, by: str, now: int) -> list[ev.Event]:
    _require_phase(race, *_NOT_OVER)
    racer = race.racer_of(by) if by == race.host else _own_seat(race, by)
    if race.policy.seats == "reserved" and not race.started:
        raise Refusal(ErrorCode.NOT_ALLOWED, "your seat is reserved: withdraw from the event instead")
    if race.policy.seats == "matched" and race.phase == "countdown":
        raise Refusal(
            ErrorCode.WRONG_PHASE, "your rivals are ready and the race is starting; you can forfeit it"
        )
    events: list[ev.Event] = []
    if racer is not None and racer.status == "waiting":
        events = _unseat(race, [racer], now)
    elif racer is not None and racer.status == "racing":
        events = _give_up(race, racer, now)
    if by == race.host:
        events.append(ev.HostChanged(now, _heir(race.racers.values(), by)))
    return events


def _give_up(race: Race, racer: RacerState, now: int) -> list[ev.Event]:
    arrival = decide(race, cmd.Arrive((racer.seat,)), now)
    return [*arrival, (ev.Stopped if keeps_progress(race, racer) else ev.Forfeited)(now, racer.seat)]


def _heir(racers: Iterable[RacerState], host: str) -> str | None:
    """Who follows a host: the person who has sat longest, or failing that someone's program."""
    able = [each for each in racers if each.player != host and not each.is_scripted and not each.is_out]
    return min(able, key=lambda racer: (racer.bot, racer.seat)).player if able else None


def _answer(race: Race, by: str, request: cmd.Relayed, now: int) -> list[ev.Event]:
    if not isinstance(request, msg.Ready | msg.Leave | msg.Forfeit):
        _require_host(race, by)
    match request:
        case msg.Ready():
            racer = _own_seat(race, by)
            if request.ready and race.phase in ("countdown", "running"):
                return []
            _require_phase(race, "open")
            _require_changes_left(race, by)
            return [] if racer.ready == request.ready else [ev.Readied(now, racer.seat, request.ready)]
        case msg.Leave():
            return _leave(race, by, now)
        case msg.Forfeit():
            return _give_up(race, _racing(race, _own_seat(race, by)), now)
        case msg.Start():
            _require_phase(race, "open")
            if not race.racers:
                raise Refusal(ErrorCode.WRONG_PHASE, "nobody has joined yet")
            countdown = ev.CountdownBegan(now, now + race.settings.countdown * 1000)
            # Or a host could look at the deal and the rivals' progress, and only then choose to take part.
            if stakes_ratings(race) and (own := race.racer_of(race.host)) is not None and not own.ready:
                return [ev.Readied(now, own.seat, True), countdown]
            return [countdown]
        case msg.Cancel():
            _require_phase(race, *_NOT_OVER)
            _require_unsettled(race, [each for each in race.racers.values() if not each.is_scripted])
            return [ev.Cancelled(now, "host")]
        case msg.Remove():
            _require_phase(race, "open", "countdown")
            racer = _in_seat(race, request.seat)
            return _unseat(race, [racer], now, removed=racer.player != race.host)
        case msg.Disqualify():
            _require_phase(race, "running")
            racer = _in_seat(race, request.seat)
            _require_unsettled(race, [racer])
            return [] if racer.status == "disqualified" else [ev.Disqualified(now, racer.seat)]


def _bot_label(race: Race, stem: str) -> str:
    taken = {racer.label for racer in race.racers.values()}
    labels = [stem, *(f"{stem} {number}" for number in range(2, len(taken) + 2))]
    return next(label for label in labels if label not in taken)


def _require_phase(race: Race, *phases: Phase) -> None:
    if race.phase not in phases:
        raise Refusal(ErrorCode.WRONG_PHASE, _PHASE_SAYS[race.phase])


def _require_host(race: Race, by: str) -> None:
    if by != race.host:
        raise Refusal(ErrorCode.NOT_HOST, "only the host can do that")


def _require_unsettled(race: Race, affected: Iterable[RacerState]) -> None:
    """Or a host, with or without a seat, could save a friend from a loss or take a win from a rival."""
    if race.started and unrated(race) is None:
        raise Refusal(ErrorCode.NOT_ALLOWED, "the race is rated, so its host cannot decide its result")
    if any(each.won_at is not None or each is last_left(race) for each in affected):
        raise Refusal(ErrorCode.NOT_ALLOWED, "a racer has already won or finished, and that stands")


def _require_admitted(race: Race, by: str) -> None:
    require_entry(race, by)
    if by in race.barred and race.policy.seats == "free":
        raise Refusal(ErrorCode.REMOVED, "the host removed you from this room")
    if by in race.barred:
        raise Refusal(ErrorCode.REMOVED, "you are out of this game, but you can watch it")
    if race.policy.seats == "matched":
        raise Refusal(ErrorCode.ROOM_FULL, "the seats of a quick race are taken, but you can watch it")
    if race.policy.seats == "reserved":
        raise Refusal(ErrorCode.NOT_ALLOWED, "this room's seats are reserved for the players of its match")


def _require_free_seat(race: Race) -> None:
    _require_phase(race, "open")
    if race.next_seat >= _MOST_SEATINGS:
        raise Refusal(ErrorCode.LIMIT, "too many have come and gone in this room; open another")
    if len(race.racers) >= race.settings.size:
        raise Refusal(ErrorCode.ROOM_FULL, "every seat in this room is taken")


def _require_actions_left(race: Race, racer: RacerState) -> None:
    if racer.moves + racer.hints >= race.action_limit:
        raise Refusal(ErrorCode.LIMIT, f"a player has {race.action_limit} actions and hints in one race")


def _require_changes_left(race: Race, by: str) -> None:
    if race.changes.get(by, 0) >= _MOST_CHANGES:
        raise Refusal(
            ErrorCode.LIMIT, f"a player can join or change readiness {_MOST_CHANGES} times in one room"
        )


def _own_seat(race: Race, by: str) -> RacerState:
    if (racer := race.racer_of(by)) is None:
        raise Refusal(ErrorCode.NOT_SEATED, "you have no seat in this room")
    return racer


def _in_seat(race: Race, seat: int) -> RacerState:
    if seat not in race.racers:
        raise Refusal(ErrorCode.NOT_FOUND, f"nobody is in seat {seat}")
    return race.racers[seat]


def _racing(race: Race, racer: RacerState) -> RacerState:
    if racer.status == "racing":
        return racer
    if race.phase == "countdown":
        raise Refusal(ErrorCode.WRONG_PHASE, _PHASE_SAYS["open"])
    _require_phase(race, "running")
    raise Refusal(ErrorCode.WRONG_PHASE, _STATUS_SAYS[racer.status])


def _replaced() -> Refusal:
    return Refusal(ErrorCode.REPLACED, "you are playing this race somewhere else")
