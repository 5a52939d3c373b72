"""A small chart in block characters."""

from collections.abc import Sequence

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_ROWS = 4
_WIDEST_BAR = 3


def chart(values: Sequence[int], width: int) -> list[str]:
    """A bar for each of the last values that fit, with the highest and the lowest written beside them."""
    margin = max(len(str(value)) for value in values)
    room = max(1, width - margin - 2)
    shown = values[-room:]
    low, high = min(shown), max(shown)
    wide = min(_WIDEST_BAR, room // len(shown))
    heights = [1 + round((value - low) / (high - low or 1) * (8 * _ROWS - 1)) for value in shown]
    lines = []
    for row in reversed(range(_ROWS if high > low else 1)):
        label = {_ROWS - 1: high, 0: low}.get(row, "")
        bars = "".join(_EIGHTHS[max(0, min(8, height - 8 * row))] * wide for height in heights)
        lines.append(f"{label:>{margin}} {'┤' if label != '' else '│'}{bars}".rstrip())
    return lines
