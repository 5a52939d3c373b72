"""Times, places, results and ratings as people read them."""

from freecell_protocol.ratings import RatingChange
from freecell_protocol.rooms import Racer
from freecell_protocol.text import clock as clock


def ordinal(place: int) -> str:
    suffix = "th" if 10 <= place % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{suffix}"


def outcome(racer: Racer) -> str:
    """Their time if they finished, or else how far they got."""
    if racer.too_fast:
        return "too fast"
    if racer.time_ms is not None:
        return clock(racer.time_ms)
    if racer.status in ("racing", "unfinished"):
        return f"{racer.cards_home} home"
    return racer.status


def ghost_mark(racer: Racer) -> str:
    """What follows a ghost's name, which is its maker's."""
    return "" if racer.ghost is None else " (ghost)"


def rating(points: int, *, provisional: bool) -> str:
    """`1605`, or `1605?` while it rests on few races."""
    return f"{points}{'?' * provisional}"


def rating_change(change: RatingChange) -> str:
    """`1605? +105`."""
    return f"{rating(change.after, provisional=change.provisional)} {change.after - change.before:+}"
