"""The analysis's verdicts on random play, beside fc-solve's: python -m tests.bench.verdicts [POSITIONS]

The verdicts are those of a review, so they include the ones that are inferred without a search.
"""

import itertools
import random
import sys
from collections import Counter

from freecell_protocol.engine import Game, legal_moves, solve
from freecell_server.features.analysis.rules.examine import examine
from freecell_server.features.analysis.rules.history import RacerHistory
from freecell_server.features.analysis.rules.search_plan import for_review
from freecell_server.features.rooms.rules.events import Acted
from tests.support.fc_solve import fc_solve_outcome

_RANDOM_ACTIONS = 12
_POSITIONS_A_GAME = 5
_FC_SOLVE_BUDGET = 3_000_000
_WRONG = {("dead_end", "solved"), ("winnable", "unsolvable")}


def _reviewed(seed):
    """A few positions with their verdicts: part of a solution, then random moves and undos."""
    chance = random.Random(seed)
    game = Game.new(chance.randint(1, 1_000_000))
    track, boards = RacerHistory(0, game, judged=True), [game.board]
    opening = solve(game.board).moves[: chance.randint(0, 12)]
    for n in range(len(opening) + _RANDOM_ACTIONS):
        choices = [move for move in legal_moves(game.board) if not 8 <= move.source <= move.target < 12]
        undoes = game.can_undo and (not choices or chance.random() < 0.1)
        action = opening[n] if n < len(opening) else "undo" if undoes else chance.choice(choices)
        track.add(Acted(0, 0, action, game.steps_for(action)))
        boards.append((game := game.play(action)).board)
    for item in filter(None, for_review(track)):
        track.positions.learn(item.position, item.budget, examine(track.positions.question(*item[1:])))
    after = {board: n for n, board in enumerate(boards) if n > len(opening)}
    for board in chance.sample(list(after), min(_POSITIONS_A_GAME, len(after))):
        yield board, track.verdict(after[board]).outlook


def compare(count, first_seed=1):
    """How many positions had each pair of our verdict and fc-solve's."""
    positions = itertools.islice(
        itertools.chain.from_iterable(map(_reviewed, itertools.count(first_seed))), count
    )
    return Counter((outlook, fc_solve_outcome(board, _FC_SOLVE_BUDGET)) for board, outlook in positions)


if __name__ == "__main__":
    pairs = compare(int(sys.argv[1]) if sys.argv[1:] else 500)
    for (ours, theirs), times in sorted(pairs.items()):
        print(f"{times:5}  ours {ours}, fc-solve {theirs}")
    sys.exit("Some verdicts are wrong." if _WRONG & pairs.keys() else 0)
