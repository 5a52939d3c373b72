"""A known way to lose deal 1, which `test_verdicts.py` has fc-solve confirm."""

from freecell_protocol.engine import Move

DEAL = 1
SOUND_MOVES = (Move(1, 8), Move(3, 11), Move(6, 10))
"""2a 4d 7c, after which the deal can still be won."""
LOSING_MOVE = Move(1, 9)
"""2b, which fills the last cell."""
LOSING_N = len(SOUND_MOVES) + 1
LOSING_NOTATION = "2b"
LOSING_WORDS = "8♠ to cell b"
MOVE_IN_THE_DEAD_END = Move(6, 3)
MOVES = (*SOUND_MOVES, LOSING_MOVE, MOVE_IN_THE_DEAD_END)
