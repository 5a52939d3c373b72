"""A solitaire player's figures, from their games in the order of the results log."""

import statistics
from collections.abc import Iterable, Sequence
from functools import reduce

from msgspec import Struct

from freecell_protocol.reports import Stats

_RECENT_GAMES = 100
_TREND_WINS = 10


class Game(Struct, frozen=True, array_like=True, gc=False):
    position: int
    """Of its result, in the log."""
    won: bool
    time_ms: int | None = None
    """Of a win that may enter the records."""
    is_void: bool = False


class Totals(Struct, frozen=True, array_like=True):
    """Of some games in a row. Two such runs can be joined without their games."""

    games: int = 0
    wins: int = 0
    first_streak: int = 0
    last_streak: int = 0
    best_streak: int = 0
    best_ms: int | None = None


def joined(a: Totals, b: Totals) -> Totals:
    return Totals(
        a.games + b.games,
        a.wins + b.wins,
        a.first_streak + (b.first_streak if a.wins == a.games else 0),
        b.last_streak + (a.last_streak if b.wins == b.games else 0),
        max(a.best_streak, b.best_streak, a.last_streak + b.first_streak),
        min((ms for ms in (a.best_ms, b.best_ms) if ms is not None), default=None),
    )


def totals(games: Iterable[Game]) -> Totals:
    return reduce(joined, (_of_one(game) for game in games if not game.is_void), Totals())


def _of_one(game: Game) -> Totals:
    return Totals(1, 1, 1, 1, 1, game.time_ms) if game.won else Totals(1)


def stats(whole: Totals, latest: Sequence[Game]) -> Stats:
    recent = [game for game in latest if not game.is_void][-_RECENT_GAMES:]
    times = [game.time_ms for game in recent if game.time_ms is not None]
    span = min(_TREND_WINS, len(times) // 2)
    return Stats(
        games=whole.games,
        wins=whole.wins,
        streak=whole.last_streak,
        best_streak=whole.best_streak,
        best_ms=whole.best_ms,
        median_ms=_median(times) if times else None,
        trend_ms=_median(times[-span:]) - _median(times[-2 * span : -span]) if span >= 3 else None,
        recent_ms=times,
    )


def _median(times: Sequence[int]) -> int:
    return round(statistics.median(times))
