"""FreeCell itself: deals, positions, rules, notation and a solver. No I/O and no clock."""

from .board import CELLS, COLUMNS, FOUNDATIONS, HOME, Board, Move, Steps, reverse_steps, unpack_steps
from .cards import Card, card_name, is_red, parse_card, rank, suit
from .deals import MAX_DEAL, UNWINNABLE, deal, draw_deal
from .game import Action, Game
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

__all__ = [
    "CELLS",
    "COLUMNS",
    "FOUNDATIONS",
    "HOME",
    "MAX_DEAL",
    "UNWINNABLE",
    "Action",
    "Board",
    "Card",
    "Game",
    "IllegalMove",
    "Move",
    "Rules",
    "Steps",
    "Supermove",
    "can_complete",
    "capacity",
    "card_name",
    "deal",
    "draw_deal",
    "is_red",
    "is_stuck",
    "legal_moves",
    "parse_card",
    "rank",
    "reverse_steps",
    "run_length",
    "suit",
    "unpack_steps",
    "why_illegal",
]
