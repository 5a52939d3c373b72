"""What racers play: the solver's line for a real deal, with a restart in place of the winning move.

So a room lasts as long as a run does, however fast the server is.
"""

from functools import cache
from typing import NamedTuple

from freecell_protocol.engine import Game, solve

DEALS = 32


class Turn(NamedTuple):
    action: tuple | str
    steps: bytes
    """With the automatic moves, for the servers that know no rules."""
    piles: tuple[bytes, ...]
    """The board before it."""


class Lap:
    def __init__(self, deal):
        game = Game.new(deal)
        *line, win = solve(game.board).moves
        self.deal, self.win, self.turns = deal, tuple(win), []
        for move in line:
            self.turns.append(Turn(tuple(move), bytes(game.steps_for(move)), tuple(game.board.piles)))
            game = game.play(move)
        self.turns.append(Turn("restart", b"", tuple(game.board.piles)))

    def turn(self, n):
        """A racer's action number `n`, from 1."""
        return self.turns[(n - 1) % len(self.turns)]

    def piles_after(self, moves):
        return self.turn(moves + 1).piles


@cache
def lap_of(deal):
    return Lap(deal)


def lap_for_room(index):
    return lap_of(index % DEALS + 1)
