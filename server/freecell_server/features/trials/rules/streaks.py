"""Daily deals solved in a row."""

from msgspec import Struct

from freecell_protocol.trials import Streak


class Solved(Struct, frozen=True, array_like=True):
    """One player's record. It is stored for good."""

    last: int = 0
    """The number of the latest daily deal that they solved."""
    length: int = 0
    """Of the streak that ends with it."""
    best: int = 0


def after_win(solved: Solved, number: int) -> Solved:
    if number <= solved.last:
        return solved
    length = solved.length + 1 if number == solved.last + 1 else 1
    return Solved(number, length, max(solved.best, length))


def streak(solved: Solved, today: int) -> Streak:
    """Today's deal may yet be solved, so it breaks nothing."""
    return Streak(solved.length if solved.last >= today - 1 else 0, solved.best)
