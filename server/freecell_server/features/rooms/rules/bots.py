"""Giving a solver's line a human pace."""

from collections.abc import Sequence
from random import Random

from freecell_protocol.engine import HOME, Move
from freecell_protocol.rooms import Strength

from .events import Script

_SECONDS_A_MOVE: dict[Strength, float] = {"easy": 7.0, "medium": 4.0, "hard": 2.0, "expert": 1.1}


def script(moves: Sequence[Move], strength: Strength, random: Random) -> Script:
    """A look at the deal first, then bursts and pauses, with moves home the quickest."""
    pace = _SECONDS_A_MOVE[strength] * 1000
    at = pace * random.uniform(0.5, 1.0)
    timed = []
    for move in moves:
        at += pace * random.gammavariate(3, 1 / 3) * (0.4 if move.target == HOME else 1)
        timed.append((round(at), move))
    return tuple(timed)
