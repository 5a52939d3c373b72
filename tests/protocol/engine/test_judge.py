import pytest

from freecell_protocol.engine import (
    Game,
    Rules,
    WrittenGame,
    deal,
    format_move,
    format_moves,
    judge,
    parse_move,
    solve,
)


@pytest.fixture(scope="module")
def written_out():
    return tuple(format_moves(solve(deal(1), Rules(autoplay=False)).moves, deal(1)))


@pytest.fixture(scope="module")
def catalogue():
    """A win of deal 1 without its safe moves, and with counts only where the dialect's own is wrong."""
    game, words = Game.new(1), []
    for move in solve(game.board).moves:
        bare = format_move(move, game.board)[:2]
        words.append(bare if parse_move(bare, game.board, "catalogue") == move else f"{bare}v{move.cards}")
        game = game.play(move)
    return tuple(words)


def test_auto_finds_the_dialect_that_wins(written_out, catalogue):
    for words, dialect in (written_out, "fc-solve"), (catalogue, "catalogue"):
        verdict = judge(WrittenGame(1, words))
        assert (verdict.outcome, verdict.dialect, verdict.at, verdict.reason) == ("won", dialect, None, None)


def test_a_named_dialect_is_the_only_one_tried(written_out, catalogue):
    assert judge(WrittenGame(1, written_out), dialect="catalogue").outcome == "illegal"
    assert judge(WrittenGame(1, catalogue), dialect="fc-solve").outcome == "illegal"


def test_a_slip_is_found_where_it_is_in_either_dialect(written_out, catalogue):
    for words in written_out, catalogue:
        verdict = judge(WrittenGame(1, (*words[:-2], "h1", *words[-2:])))
        assert (verdict.outcome, verdict.at) == ("illegal", len(words) - 1)
        assert verdict.reason == "a card cannot leave its foundation"


def test_a_word_that_is_no_move_is_illegal_there():
    verdict = judge(WrittenGame(1, ("5a", "5x", "5b")))
    assert (verdict.outcome, verdict.at) == ("illegal", 2)
    assert verdict.reason.startswith("'5x' is not a move")


def test_a_game_one_move_short_is_unfinished(written_out):
    verdict = judge(WrittenGame(1, written_out[:-1]))
    assert (verdict.outcome, verdict.at) == ("unfinished", None)
    assert verdict.reason == "the moves end with 51 of 52 cards home"


def test_moves_after_the_win_do_not_spoil_it(written_out):
    verdict = judge(WrittenGame(1, (*written_out, "1h", "2h")))
    assert (verdict.outcome, verdict.played) == ("won", len(written_out))


def test_moves_on_the_heading_are_pointed_out():
    assert "put them on the next line" in judge(WrittenGame(1, (), title="5a 5b")).reason
