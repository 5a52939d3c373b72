"""Asking Debian's fc-solve about a position, in the one mode that can prove a loss."""

import subprocess

from freecell_protocol.engine import card_name
from freecell_protocol.engine.cards import RANKS, SUITS
from tests.support.programs import require


def fc_solve_outcome(board, budget=50_000):
    home = " ".join(f"{SUITS[i]}-{('0' + RANKS)[reached]}" for i, reached in enumerate(board.foundations))
    cells = " ".join("-" if card is None else card_name(card) for card in board.cells)
    columns = "".join(f": {' '.join(map(card_name, column))}\n" for column in board.columns)
    search = [require("fc-solve"), "-m", "--method", "soft-dfs", "-to", "01ABCDE", "-mi", str(budget), "-sel"]
    text = f"Foundations: {home}\nFreecells: {cells}\n{columns}"
    printed = subprocess.run(search, input=text, capture_output=True, text=True, check=True).stdout
    if "Iterations count exceeded" in printed:
        return "unknown"
    assert "Total number of states checked" in printed
    return "solved" if "This game is solveable" in printed else "unsolvable"
