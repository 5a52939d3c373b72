"""A season's table."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from freecell_protocol.draw import lot
from freecell_protocol.events import SeasonResult, SeasonSettings
from freecell_server.features.events.rules import Placing
from freecell_server.steps import Steps

_BEHIND_ALL = 2**31
_ROWS_A_STEP = 100


class Row(NamedTuple):
    place: int
    player: str
    points: int
    results: list[SeasonResult]


def table(code: str, settings: SeasonSettings, events: Iterable[Sequence[Placing]]) -> Steps[list[Row]]:
    """Best first. Those who share a place are in the order of a lot, which a cut goes by."""
    placed: dict[str, list[tuple[int, int, int]]] = {}
    for event, placings in enumerate(events):
        for count, each in enumerate(placings):
            points = (
                settings.points[each.place - 1]
                if each.place <= len(settings.points)
                else settings.other_points
            )
            placed.setdefault(each.player, []).append((-points, each.place, event))
            if count % _ROWS_A_STEP == 0:
                yield
    rows = []
    for player, results in placed.items():
        best = sorted(results)[: settings.best]
        shown = [
            SeasonResult(event=event, place=place, points=-points, counts=(points, place, event) <= best[-1])
            for points, place, event in results
        ]
        merit = sum(points for points, _, _ in best), [*sorted(place for _, place, _ in results), _BEHIND_ALL]
        rows.append((merit, lot(code, "cut", player), player, shown))
        yield
    rows.sort(key=lambda row: row[:2])
    found: list[Row] = []
    for position, (merit, _, player, shown) in enumerate(rows):
        is_level = position > 0 and rows[position - 1][0] == merit
        found.append(Row(found[-1].place if is_level else position + 1, player, -merit[0], shown))
    return found
