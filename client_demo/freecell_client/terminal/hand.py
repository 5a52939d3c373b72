"""Turning keys and clicks into moves."""

from freecell_protocol.engine import (
    CELLS,
    COLUMNS,
    HOME,
    Game,
    IllegalMove,
    Move,
    capacity,
    parse_move,
    run_length,
    why_illegal,
)
from freecell_protocol.engine.notation import PLACES
from freecell_protocol.engine.rules import place_name

COUNTS = "123456789abcd"


class Hand:
    """The cards that a player has picked up. Methods that finish a move return it and empty the hand."""

    def __init__(self) -> None:
        self.source: int | None = None
        self.cards = 0
        self.target: int | None = None
        """An empty column that was typed, while the number of cards for it is still open."""
        self.counting = False
        """The `v` of `83v4` was typed."""

    def clear(self) -> None:
        self.source, self.cards, self.target, self.counting = None, 0, None, False

    def pick(self, game: Game, place: int, cards: int = 13) -> None:
        """Pick up as many of the last `cards` cards as make a run. Raises IllegalMove."""
        self.clear()
        if place >= HOME:
            raise IllegalMove("a card cannot leave its foundation")
        if not (pile := game.board.piles[place]):
            raise IllegalMove(f"{place_name(place)} is empty")
        self.source, self.cards = place, min(cards, run_length(pile))

    def most(self, game: Game) -> int:
        """How many of the held cards an empty column can take."""
        return min(self.cards, capacity(game.board, game.rules.supermove, to_empty_column=True))

    def drop(self, game: Game, place: int) -> Move:
        """Put down as many cards as suit `place`. The move may be illegal."""
        assert self.source is not None
        move = self._towards(game, self.source, min(place, HOME))
        self.clear()
        return move

    def drop_anywhere(self, game: Game) -> Move:
        """The obvious move: home, onto a card, or into a free space. Raises IllegalMove."""
        assert self.source is not None
        source, piles = self.source, game.board.piles
        filled = [column for column in COLUMNS if piles[column]]
        empty = [column for column in COLUMNS if not piles[column] and source in filled]
        cells = list(CELLS) if source in COLUMNS else [column for column in COLUMNS if not piles[column]]
        if self.cards == len(piles[source]):
            empty = []  # That would only shift the column.
        spaces = [*empty, *cells] if self.cards > 1 else [*cells, *empty]
        moves = [self._towards(game, source, target) for target in (HOME, *filled, *spaces)]
        # A run that was picked up on purpose stays together if it can.
        moves.sort(key=lambda move: move.target != HOME and move.cards != self.cards)
        self.clear()
        for move in moves:
            if why_illegal(game.board, move, game.rules.supermove) is None:
                return move
        raise IllegalMove("that card has nowhere to go")

    def type_place(self, game: Game, character: str) -> Move | None:
        """Take a source or a destination in notation. Raises IllegalMove."""
        place = PLACES.index(character)
        if self.source is None:
            self.pick(game, place)
            return None
        if place == self.source:
            return self.drop_anywhere(game)
        if place in COLUMNS and not game.board.piles[place] and self.most(game) > 1:
            self.target = place
            return None
        return self.drop(game, place)

    def settle(self, cards: int) -> Move:
        """Finish a move to an empty column."""
        assert self.source is not None
        assert self.target is not None
        move = Move(self.source, self.target, cards)
        self.clear()
        return move

    def _towards(self, game: Game, source: int, target: int) -> Move:
        if target in COLUMNS and not game.board.piles[target]:
            return Move(source, target, self.most(game))
        return parse_move(PLACES[source] + PLACES[target], game.board)
