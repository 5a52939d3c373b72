"""What holds in every position, checked along seeded random play."""

from collections import deque

import pytest

from freecell_protocol.engine import (
    COLUMNS,
    HOME,
    Board,
    Move,
    Rules,
    can_complete,
    format_move,
    legal_moves,
    parse_move,
    run_length,
    why_illegal,
)
from freecell_protocol.engine.board import step_of
from freecell_protocol.engine.cards import stacks_on
from freecell_protocol.engine.rules import safe_steps
from tests.protocol.engine.positions import random_games

ALL_RULES = [
    Rules(supermove=supermove, autoplay=autoplay)
    for supermove in ("doubling", "linear")
    for autoplay in (True, False)
]


@pytest.fixture(scope="module", params=ALL_RULES, ids=lambda rules: f"{rules.supermove}-{rules.autoplay}")
def games(request):
    return [game for seed in range(12) for game in random_games(seed, request.param)]


def test_there_are_always_52_cards_each_in_a_proper_place(games):
    for game in games:
        piles = game.board.piles
        assert sorted(b"".join(piles)) == list(range(52))
        assert all(len(cell) <= 1 for cell in piles[8:HOME])
        assert all(
            list(pile) == list(range(suit, 4 * len(pile), 4)) for suit, pile in enumerate(piles[HOME:])
        )


def test_autoplay_leaves_no_safe_card_after_any_move(games):
    for game in games:
        for move in legal_moves(game.board, game.rules.supermove):
            moved = game.board.after(step_of(game.board, move))
            assert game.play(move).board == (moved.after(safe_steps(moved)) if game.rules.autoplay else moved)


def test_undo_restores_the_game(games):
    for game in games:
        for move in legal_moves(game.board, game.rules.supermove):
            after = game.play(move)
            assert after.board.is_won or after.play("undo") == game


def test_the_line_leads_from_the_deal_to_the_position(games):
    for game in games[::5]:
        board = game.start
        for move in game.line():
            assert why_illegal(board, move, game.rules.supermove) is None
            board = board.after(step_of(board, move))
        assert board == game.board


def test_boards_and_moves_round_trip_through_text(games):
    for game in games:
        assert Board.parse(str(game.board)) == game.board
        for move in legal_moves(game.board):
            assert parse_move(format_move(move, game.board), game.board) == move


def test_complete_wins_whenever_it_is_offered():
    games = [game for seed in range(30) for game in random_games(seed, Rules(autoplay=False), moves=10)]
    offered = [game for game in games if can_complete(game.board)]
    assert offered
    assert all(game.play("complete").board.is_won for game in offered)


def single_moves_achieve(board: Board, move: Move) -> bool:
    """Search the single moves of the run's own cards among its two columns and the spare places."""
    goal = board.after(step_of(board, move))
    run = board.piles[move.source][-move.cards :]
    places = {move.source, move.target} | {place for place in range(HOME) if not board.piles[place]}
    spare = places - {move.source, move.target}

    def shape(position: Board) -> tuple:
        parked = frozenset((place in COLUMNS, position.piles[place]) for place in spare)
        return position.piles[move.source], position.piles[move.target], parked

    seen, queue = {shape(board)}, deque([board])
    while queue:
        here = queue.popleft()
        if here == goal:
            return True
        for source in places:
            if here.piles[source] and here.piles[source][-1] in run:
                for target in places:
                    if why_illegal(here, single := Move(source, target)) is None:
                        after = here.after(step_of(here, single))
                        if shape(after) not in seen:
                            seen.add(shape(after))
                            queue.append(after)
    return False


def test_every_supermove_equals_some_series_of_single_moves(games):
    supermoves = [
        (game.board, move)
        for game in games[::4]
        for move in legal_moves(game.board, game.rules.supermove)
        if move.cards > 1
    ]
    assert any(move.cards > board.cells.count(None) + 1 for board, move in supermoves)
    assert [(board, move) for board, move in supermoves if not single_moves_achieve(board, move)] == []


def test_a_run_that_doubling_refuses_cannot_be_moved_card_by_card(games):
    too_long = [
        (board, move)
        for board in (game.board for game in games[::4])
        for source in COLUMNS
        for cards in range(2, run_length(board.piles[source]) + 1)
        for target in COLUMNS
        if board.piles[target]
        and stacks_on(board.piles[source][-cards], board.piles[target][-1])
        and target != source
        and why_illegal(board, move := Move(source, target, cards))
    ]
    assert too_long
    assert [(board, move) for board, move in too_long if single_moves_achieve(board, move)] == []
