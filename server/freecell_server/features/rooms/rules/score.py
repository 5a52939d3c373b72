"""The running score of a room and its rematches."""

from collections.abc import Mapping

from freecell_protocol.rooms import Score

from .events import Tally
from .state import Race, RacerState

_MOST_SHOWN = 16


def after(race: Race) -> tuple[Tally, ...]:
    """With this race if it is finished, best first. A shared first place, or a forfeit, wins nothing."""
    wins = {(each.player, each.label, each.is_ghost): each.wins for each in race.score}
    if race.phase == "finished":
        firsts = [each.seat for each in race.racers.values() if each.place == 1]
        for racer in race.racers.values():
            has_won = firsts == [racer.seat] and len(race.racers) > 1 and not racer.is_out
            wins[_who(racer)] = wins.get(_who(racer), 0) + has_won
    best = sorted(wins.items(), key=lambda each: -each[1])[:_MOST_SHOWN]
    return tuple(Tally(*who, count) for who, count in best)


def _who(racer: RacerState) -> tuple[str | None, str | None, bool]:
    """Seats differ from room to room, so a bot goes by its label and a ghost by its maker."""
    if racer.recording is not None:
        return racer.recording.maker, racer.label, True
    return (None, racer.label, False) if racer.is_scripted else (racer.player, None, False)


def shown(race: Race, names: Mapping[str, str]) -> list[Score]:
    """Nothing in a room that is no rematch, or that has one seat."""
    if not race.score or race.settings.size < 2:
        return []
    return [
        Score(
            name=(each.label or names.get(each.player or "", "")) + "'s ghost" * each.is_ghost,
            player=None if each.is_ghost else each.player,
            wins=each.wins,
        )
        for each in after(race)
    ]
