"""Who may start a try, the room that it gets, and what is kept of it when that room ends."""

from msgspec.structs import replace

from freecell_protocol.draw import lot
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Settings
from freecell_protocol.trials import OwnDeal
from freecell_server.features.rooms.rules import events as room
from freecell_server.features.rooms.rules.standings import is_too_fast
from freecell_server.features.rooms.rules.state import Race

from .decide import require_stage
from .entries import Attempt, Ending, Entry, Run, result
from .events import Granted
from .state import Trial

PARENT = "trial"

_ROLL_CALL_MS = 60_000
"""A try whose player has not come by then never began, and is not used up."""


def is_invited(t: Trial, player: str) -> bool:
    return t.settings.open or player in t.invited or t.is_organiser(player)


def require_player(t: Trial, player: str) -> None:
    """Raises a Refusal unless they may play now."""
    if player in t.disqualified:
        raise Refusal(ErrorCode.REMOVED, "an organiser has disqualified you from this trial")
    require_stage(t, "upcoming", "open")
    if not is_invited(t, player):
        raise Refusal(ErrorCode.NOT_ENTERED, "this trial is by invitation: ask its organiser to invite you")
    require_stage(t, "open")


def own_deal(t: Trial, entry: Entry, index: int) -> OwnDeal:
    if not (attempts := entry.at_deal(index)):
        return OwnDeal(index=index, running=None, tries_left=t.settings.tries, granted=False)
    last = attempts[-1]
    if last.ending is None:
        used = sum(not each.is_granted for each in attempts)
        return OwnDeal(index=index, running=last.race, tries_left=t.settings.tries - used, granted=False)
    so_far = result(t, attempts)
    is_spoilt = last.ending.interrupted and not _has_won(attempts)
    granted = last.race in t.granted or (is_spoilt and last.ending.at <= t.granted_until)
    left = 0 if _has_won(attempts) else t.settings.tries - so_far.tries
    return OwnDeal(index=index, running=None, tries_left=left + granted, granted=granted)


def _has_won(attempts: list[Attempt]) -> bool:
    """Even by a try that was struck, since whoever has solved a deal knows how."""
    return any(each.ending and each.ending.time_ms is not None for each in attempts)


def next_deal(deals: list[OwnDeal]) -> OwnDeal | None:
    """One that is running, or else the first with a try left."""
    playable = [each for each in deals if each.running or each.tries_left]
    return min(playable, key=lambda each: each.running is None, default=None)


def chosen_deal(t: Trial, entry: Entry, index: int | None) -> OwnDeal:
    """Raises a Refusal if there is nothing to play there."""
    indexes = t.indexes if index is None else [checked_index(t, index)]
    if (deal := next_deal([own_deal(t, entry, each) for each in indexes])) is not None:
        return deal
    if len(indexes) > 1:
        raise Refusal(ErrorCode.LIMIT, "you have played every deal of this trial")
    is_solved = _has_won(entry.at_deal(indexes[0]))
    raise Refusal(ErrorCode.LIMIT, f"you have {'solved' if is_solved else 'no tries left at'} this deal")


def checked_index(t: Trial, index: int) -> int:
    if index not in t.indexes:
        raise Refusal(ErrorCode.MALFORMED, f"this trial's deals are numbered from 1 to {len(t.deals)}")
    return index


def begun(t: Trial, player: str, entry: Entry, deal: OwnDeal) -> Entry:
    """With one more try. Its room's code comes from the secret seed, so nobody else can work it out."""
    race = f"{t.code}-{lot(t.seed, 'room', player, deal.index, entry.rooms) % 16**12:012X}"
    attempts = *entry.attempts, Attempt(deal.index, race, deal.granted)
    return replace(entry, rooms=entry.rooms + 1, attempts=attempts)


def room_settings(t: Trial) -> Settings:
    return Settings(
        public=False,
        supermove=t.settings.supermove,
        autoplay=t.settings.autoplay,
        undo=t.settings.undo,
        time_limit=t.settings.time_limit,
        countdown=t.settings.countdown,
        size=1,
        min_racers=1,
        spectator_delay=None,
    )


def opening(t: Trial, entry: Entry, plain: room.Opened, now: int) -> room.Opened:
    """The room of the entry's newest try, made from that of an ordinary room. It keeps the trial's clock."""
    if now + t.settings.countdown * 1000 >= t.closes_at:
        raise Refusal(ErrorCode.WRONG_PHASE, "this trial closes before another try could begin")
    attempt = entry.attempts[-1]
    title = t.settings.name if len(t.deals) == 1 else f"Deal {attempt.index} of {len(t.deals)}"
    if (number := sum(not each.is_granted for each in entry.at_deal(attempt.index))) > 1:
        title += f", try {number}"
    policy = room.Policy(
        spectator_delay=None,
        parent=room.Parent(PARENT, t.code, t.settings.name, title, attempt.index),
        seats="reserved",
        has_roll_call=True,
        has_rematch=False,
        seal="all" if t.settings.blind else "cards",
        closes_at=t.closes_at,
    )
    deal = t.deals[attempt.index - 1]
    opened = replace(
        plain, at=now, stepped=t.stepped, deal=deal, policy=policy, roll_call_at=now + _ROLL_CALL_MS
    )
    return replace(opened, is_retry=len(entry.at_deal(attempt.index)) > 1)


def player_of(race: Race) -> str:
    return race.racers[0].player


def ended(entry: Entry, code: str, race: Race | None) -> Entry:
    """Once a try's room is over. One that was cancelled, or has expired, leaves no trace."""
    if race is None or race.phase != "finished":
        return replace(entry, attempts=tuple(each for each in entry.attempts if each.race != code))
    racer = race.racers[0]
    time_ms = None if racer.won_at is None else race.since_start(racer.won_at)
    ending = Ending(
        race.ended_at or race.at, time_ms, racer.cards_home, race.interrupted, is_too_fast(race, racer)
    )
    attempts = (replace(each, ending=ending) if each.race == code else each for each in entry.attempts)
    return replace(entry, attempts=tuple(attempts))


def with_void(entry: Entry, code: str, *, voided: bool) -> Entry:
    attempts = (
        replace(each, ending=replace(each.ending, voided=voided))
        if each.race == code and each.ending
        else each
        for each in entry.attempts
    )
    return replace(entry, attempts=tuple(attempts))


def run_of(race: Race) -> Run:
    return Run(
        [*map(race.since_start, race.racers[0].reached_at)], race.since_start(race.ended_at or race.at)
    )


def grant(t: Trial, by: str, player: str, entry: Entry | None, index: int | None) -> Granted:
    """Raises a Refusal unless their latest try, at that deal or at any, may be taken again."""
    attempts = (
        [] if entry is None else entry.attempts if index is None else entry.at_deal(checked_index(t, index))
    )
    if not attempts:
        raise Refusal(ErrorCode.NOT_FOUND, "that player has no such try to take again")
    if (last := attempts[-1]).ending is None:
        raise Refusal(ErrorCode.STILL_RACING, "that try is still running; grant another once it has ended")
    if by == player and not last.ending.interrupted:
        raise Refusal(
            ErrorCode.NOT_ALLOWED, "you can grant yourself a try only if an outage interrupted yours"
        )
    return Granted(0, by, player, last.index, last.race)
