import pickle
import statistics

import pytest

from freecell_protocol.engine import HOME, Game, Move, Rules, deal, legal_moves, solve
from freecell_protocol.engine.board import step_of
from tests.protocol.engine.positions import game_at, position, random_games
from tests.support.fc_solve import fc_solve_outcome


def wins(game: Game, moves) -> bool:
    for move in moves:
        game = game.play(move)
    return game.board.is_won


@pytest.mark.parametrize("supermove", ["doubling", "linear"])
@pytest.mark.parametrize("autoplay", [True, False])
def test_solutions_win_under_the_rules_asked_for(supermove, autoplay):
    rules = Rules(supermove=supermove, autoplay=autoplay)
    for number in range(1, 16):
        assert wins(Game.new(number, rules), solve(deal(number), rules).moves), number


@pytest.mark.parametrize("autoplay", [True, False])
def test_solutions_win_from_the_middle_of_a_game(autoplay):
    rules = Rules(supermove="linear", autoplay=autoplay)
    games = [game for seed in range(10) for game in list(random_games(seed, rules, moves=9))[::4]]
    solved = [(game, found) for game in games if (found := solve(game.board, rules, budget=3000)).moves]
    assert len(solved) > len(games) / 2
    assert all(wins(game, found.moves) for game, found in solved)


def test_safe_cards_that_are_still_out_take_one_move_to_set_off():
    board = position("KC QC", "KD", home="JC QD KH KS")
    assert solve(board).moves == (Move(0, HOME),)
    assert wins(game_at(board), solve(board).moves)
    assert len(solve(board, Rules(autoplay=False)).moves) == 3


def test_a_won_board_needs_no_moves():
    solution = solve(position(home="KC KD KH KS"))
    assert (solution.outcome, solution.moves) == ("solved", ())


def test_deal_11982_is_proved_unsolvable():
    solution = solve(deal(11982))
    assert (solution.outcome, solution.moves) == ("unsolvable", ())


def test_a_deal_with_a_vast_lost_region_is_solved_within_a_small_budget():
    assert wins(Game.new(1464), solve(deal(1464), budget=30_000).moves)


@pytest.mark.parametrize("budget", [1, 100, 3001])
def test_a_spent_budget_is_unknown_and_is_not_overdrawn(budget):
    solution = solve(deal(11982), budget=budget)
    assert (solution.outcome, solution.moves, solution.positions) == ("unknown", (), budget)


def test_lines_are_short_and_searches_small():
    solutions = [solve(deal(number)) for number in range(100, 140)]
    assert statistics.median(len(solution.moves) for solution in solutions) < 55
    assert statistics.median(solution.positions for solution in solutions) < 1200


def test_question_and_answer_can_cross_to_another_process():
    solution = solve(deal(3), Rules(supermove="linear"))
    function, board, rules = pickle.loads(pickle.dumps((solve, deal(3), Rules(supermove="linear"))))
    assert pickle.loads(pickle.dumps(function(board, rules))) == solution


@pytest.fixture(scope="module")
def verdicts():
    boards = [list(random_games(seed, Rules(), moves=14))[-1].board for seed in range(80)]
    return [(board, solve(board, budget=3000)) for board in boards if not board.is_won]


def test_no_series_of_legal_moves_wins_from_an_unsolvable_position(verdicts):
    small = [board for board, found in verdicts if found.outcome == "unsolvable" and 1 < found.positions < 40]
    assert len(small) >= 5
    for start in small:
        seen, unexplored = set(), [start]
        while unexplored:
            board = unexplored.pop()
            assert not board.is_won, start
            if (shape := (frozenset(board.columns), frozenset(board.cells))) not in seen:
                seen.add(shape)
                unexplored += [board.after(step_of(board, move)) for move in legal_moves(board)]


def test_verdicts_agree_with_fc_solves_complete_search(verdicts):
    pairs = {(found.outcome, fc_solve_outcome(board)) for board, found in verdicts}
    decided = {pair for pair in pairs if "unknown" not in pair}
    assert decided == {("solved", "solved"), ("unsolvable", "unsolvable")}
