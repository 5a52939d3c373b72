"""Each racer's progress, the order that it puts them in, and whether that order is rated.

A racer's `live_order` is the one measure of who is ahead. Clients sort by it, places come from it, and
ratings and rivalries come from the places.
"""

from bisect import bisect_left
from collections.abc import Mapping

from freecell_protocol.rooms import Racer, Unrated

from .state import Race, RacerState

_TIMES = 2**27
"""More than the milliseconds in the longest race."""
_MOVES = 2**20
_FINISHED, _UNFINISHED, _FORFEITED, _DISQUALIFIED = (group * _TIMES * _MOVES for group in range(4))


def describe_racer(race: Race, racer: RacerState, names: Mapping[str, str]) -> Racer:
    """What everyone may see of a racer: no cards."""
    recording = racer.recording
    return Racer(
        seat=racer.seat,
        player=racer.player,
        name=racer.label or names.get((recording and recording.maker) or racer.player, ""),
        bot=racer.bot,
        strength=racer.strength,
        ghost=None if recording is None else recording.ghost,
        ready=racer.ready,
        status=racer.status,
        cards_home=racer.cards_home,
        home_ms=home_ms(race, racer),
        moves=racer.moves,
        hints=racer.hints,
        time_ms=None if racer.won_at is None else race.since_start(racer.won_at),
        place=racer.place,
        too_fast=is_too_fast(race, racer),
        merit=merit(race, racer),
    )


def is_too_fast(race: Race, racer: RacerState) -> bool:
    """The whole run is judged, so a burst of moves after a dropped connection is never caught."""
    if racer.won_at is None or racer.bot or racer.is_scripted:
        return False
    return race.since_start(racer.won_at) < racer.moves * race.fastest_pace_ms


def home_ms(race: Race, racer: RacerState) -> int:
    """When they first had as many cards home as they have now."""
    return race.since_start(racer.reached_at[racer.cards_home - 1]) if racer.cards_home else 0


def merit(race: Race, racer: RacerState) -> int:
    """All that counts before cards home do. Lower is ahead."""
    if racer.status == "disqualified":
        return _DISQUALIFIED
    if racer.won_at is not None:
        return _FINISHED + race.since_start(racer.won_at) * _MOVES + min(racer.moves, _MOVES - 1)
    if racer.status != "forfeited":
        return _UNFINISHED
    if race.edition == 1:
        return _FORFEITED
    # Whoever gave up later is ahead, so that nobody can take a lead and leave with it.
    return _FORFEITED + _TIMES - race.since_start(racer.out_at or 0)


def places(race: Race) -> dict[int, int]:
    """By seat, as things stand. An exact tie shares a place, and the next one is skipped."""
    keys = {seat: describe_racer(race, racer, {}).live_order for seat, racer in race.racers.items()}
    order = sorted(keys.values())
    return {seat: bisect_left(order, own) + 1 for seat, own in keys.items()}


def last_left(race: Race) -> RacerState | None:
    """The person who has won without finishing, because every rival forfeited or was disqualified."""
    if race.edition == 1 or race.phase not in ("running", "finished") or len(race.racers) < 2:
        return None
    left = [each for each in race.racers.values() if not each.is_out]
    return left[0] if len(left) == 1 and left[0].won_at is None and not left[0].is_scripted else None


def keeps_progress(race: Race, racer: RacerState) -> bool:
    """Whether giving up now only ends the race for this racer, and is no forfeit.

    That is so for the last person racing, if they are the last left or are ahead of a bot or a ghost.
    A ghost's result is known in advance, so to stop before it has caught up is still a forfeit.
    """
    rivals = [each for each in race.racers.values() if each is not racer and each.status == "racing"]
    if race.edition == 1 or not all(rival.is_scripted for rival in rivals):
        return False
    if any(rival.recording and rival.recording.cards_home > racer.cards_home for rival in rivals):
        return False
    standing = places(race)
    return racer is last_left(race) or any(standing[racer.seat] < standing[each.seat] for each in rivals)


def took_part(racer: RacerState) -> bool:
    """Not so for someone whose host started without them: they were never ready, and did nothing."""
    gave_up = racer.out_at is not None and racer.status != "disqualified"
    return racer.ready or racer.moves > 0 or gave_up


def unrated(race: Race) -> Unrated | None:
    """Why the race is not rated. A finished one keeps its answer, however the rules have changed."""
    return race.unrated if race.phase == "finished" else judge_unrated(race, ended=race.is_over)


def judge_unrated(race: Race, *, ended: bool) -> Unrated | None:
    """By today's rules. Before the start an empty seat is no reason, since someone may yet take it."""
    racers = race.racers.values()
    has_bots = any(racer.bot or racer.is_scripted for racer in racers)
    if has_bots and (race.started or not race.settings.unrated):
        return "bots"
    if race.settings.unrated:
        return race.settings.unrated
    if race.started and sum(not ended or took_part(racer) for racer in racers) < 2:
        return "alone"
    if race.racer_of(race.caster) is not None:
        return "caster"
    if any(is_too_fast(race, racer) for racer in racers):
        return "pace"
    return "interrupted" if race.interrupted else None
