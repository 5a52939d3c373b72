"""FreeCell itself: deals, positions, rules, notation and a solver. No I/O and no clock."""

from .board import CELLS, COLUMNS, FOUNDATIONS, HOME, Board, Move, Steps, unpack_steps
from .cards import Card, card_name, is_red, parse_card, rank, suit
from .deals import MAX_DEAL, UNWINNABLE, deal
from .game import Action, Game
from .judge import Judgement, judge
from .moves_file import MovesFileError, WrittenGame, read_games
from .notation import Dialect, NotationError, format_game, format_move, format_moves, parse_move
from .rules import (
    IllegalMove,
    Rules,
    Supermove,
    can_complete,
    capacity,
    is_stuck,
    legal_moves,
    run_length,
    why_illegal,
)
from .solver import DEFAULT_BUDGET, Outcome, Solution, solve

__all__ = [
    "CELLS",
    "COLUMNS",
    "DEFAULT_BUDGET",
    "FOUNDATIONS",
    "HOME",
    "MAX_DEAL",
    "UNWINNABLE",
    "Action",
    "Board",
    "Card",
    "Dialect",
    "Game",
    "IllegalMove",
    "Judgement",
    "Move",
    "MovesFileError",
    "NotationError",
    "Outcome",
    "Rules",
    "Solution",
    "Steps",
    "Supermove",
    "WrittenGame",
    "can_complete",
    "capacity",
    "card_name",
    "deal",
    "format_game",
    "format_move",
    "format_moves",
    "is_red",
    "is_stuck",
    "judge",
    "legal_moves",
    "parse_card",
    "parse_move",
    "rank",
    "read_games",
    "run_length",
    "solve",
    "suit",
    "unpack_steps",
    "why_illegal",
]
