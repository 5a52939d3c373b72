import subprocess

import pytest

from freecell_protocol.engine import (
    MAX_DEAL,
    Board,
    card_name,
    deal,
    is_red,
    parse_card,
    rank,
    suit,
)
from freecell_protocol.engine.deals import draw_deal
from tests.support.programs import require


def test_cards_know_their_name_rank_suit_and_colour():
    assert [parse_card(card_name(card)) for card in range(52)] == list(range(52))
    ten = parse_card("10d")
    assert (card_name(ten), rank(ten), suit(ten), is_red(ten)) == ("TD", 10, 1, True)
    assert [is_red(parse_card("A" + letter)) for letter in "CDHS"] == [False, True, True, False]


@pytest.mark.parametrize("name", ["", "T", "1D", "TX", "TDD"])
def test_what_is_no_card_is_refused(name):
    with pytest.raises(ValueError, match="is not a card"):
        parse_card(name)


def test_deal_fills_eight_columns_and_nothing_else():
    board = deal(617)
    assert list(map(len, board.columns)) == [7, 7, 7, 7, 6, 6, 6, 6]
    assert (board.cells, board.foundations) == ((None,) * 4, (0,) * 4)


@pytest.mark.parametrize("number", [1, 32000, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 5_555_555_555, MAX_DEAL])
def test_deal_matches_debians_generator(number):
    command = [require("make-microsoft-freecell-board"), "-t", str(number)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert deal(number).columns == tuple(bytes(map(parse_card, row.split())) for row in printed.splitlines())


@pytest.mark.parametrize("number", [0, -1, MAX_DEAL + 1])
def test_deal_out_of_range_is_refused(number):
    with pytest.raises(ValueError, match="from 1 to 8589934591"):
        deal(number)


def test_drawn_deal_is_never_unwinnable():
    draws = iter([11981, 146691, 999_999])
    assert draw_deal(lambda _: next(draws)) == 1_000_000


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("AC 2C", "foundations / cells / columns"),
        ("KC KD KH KS / - - - / | | | | | | |", "eight columns and four cells"),
        ("KC KD KH QS / - - - - / | | | | | | |", "each of the 52 cards once"),
        ("KC KD KH KS / KS - - - / | | | | | | |", "each of the 52 cards once"),
    ],
)
def test_impossible_board_text_is_refused(text, reason):
    with pytest.raises(ValueError, match=reason):
        Board.parse(text)
