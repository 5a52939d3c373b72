"""A player's figures in words."""

from freecell_protocol.reports import Stats

from ..terminal.phrases import count
from ..wording import clock

_LONGEST_RUN = 10
"""The server compares two runs of timed wins, each of at most this many."""
_STEADY_MS = 1000


def figures(stats: Stats) -> list[str]:
    """A line each for games, times and the trend, as far as the player has them."""
    if not stats.games:
        return []
    lines = [
        f"{count(stats.games, 'game')}, {stats.wins} won ({_win_rate(stats)}%). "
        f"Streak {stats.streak}, best streak {stats.best_streak}."
    ]
    times = {"Median": stats.median_ms, "Best": stats.best_ms}
    if known := [f"{which} time {clock(ms)}." for which, ms in times.items() if ms is not None]:
        lines.append(" ".join(known))
    if stats.trend_ms is not None:
        lines.append(_trend(stats.trend_ms, min(_LONGEST_RUN, len(stats.recent_ms) // 2)))
    return lines


def _win_rate(stats: Stats) -> int:
    """It is 100 only with no loss, and 0 only with no win. A half rounds up, as in the browser."""
    percent = int(100 * stats.wins / stats.games + 0.5)
    return percent if stats.wins in (0, stats.games) else min(99, max(1, percent))


def _trend(change_ms: int, run: int) -> str:
    size = abs(change_ms)
    if size < _STEADY_MS:
        return f"Steady: the last {run} timed wins were as fast as the {run} before."
    way = "faster" if change_ms < 0 else "slower"
    by = f"{size / 1000:.1f} s" if size < 60_000 else clock(size)
    return f"Getting {way}: the last {run} timed wins were {by} {way} than the {run} before."
