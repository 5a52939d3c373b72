"""A racer's dead ends, as a review tells them."""

from collections.abc import Iterator

from freecell_protocol.analysis import LosingMove
from freecell_protocol.engine import Game, Move, format_move, format_moves
from freecell_server.features.rooms.rules.state import Race

from .history import RacerHistory, Stay

DEAD_ENDS_TOLD = 50


def dead_ends(race: Race, history: RacerHistory, seen_until: int) -> Iterator[LosingMove]:
    """Those that they stayed in longest, in the order of play. The reader's race stands at `seen_until`."""
    until = min(seen_until, race.racers[history.seat].out_at or race.ended_at or seen_until)

    def stayed_ms(stay: Stay) -> int:
        left = until if stay.left_n is None else history.actions[stay.left_n - 1].at
        return max(0, left - history.actions[stay.n - 1].at)

    positions = history.positions
    for stay in sorted(sorted(history.stays(), key=stayed_ms)[-DEAD_ENDS_TOLD:], key=lambda stay: stay.n):
        parent = positions[stay.position].parent
        board, move = positions.board(parent), positions.moves_to(stay.position)[0]
        line = positions.winning_line(parent) if race.is_over else []
        yield LosingMove(
            n=stay.n,
            move=move,
            notation=format_move(move, board),
            words=history.words(stay.position),
            time_ms=race.since_start(history.actions[stay.n - 1].at),
            stayed_ms=stayed_ms(stay),
            left_n=stay.left_n,
            winning_line=line,
            winning_notation=_written(Game(positions.rules, board, board), line),
        )


def _written(game: Game, line: list[Move]) -> str:
    """With the automatic moves, as a moves file has them."""
    for move in line:
        game = game.play(move)
    return " ".join(format_moves(game.line(), game.start))
