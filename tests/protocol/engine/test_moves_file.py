import pytest

from freecell_protocol.engine import MAX_DEAL, MovesFileError, card_name, judge, moves_file, read_games
from freecell_protocol.engine import deal as opening


def read(text, deal=None):
    return [(game.deal, " ".join(game.words)) for game in read_games(text, deal)]


def test_each_heading_opens_a_game_with_a_free_title():
    games = read_games("#1 Ann 5a #7\n5a 5b\n5c\n\n#8589934591\n1a\n#3\n")
    assert [(game.deal, game.title, game.words) for game in games] == [
        (1, "Ann 5a #7", ("5a", "5b", "5c")),
        (8589934591, "", ("1a",)),
        (3, "", ()),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "#1617\r\n5a\r\n\r\n5b",
        "#1617\r5a\r5b\r",
        "  #1617\n\t5a,5b,\n",
        '"#1617",,\n"5a";"5b"\n',
        "#1617\n5a\xa0\u200b5b\n",
        "Game #1617 by Ann\n5a 5b\n",
        "# 1617\n5a 5b\n",
        "#1,617\n5a 5b\n",
        "Deals 12, 13, 14\n=====\n\n#1617\n5a 5b\n",
        "Club night #3\nSaved in 2024\n#1617\n5a 5b\n",
        "# 2 moves that I like\n#1617\n5a 5b\n",
        "#1617\n# the opening\n5a # 1 cell used\n5b\n",
    ],
)
def test_files_are_read_as_people_write_them(text):
    assert read(text) == [(1617, "5a 5b")]


def test_files_joined_without_a_line_break_keep_their_games_apart():
    assert read("#1\n5a 5b#2\n1a") == [(1, "5a 5b"), (2, "1a")]


@pytest.mark.parametrize("title", ["", "Game 24\n", "My best line\n12 March 2024\n\n", "-----\n"])
def test_moves_without_a_heading_belong_to_the_deal_given(title):
    assert read(f"{title}4h 7a\n", deal=24) == [(24, "4h 7a")]


@pytest.mark.parametrize("moves", ["zz 7a", "4x\n7a", "4h oops\n7a", "oops 4h 7a"])
def test_a_slip_in_the_first_line_is_not_taken_for_a_title(moves):
    assert read(moves, deal=24) == [(24, " ".join(moves.split()))]


def test_a_heading_outranks_the_deal_given():
    assert read("4h 7a\n#1\n5a", deal=24) == [(24, "4h 7a"), (1, "5a")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no game in it"),
        ("Shopping list\nmilk\n", "no game in it"),
        ("5a 5b\n", "give --deal N"),
        ("5a 5b\n#1\n5a\n", "give --deal N"),
        ("#1\n5a\n#0\n5a\n", "line 3: deals are numbered from 1 to 8589934591"),
        ("#-5\n", "line 1: deals are numbered"),
        ("#8589934592\n", "line 1: deals are numbered"),
        pytest.param("#" + "9" * 5000, "line 1: deals are numbered", id="endless number"),
        ("#1\n5a\nGame #0\n5a\n", "line 3: deals are numbered"),
    ],
)
def test_what_is_no_moves_file_is_refused_with_the_cause(text, reason):
    with pytest.raises(MovesFileError, match=reason):
        read_games(text)


def columns(number):
    return [" ".join(map(card_name, column)) for column in opening(number).columns]


def rows(number):
    cards = [column.split() for column in columns(number)]
    return ["  ".join(each[row] for each in cards if row < len(each)) for row in range(7)]


