"""The engine against the vectors that every implementation of the rules shares."""

import json
from pathlib import Path

import pytest

from freecell_protocol.engine import (
    Board,
    IllegalMove,
    Move,
    NotationError,
    Rules,
    can_complete,
    deal,
    format_move,
    is_stuck,
    legal_moves,
    parse_move,
    why_illegal,
)
from tests.protocol.engine.positions import game_at

VECTORS = json.loads((Path(__file__).parents[2] / "vectors" / "rules.json").read_text())


@pytest.mark.parametrize("case", VECTORS["deals"])
def test_deal(case):
    assert str(deal(case["deal"])) == case["board"]


@pytest.mark.parametrize("case", VECTORS["positions"])
def test_position(case):
    board = Board.parse(case["board"])
    doubling = {format_move(move, board) for move in legal_moves(board, "doubling")}
    linear = {format_move(move, board) for move in legal_moves(board, "linear")}
    assert case == {
        "board": str(board),
        "legal": " ".join(sorted(doubling)),
        "linear_refuses": " ".join(sorted(doubling ^ linear)),
        "cards_home": board.cards_home,
        "stuck": is_stuck(board),
        "can_complete": can_complete(board),
    }


@pytest.mark.parametrize("case", VECTORS["moves"])
def test_move(case):
    assert why_illegal(Board.parse(case["board"]), Move(*case["move"]), case["supermove"]) == case["refusal"]


@pytest.mark.parametrize("case", VECTORS["games"], ids=lambda case: case["name"])
def test_game(case):
    game = game_at(Board.parse(case["board"]), Rules(**case["rules"]))
    for turn in case["turns"]:
        action = turn["action"] if isinstance(turn["action"], str) else Move(*turn["action"])
        if "refusal" in turn:
            with pytest.raises(IllegalMove) as caught:
                game.play(action)
            assert str(caught.value) == turn["refusal"]
        else:
            assert game.steps_for(action).hex() == turn["steps"]
            game = game.play(action)
            assert str(game.board) == turn["board"]


@pytest.mark.parametrize("case", VECTORS["notation"]["words"], ids=lambda case: case["word"])
def test_notation(case):
    board = Board.parse(VECTORS["notation"]["board"])
    if case["move"] is None:
        with pytest.raises(NotationError):
            parse_move(case["word"], board, case["dialect"])
    else:
        move = parse_move(case["word"], board, case["dialect"])
        assert (list(move), format_move(move, board)) == (case["move"], case["written"])
