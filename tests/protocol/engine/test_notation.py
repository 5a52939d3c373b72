import pytest

from freecell_protocol.engine import (
    HOME,
    IllegalMove,
    Move,
    NotationError,
    deal,
    format_game,
    format_move,
    parse_move,
    read_games,
    why_illegal,
)
from tests.protocol.engine.positions import position

LONG_RUN = position("KC QD JC TD 9C 8D 7C 6D 5C 4D 3C 2D", cells="KD - - -")


def test_a_run_that_is_too_long_is_refused_as_that():
    board = position("9C 8D 7C 6D 5C 4D", "TD", "QC", "QD", "QH", "QS", "JC", cells="KC - - -")
    assert why_illegal(board, parse_move("12", board)) == "that run is 6 cards; you can move 4"


def test_a_bare_move_to_an_empty_column_depends_on_the_dialect():
    assert parse_move("12", LONG_RUN, "fc-solve") == Move(0, 1, 1)
    assert parse_move("12", LONG_RUN, "catalogue") == Move(0, 1, 4)


@pytest.mark.parametrize(("word", "cards"), [("12v4", 4), ("12vb", 11), ("12VB", 11), ("12v11", 11)])
def test_counts_are_hexadecimal_or_decimal(word, cards):
    assert parse_move(word, LONG_RUN) == parse_move(word, LONG_RUN, "catalogue") == Move(0, 1, cards)


def test_a_count_is_written_in_hexadecimal():
    assert format_move(Move(0, 1, 11), LONG_RUN) == "12vb"


@pytest.mark.parametrize("word", ["", "1", "19", "0a", "1e", "123", "12v", "12v0", "12ve", "12v14", "12\n"])
def test_a_malformed_word_is_not_an_illegal_move(word):
    with pytest.raises(NotationError, match="is not a move") as caught:
        parse_move(word, deal(1))
    assert not isinstance(caught.value, IllegalMove)


def test_the_error_quotes_a_word_briefly_and_without_its_escape_codes():
    with pytest.raises(NotationError) as caught:
        parse_move("\x1b[2J" * 1000, deal(1))
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 200


def test_a_game_is_a_heading_and_ten_moves_a_line():
    moves = [Move(0, 8), *[Move(8, 9), Move(9, 8)] * 5]
    assert format_game(1, moves, "Ann") == "#1 Ann\n1a ab ba ab ba ab ba ab ba ab\nba\n"
    assert format_game(2, [Move(0, HOME)]) == "#2\n1h\n"


@pytest.mark.parametrize("line_break", ["\n", "\r", "\x0b", "\x1c", "\x85", "\u2028"])
def test_a_title_cannot_add_moves_or_games(line_break):
    [game] = read_games(format_game(1, [Move(0, 8)], f"x{line_break}2b{line_break}#9 \x1b[0m"))
    assert (game.deal, game.title, game.words) == (1, "x 2b #9 [0m", ("1a",))
