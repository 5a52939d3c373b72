"""Each racer's progress, the order that it puts them in, and whether that order is rated."""

from collections.abc import Mapping

from freecell_protocol.rooms import Racer, Unrated, merit

from .state import Entrant, Race


def racer(race: Race, entrant: Entrant, names: Mapping[str, str]) -> Racer:
    """What everyone may see of an entrant: no cards."""
    home, recording = entrant.cards_home, entrant.recording
    return Racer(
        seat=entrant.seat,
        player=entrant.player,
        name=entrant.label or names.get((recording and recording.maker) or entrant.player, ""),
        bot=entrant.bot,
        strength=entrant.strength,
        ghost=None if recording is None else recording.ghost,
        ready=entrant.ready,
        status=entrant.status,
        cards_home=home,
        home_ms=race.since_start(entrant.reached_at[home - 1]) if home else 0,
        moves=entrant.moves,
        hints=entrant.hints,
        time_ms=None if entrant.won_at is None else race.since_start(entrant.won_at),
        place=entrant.place,
    )


def places(race: Race) -> dict[int, int]:
    """By seat, as things stand. An exact tie shares a place, and the next one is skipped."""
    merits = {seat: merit(racer(race, entrant, {})) for seat, entrant in race.entrants.items()}
    order = sorted(merits.values())
    return {seat: order.index(own) + 1 for seat, own in merits.items()}


def took_part(racer: Racer) -> bool:
    """Not so for someone whose host started without them: they were never ready, and did nothing."""
    return racer.ready or racer.moves > 0 or racer.status == "forfeited"


def unrated(race: Race) -> Unrated | None:
    """Why the race is not rated. A finished one keeps its answer, however the rules have changed."""
    return race.unrated if race.phase == "finished" else judge_unrated(race, ended=race.is_over)


def judge_unrated(race: Race, *, ended: bool) -> Unrated | None:
    """By today's rules. Until the start the racers can change, so only the settings are judged."""
    if race.started and any(entrant.bot or entrant.is_scripted for entrant in race.entrants.values()):
        return "bots"
    if race.settings.unrated or not race.started:
        return race.settings.unrated
    if sum(not ended or took_part(racer(race, each, {})) for each in race.entrants.values()) < 2:
        return "alone"
    if race.entrant_of(race.caster) is not None:
        return "caster"
    return "interrupted" if race.interrupted else None
