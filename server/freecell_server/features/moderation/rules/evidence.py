"""What stands out in a run, or in whom a player beats. It informs a person, and decides nothing."""

import statistics
from collections.abc import Sequence
from itertools import pairwise

from freecell_protocol.engine import Board, Game, Move
from freecell_protocol.engine.game import advance
from freecell_protocol.moderation import RivalEvidence, RunEvidence
from freecell_protocol.rooms import Player
from freecell_protocol.text import counted
from freecell_server.features.rooms.rules.standings import is_too_fast
from freecell_server.features.rooms.rules.state import Race, RacerState
from freecell_server.steps import Steps

_FEWEST_MOVES = 20
_QUICK_MS, _EVEN, _AGREES = 500, 0.3, 0.6
_FEWEST_WINS, _OWN_SHARE = 5, 0.8


def positions(opening: Game, line: Sequence[Move]) -> set[Board]:
    game, boards = opening, set()
    for move in line:
        game = game.play(move)
        boards.add(_in_order(game.board))
    return boards


def _in_order(board: Board) -> Board:
    """Which cell or which empty column was used makes no other position."""
    piles = board.piles
    return Board((*sorted(piles[:8]), *sorted(piles[8:12]), *piles[12:]))


def run(race: Race, racer: RacerState, name: str, solvers: set[Board]) -> Steps[RunEvidence]:
    """`solvers` is the positions on the solver's line, if it found one."""
    actions, game, agreed = racer.history(), race.opening, 0
    for acted in actions:
        game = advance(game, acted.action, acted.steps)
        agreed += _in_order(game.board) in solvers
        yield
    gaps = [later.at - earlier.at for earlier, later in pairwise(actions)]
    pace = race.since_start(actions[-1].at) // len(actions) if actions else None
    is_long = len(actions) >= _FEWEST_MOVES
    variation = round(statistics.pstdev(gaps) / statistics.fmean(gaps), 2) if is_long and any(gaps) else None
    agreement = round(agreed / len(actions), 2) if is_long and solvers else None
    notes = []
    if racer.bot:
        notes.append("This is a declared bot, which is never rated.")
    elif is_too_fast(race, racer):
        notes.append(f"A win at {pace} ms a move is too fast for a person, so it counts for nothing.")
    elif is_long and (pace or 0) < _QUICK_MS:
        notes.append(f"{pace} ms a move, thinking included, is very fast.")
    if variation is not None and variation < _EVEN:
        notes.append("The moves came at an even beat, where people play in bursts and pauses.")
    if agreement is not None and agreement >= _AGREES:
        hints = f" They took {counted(racer.hints, 'hint')}, which come from it." * bool(racer.hints)
        notes.append(f"{agreement:.0%} of the moves follow the line of this server's solver.{hints}")
    return RunEvidence(
        race=race.code,
        player=Player(racer.player, name, racer.bot),
        place=racer.place,
        time_ms=None if racer.won_at is None else race.since_start(racer.won_at),
        moves=racer.moves,
        pace_ms=pace,
        variation=variation,
        agreement=agreement,
        notes=notes,
    )


def farming(rivals: Sequence[RivalEvidence], held_back: int) -> list[str]:
    wins = sum(each.wins for each in rivals)
    fed = [each for each in rivals if each.wins >= _OWN_SHARE * each.races]
    notes = []
    if (easy := sum(each.wins for each in fed)) >= max(_FEWEST_WINS, wins / 2):
        names = counted(len(fed), "name")
        notes.append(f"{easy} of {wins} wins are over {names} with hardly a race but those losses.")
    if held_back:
        notes.append(f"The leaderboard holds back {counted(held_back, 'point')} won from new names.")
    return notes
