import pytest

from freecell_protocol.engine import MovesFileError, read_games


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
