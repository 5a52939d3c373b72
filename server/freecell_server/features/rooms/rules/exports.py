"""A race as documents: its report, its replay and its moves file."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from msgspec.structs import replace

from freecell_protocol.engine.game import advance
from freecell_protocol.engine.notation import game_lines
from freecell_protocol.reports import RaceReport, Run, TimedAction, report_of
from freecell_protocol.rooms import Racer
from freecell_server.steps import Steps

from .events import Acted
from .sight import Sight, visible_actions
from .standings import describe_racer, places
from .state import Race
from .views import room


def report(race: Race, names: Mapping[str, str]) -> RaceReport:
    return report_of(room(race, names), standings(race, names))


def standings(race: Race, names: Mapping[str, str]) -> list[Racer]:
    """Best first, with provisional places while the race runs."""
    racers = [describe_racer(race, racer, names) for racer in race.racers.values()]
    if race.phase == "running":
        so_far = places(race)
        racers = [replace(each, place=so_far[each.seat]) for each in racers]
    return sorted(racers, key=lambda each: (each.place or 0, each.seat))


def runs(race: Race, seen: Sight, now: int) -> Iterator[Steps[Run]]:
    """The runs of the replay that this reader may see."""
    for seat, racer in race.racers.items():
        if (actions := visible_actions(race, racer, seen, now)) is not None:
            yield _run(race, seat, actions)


def written_games(race: Race, names: Mapping[str, str], seen: Sight, now: int) -> Iterator[Steps[str]]:
    """Each racer's line of play as a moves file has it, best first."""
    for each in standings(race, names):
        if (actions := visible_actions(race, race.racers[each.seat], seen, now)) is not None:
            yield _written(race, each.name, actions)


def _written(race: Race, name: str, actions: list[Acted]) -> Steps[str]:
    game, lines = race.opening, []
    for acted in actions:
        game = advance(game, acted.action, acted.steps)
        yield
    for line in game_lines(race.deal, game.line(), name):
        lines.append(line)
        yield
    return "".join(lines)


def _run(race: Race, seat: int, actions: list[Acted]) -> Steps[Run]:
    game, timed = race.opening, []
    for acted in actions:
        game = advance(game, acted.action, acted.steps)
        time_ms, steps, home = race.since_start(acted.at), _unpacked(acted.steps), game.board.cards_home
        timed.append(TimedAction(time_ms=time_ms, action=acted.action, steps=steps, cards_home=home))
        yield
    out_at = race.racers[seat].out_at
    return Run(seat, timed, None if out_at is None else race.since_start(out_at))


@lru_cache(4096)
def _unpacked(steps: bytes) -> list[tuple[int, int, int]]:
    """Shared, since a new list for each action of a long replay sets off the garbage collector."""
    return [(places >> 4, places & 15, cards) for places, cards in zip(steps[::2], steps[1::2], strict=True)]
