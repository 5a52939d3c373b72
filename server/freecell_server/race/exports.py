"""A race as documents: its report, its replay and its moves file."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from freecell_protocol.engine import format_game
from freecell_protocol.engine.game import advance
from freecell_protocol.reports import RaceReport, Replay, Run, TimedAction, report_of
from freecell_protocol.rooms import Racer

from .events import Acted
from .sight import Sight, horizon, released, replayed, require_moves, visible_actions, visible_game
from .standings import places, racer
from .state import Race
from .views import room


def report(race: Race, names: Mapping[str, str]) -> RaceReport:
    return report_of(room(race, names), standings(race, names))


def standings(race: Race, names: Mapping[str, str]) -> list[Racer]:
    """Best first, with provisional places while the race runs."""
    racers = [racer(race, entrant, names) for entrant in race.entrants.values()]
    if race.phase == "running":
        so_far = places(race)
        racers = [replace(each, place=so_far[each.seat]) for each in racers]
    return sorted(racers, key=lambda each: (each.place or 0, each.seat))


def replay(race: Race, names: Mapping[str, str], seen: Sight, now: int) -> Replay:
    """Raises a Refusal if the reader may see no moves."""
    require_moves(race, seen)
    until = horizon(race, seen, now)
    runs = [
        Run(seat, list(_timed(race, actions)))
        for seat, entrant in race.entrants.items()
        if (actions := visible_actions(entrant, seen, until)) is not None
    ]
    return Replay(report(race, names), seen.boards, runs)


def moves_file(race: Race, names: Mapping[str, str], seen: Sight, now: int) -> str:
    """Each racer's line of play, best first. Raises a Refusal if the reader may see no moves."""
    require_moves(race, seen)
    delayed = replayed(race, {}, released(race, now) if seen.boards == "delayed" else [])
    games = [
        format_game(race.deal, game.line(), each.name)
        for each in standings(race, names)
        if (game := visible_game(race, race.entrants[each.seat], seen, delayed)) is not None
    ]
    return "\n".join(games)


def _timed(race: Race, actions: Iterable[Acted]) -> Iterator[TimedAction]:
    game = race.opening
    for acted in actions:
        game = advance(game, acted.action, acted.steps)
        pairs = zip(acted.steps[::2], acted.steps[1::2], strict=True)
        yield TimedAction(
            time_ms=race.since_start(acted.at),
            action=acted.action,
            steps=[(places >> 4, places & 15, cards) for places, cards in pairs],
            cards_home=game.board.cards_home,
        )
