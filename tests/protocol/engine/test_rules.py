import pytest

from freecell_protocol.engine import HOME, Move, can_complete, capacity, is_stuck, legal_moves, why_illegal
from tests.protocol.engine.positions import game_at, position

KINGS = "KC KD KH KS"
FILLERS = ("QC", "QD", "QH", "QS", "JC", "JD", "JH")


@pytest.mark.parametrize(("empty", "doubling", "linear"), [(0, 3, 3), (1, 6, 6), (2, 12, 9)])
def test_capacity_with_two_free_cells(empty, doubling, linear):
    board = position(*FILLERS[empty:], cells="KC KD - -")
    assert (capacity(board, "doubling"), capacity(board, "linear")) == (doubling, linear)


def test_the_destination_does_not_count_as_an_empty_column():
    board = position("9C 8D 7C", *FILLERS[:5], cells="KC KD KH -")
    assert why_illegal(board, Move(0, 6, 2)) is None
    assert why_illegal(board, Move(0, 6, 3)) == "that run is 3 cards; you can move 2"


def test_linear_refuses_a_run_that_doubling_allows():
    board = position("9C 8D 7C 6D", "TD", *FILLERS[:3], cells=KINGS)
    assert why_illegal(board, Move(0, 1, 4), "doubling") is None
    assert why_illegal(board, Move(0, 1, 4), "linear") == "that run is 4 cards; you can move 3"


@pytest.mark.parametrize("move", [Move(-1, 0), Move(16, 0), Move(0, -1), Move(0, 13)])
def test_a_place_that_does_not_exist_is_refused(move):
    assert why_illegal(position("9C"), move) == "there is no such place"


def test_a_card_moves_between_cells():
    board = game_at(position(cells="9C - - -")).play(Move(8, 11)).board
    assert board == position(cells="- - - 9C")


def test_no_move_at_all_is_stuck():
    assert is_stuck(position("9C", "9D", "9H", "9S", "5C", "5D", "5H", cells=KINGS))


def test_a_free_cell_with_no_useful_move_is_not_stuck():
    board = position("9C", "9D", "9H", "9S", "5C", "5D", "KS 5H", cells="KC KD KH -")
    assert {move.target for move in legal_moves(board)} == {11}
    assert not is_stuck(board)


def test_a_won_board_is_neither_stuck_nor_left_to_complete():
    board = position(home=KINGS)
    assert (board.is_won, is_stuck(board), can_complete(board)) == (True, False, False)


def test_autoplay_takes_aces_and_twos_but_leaves_a_three_that_is_still_needed():
    board = game_at(position("3C 2C AC 9D")).play(Move(0, 8)).board
    assert board.foundations == (2, 0, 0, 0)
    assert why_illegal(board, Move(0, HOME)) is None


@pytest.mark.parametrize(("home", "clubs"), [("4C 4D 4H", 5), ("4C 4D 3H 9S", 4), ("4C 3D 4H", 4)])
def test_autoplay_waits_for_both_foundations_of_the_other_colour(home, clubs):
    assert game_at(position("5C QD", home=home)).play(Move(0, 8)).board.foundations[0] == clubs
