"""Positions for the engine's tests: built to order, or reached by seeded random play."""

import random
from collections.abc import Iterator

from freecell_protocol.engine import Board, Game, Rules, card_name, legal_moves, parse_card, solve


def position(*columns: str, cells: str = "- - - -", home: str = "-") -> Board:
    """A board with these first columns. The other cards are buried in column 8, highest on top."""
    named = {parse_card(word) for word in " ".join([*columns, cells]).split() if word != "-"}
    for word in home.split():
        if word != "-":
            named.update(range(parse_card(word), -1, -4))
    rest = " ".join(card_name(card) for card in range(52) if card not in named)
    return Board.parse(f"{home} / {cells} / {' | '.join([*columns, *[''] * (7 - len(columns)), rest])}")


def game_at(board: Board, rules: Rules | None = None) -> Game:
    return Game(rules or Rules(), board, board)


def random_games(seed: int, rules: Rules, moves: int = 30) -> Iterator[Game]:
    """Part of a solution, which opens up the board, and then each game of a random walk."""
    chance = random.Random(seed)
    game = Game.new(chance.randint(1, 1_000_000), rules)
    opening = solve(game.board, rules, budget=2000).moves
    for move in opening[: chance.randint(0, len(opening) * 3 // 4)]:
        game = game.play(move)
    for _ in range(moves):
        yield game
        if not (choices := list(legal_moves(game.board, rules.supermove))):
            return
        game = game.play(chance.choice(choices))
