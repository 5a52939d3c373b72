"""Each racer's progress, the order that it puts them in, and whether that order is rated.

A racer's `live_order` is the one measure of who is ahead. Clients sort by it, places come from it, and
ratings and rivalries come from the places.
"""

from bisect import bisect_left
from collections.abc import Mapping

from freecell_protocol.rooms import Racer, Unrated

from .state import Entrant, Race

_TIMES = 2**27
"""More than the milliseconds in the longest race."""
_MOVES = 2**20
_FINISHED, _UNFINISHED, _FORFEITED, _DISQUALIFIED = (group * _TIMES * _MOVES for group in range(4))


def racer(race: Race, entrant: Entrant, names: Mapping[str, str]) -> Racer:
    """What everyone may see of an entrant: no cards."""
    recording = entrant.recording
    return Racer(
        seat=entrant.seat,
        player=entrant.player,
        name=entrant.label or names.get((recording and recording.maker) or entrant.player, ""),
        bot=entrant.bot,
        strength=entrant.strength,
        ghost=None if recording is None else recording.ghost,
        ready=entrant.ready,
        status=entrant.status,
        cards_home=entrant.cards_home,
        home_ms=home_ms(race, entrant),
        moves=entrant.moves,
        hints=entrant.hints,
        time_ms=None if entrant.won_at is None else race.since_start(entrant.won_at),
        place=entrant.place,
        merit=merit(race, entrant),
    )


def home_ms(race: Race, entrant: Entrant) -> int:
    """When they first had as many cards home as they have now."""
    return race.since_start(entrant.reached_at[entrant.cards_home - 1]) if entrant.cards_home else 0


def merit(race: Race, entrant: Entrant) -> int:
    """All that counts before cards home do. Lower is ahead."""
    if entrant.status == "disqualified":
        return _DISQUALIFIED
    if entrant.won_at is not None:
        return _FINISHED + race.since_start(entrant.won_at) * _MOVES + min(entrant.moves, _MOVES - 1)
    if entrant.status != "forfeited":
        return _UNFINISHED
    if race.edition == 1:
        return _FORFEITED
    # Whoever gave up later is ahead, so that nobody can take a lead and leave with it.
    return _FORFEITED + _TIMES - race.since_start(entrant.out_at or 0)


def places(race: Race) -> dict[int, int]:
    """By seat, as things stand. An exact tie shares a place, and the next one is skipped."""
    keys = {seat: racer(race, entrant, {}).live_order for seat, entrant in race.entrants.items()}
    order = sorted(keys.values())
    return {seat: bisect_left(order, own) + 1 for seat, own in keys.items()}


def last_left(race: Race) -> Entrant | None:
    """The person who has won without finishing, because every rival forfeited or was disqualified."""
    if race.edition == 1 or race.phase not in ("running", "finished") or len(race.entrants) < 2:
        return None
    left = [each for each in race.entrants.values() if not each.is_out]
    return left[0] if len(left) == 1 and left[0].won_at is None and not left[0].is_scripted else None


def keeps_progress(race: Race, entrant: Entrant) -> bool:
    """Whether giving up now only ends the race for this racer, and is no forfeit.

    That is so for the last person racing, if they are the last left or are ahead of a bot or a ghost.
    A ghost's result is known in advance, so to stop before it has caught up is still a forfeit.
    """
    rivals = [each for each in race.entrants.values() if each is not entrant and each.status == "racing"]
    if race.edition == 1 or not all(rival.is_scripted for rival in rivals):
        return False
    if any(rival.recording and rival.recording.cards_home > entrant.cards_home for rival in rivals):
        return False
    standing = places(race)
    return entrant is last_left(race) or any(standing[entrant.seat] < standing[each.seat] for each in rivals)


def took_part(entrant: Entrant) -> bool:
    """Not so for someone whose host started without them: they were never ready, and did nothing."""
    gave_up = entrant.out_at is not None and entrant.status != "disqualified"
    return entrant.ready or entrant.moves > 0 or gave_up


def unrated(race: Race) -> Unrated | None:
    """Why the race is not rated. A finished one keeps its answer, however the rules have changed."""
    return race.unrated if race.phase == "finished" else judge_unrated(race, ended=race.is_over)


def judge_unrated(race: Race, *, ended: bool) -> Unrated | None:
    """By today's rules. Before the start an empty seat is no reason, since someone may yet take it."""
    entrants = race.entrants.values()
    has_bots = any(entrant.bot or entrant.is_scripted for entrant in entrants)
    if has_bots and (race.started or not race.settings.unrated):
        return "bots"
    if race.settings.unrated:
        return race.settings.unrated
    if race.started and sum(not ended or took_part(entrant) for entrant in entrants) < 2:
        return "alone"
    if race.entrant_of(race.caster) is not None:
        return "caster"
    return "interrupted" if race.interrupted else None
