import pytest

from freecell_protocol.engine import (
    FOUNDATIONS,
    HOME,
    MAX_DEAL,
    Game,
    IllegalMove,
    Move,
    Rules,
    deal,
    format_game,
    judge,
    legal_moves,
    parse_move,
    read_games,
    solve,
)
from tests.protocol.engine.positions import game_at, position


def test_autoplay_runs_after_a_move_and_not_before_the_first():
    game = Game.new(2)  # The ace of spades is dealt last in column 1.
    assert game.board.cards_home == 0
    assert game.play(Move(1, 8)).board.cards_home > 0


def test_without_autoplay_only_the_move_is_made():
    assert Game.new(2, Rules(autoplay=False)).play(Move(1, 8)).line() == [Move(1, 8)]


def test_one_undo_takes_back_a_move_and_its_automatic_moves_and_they_stay_back():
    before = game_at(position("2C AC 9D", "AH"))
    after = before.play(Move(0, 8))
    assert after.board.cards_home == 3
    assert after.play("undo").board == before.board


def test_shuffling_a_kings_run_between_empty_columns_is_no_progress():
    game = start = game_at(position("KC QD JC", home="3C 3D 3H 3S"))
    for move in [Move(0, 1, 3), Move(1, 0, 3)] * 3:
        game = game.play(move)
        assert game.board.cards_home == 12
    assert game.board == start.board


def test_no_path_takes_a_card_off_a_foundation():
    game = game_at(position("4D", home="3C 2D 2H 2S"))
    typed = [parse_move(word, game.board) for word in ("h1", "h2", "ha", "h1v1")]
    for move in [*typed, *(Move(source, target) for source in FOUNDATIONS for target in range(HOME + 1))]:
        with pytest.raises(IllegalMove, match="cannot leave its foundation"):
            game.play(move)
    assert all(move.source < HOME for move in legal_moves(game.board))


def test_restart_gives_the_same_cards_and_forgets_the_moves():
    game = Game.new(MAX_DEAL).play(Move(0, 8)).play(Move(1, 9)).play("restart")
    assert (game.board, game.line(), game.can_undo) == (deal(MAX_DEAL), [], False)


def test_the_last_deal_survives_being_written_and_read():
    [written] = read_games(format_game(MAX_DEAL, solve(deal(MAX_DEAL), Rules(autoplay=False)).moves))
    assert (written.deal, judge(written).outcome) == (8589934591, "won")


def test_restart_works_where_undo_is_off():
    game = Game.new(1, Rules(undo=False)).play(Move(0, 8))
    assert not game.can_undo
    with pytest.raises(IllegalMove, match="undo is off"):
        game.play("undo")
    assert game.play("restart").board == deal(1)


def test_undo_goes_back_through_thousands_of_moves():
    game = Game.new(1).play(Move(0, 8))
    for _ in range(2500):
        game = game.play(Move(8, 9)).play(Move(9, 8))
    assert len(game.line()) == 5001
    while game.can_undo:
        game = game.play("undo")
    assert game.board == deal(1)


def test_line_has_automatic_moves_and_no_undone_ones():
    game = game_at(position("AC 9D", "5H")).play(Move(1, 9)).play("undo").play(Move(0, 8))
    assert game.line() == [Move(0, 8), Move(0, HOME)]


def test_complete_wins_when_every_column_descends_whatever_the_suits():
    board = position("KC QC JC", "KD KH QD", "KS QS QH JD JH JS", home="TC TD TH TS")
    assert game_at(board, Rules(autoplay=False)).play("complete").board.is_won


@pytest.mark.parametrize("action", [Move(0, 1), "undo", "restart", "complete"])
def test_a_win_is_final(action):
    game = game_at(position("KC", home="QC KD KH KS")).play(Move(0, HOME))
    with pytest.raises(IllegalMove, match="already won"):
        game.play(action)
