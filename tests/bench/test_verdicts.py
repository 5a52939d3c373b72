from freecell_protocol.engine import Game
from tests.bench.verdicts import compare
from tests.support import dead_end
from tests.support.fc_solve import fc_solve_outcome


def test_some_verdicts_of_the_check_agree_with_fc_solve():
    assert compare(15, first_seed=4).keys() == {("winnable", "solved"), ("dead_end", "unsolvable")}


def test_fc_solve_confirms_the_known_dead_end():
    game, outcomes = Game.new(dead_end.DEAL), []
    for move in dead_end.MOVES:
        outcomes.append(fc_solve_outcome((game := game.play(move)).board))
    assert outcomes.index("unsolvable") + 1 == dead_end.LOSING_N
    assert set(outcomes[: dead_end.LOSING_N - 1]) == {"solved"}