BOARD = "\n".join(columns(24))
BOARDS = {
    "columns": BOARD,
    "rows": "\n\n".join(rows(24)),
    "one line": " ".join(rows(24)),
    "one line with bars": " | ".join(columns(24)),
    "lower case, with tens": BOARD.replace("T", "10").lower(),
    "suit symbols": BOARD.translate(str.maketrans("CDHS", "♣♦♥♠")),
    "a spreadsheet": BOARD.replace(" ", ","),
    "labels": "My game\n"
    + "\n".join(f"{n}: {each}" for n, each in enumerate(columns(24), 1))
    + "\nSolution:",
    "as fc-solve reads it": "Foundations: H-0 C-0 D-0 S-0\nFreecells:\n: " + "\n: ".join(columns(24)),
}


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_a_board_above_the_moves_gives_the_deal_or_has_to_agree_with_it(board):
    moves = "4h 7h 2c 4c 3d 5h"  # Each is a card too.
    assert read(f"{board}\n{moves}") == read(f"#24\n{board}\n{moves}") == [(24, moves)]
    assert read(f"{board}\n{moves}", deal=24) == read(f"{board}\n#24\n{moves}\n#1")[:1] == [(24, moves)]


@pytest.mark.parametrize(
    ("text", "deal", "line"), [(f"#1\n\n{BOARD}\n4h", None, 3), (f"{BOARD}\n#1\n4h", None, 1), (BOARD, 1, 1)]
)
def test_the_board_of_another_deal_is_named(text, deal, line):
    with pytest.raises(MovesFileError, match=f"line {line}: the board is not deal 1; it is deal 24"):
        read_games(text, deal)


@pytest.mark.parametrize("number", [1, 11982, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 6_000_000_007, MAX_DEAL])
def test_a_board_of_any_range_is_recognised(number):
    assert read("\n".join(columns(number))) == [(number, "")]


@pytest.mark.parametrize(
    ("board", "reason"),
    [
        (BOARD.replace("QS", "QH"), "line 1: the board lacks QS"),
        (BOARD.replace(" QS", ""), "the board lacks QS"),
        (BOARD.replace("KD", "KX"), "the board has 'KX', which is not a card"),
        (BOARD + " QS", "the board has QS twice"),
        (BOARD.replace(" 2H\n", "\n2H "), "no opening position"),
    ],
)
def test_a_slip_in_the_board_is_named(board, reason):
    with pytest.raises(MovesFileError, match=reason):
        read_games(f"{board}\n4h 7a")


@pytest.mark.parametrize(
    "moves",
    [
        "5S to temp\nAH out\n4D to 5S\nKS to empty pile",
        "AH out\nAD out",
        "1. Move 5♠ to a free cell\n2. Move 4♦ onto 5♣",
        "Move the five of spades to a free cell\nMove the ace of hearts home",
        "column 3 -> cell a\ncell a -> column 2",
        "Move 2 cards from column 1 to column 4\nMove 1 card from column 1 to column 2",
        "3-a 5-h\n8-3",
    ],
)
@pytest.mark.parametrize("above", ["#24", "A winner.", "Game #24", " | ".join(columns(24))])
def test_another_solvers_notation_is_named(above, moves):
    with pytest.raises(MovesFileError, match=r"line 2: .* is another solver's notation; write source"):
        read_games(f"{above}\n{moves}")


def test_a_remark_in_words_does_not_condemn_the_file():
    assert read("#24\n4h 7a\nAH to home next")[0] == (24, "4h 7a AH to home next")


def test_a_card_in_place_of_a_move_is_called_a_card():
    assert judge(read_games("#24\n4h JD")[0]).reason.startswith("'JD' is a card, not a move")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("#1\n" * 11, "line 11: a file has at most 10 games"),
        ("a #1\n" * 11, "line 11: a file has at most 10 games"),
        ("#1\n" + "5a\n" * 11, "line 12: a game has at most 10 lines"),
        ("#1\n" + "5a " * 11, "line 2: a game has at most 10 moves"),
    ],
)
def test_games_and_their_lengths_are_limited(monkeypatch, text, reason):
    monkeypatch.setattr(moves_file, "MOST_GAMES", 10)
    monkeypatch.setattr(moves_file, "_LONGEST_GAME", 10)
    assert len(read_games(("#1\n" + "5a\n" * 10) * 10)) == 10
    with pytest.raises(MovesFileError, match=reason):
        read_games(text)
