"""Agreement with outside data, in the folder that FREECELL_REFERENCE names."""

import os
from collections import Counter
from pathlib import Path

import pytest

from freecell_protocol.engine import (
    Game,
    Rules,
    WrittenGame,
    deal,
    format_move,
    judge,
    legal_moves,
    parse_card,
    parse_move,
    read_games,
)


@pytest.fixture(scope="module")
def reference():
    if not (folder := os.environ.get("FREECELL_REFERENCE")):
        pytest.skip("FREECELL_REFERENCE does not name a folder of reference data")
    return Path(folder)


def numbered_rows(path: Path) -> list[tuple[int, str]]:
    rows = [line.split(maxsplit=1) for line in path.read_text().splitlines()]
    assert rows
    return [(int(number), rest) for number, rest in rows]


@pytest.fixture(scope="module")
def solutions(reference):
    rows = numbered_rows(reference / "solutions.txt")
    return {number: WrittenGame(number, tuple(moves.split())) for number, moves in rows}


def test_every_deal_matches(reference):
    for number, row in numbered_rows(reference / "deals.txt"):
        columns = tuple(bytes(map(parse_card, column.split())) for column in row.split("|"))
        assert deal(number).columns == columns, number


def test_every_solution_wins_under_doubling(solutions):
    for game in solutions.values():
        verdict = judge(game)
        assert (verdict.outcome, verdict.dialect, verdict.played) == ("won", "fc-solve", len(game.words))


def test_linear_refuses_exactly_207_solutions(solutions):
    verdicts = [judge(game, supermove="linear") for game in solutions.values()]
    assert Counter(verdict.outcome for verdict in verdicts) == {"won": 793, "illegal": 207}
    assert all(verdict.reason.startswith("that run is") for verdict in verdicts if verdict.reason)


def test_every_set_of_legal_moves_matches(reference, solutions):
    for number, row in numbered_rows(reference / "legal-moves.txt"):
        played, doubling, refused_by_linear = row.split("|")
        game = Game.new(number, Rules(autoplay=False))
        for word in solutions[number].words[: int(played)]:
            game = game.play(parse_move(word, game.board))
        ours = {
            supermove: sorted(format_move(move, game.board) for move in legal_moves(game.board, supermove))
            for supermove in ("doubling", "linear")
        }
        assert ours["doubling"] == sorted(doubling.split()), (number, played)
        assert ours["linear"] == sorted(set(doubling.split()) - set(refused_by_linear.split()))


@pytest.mark.parametrize("dialect", ["catalogue", "auto"])
def test_published_solutions_win_unless_played_with_fewer_cells(reference, dialect):
    games = read_games((reference / "catalogue-sample.txt").read_text())
    verdicts = [(game, judge(game, dialect=dialect)) for game in games]
    assert len(games) == 60
    lost = {game.deal: verdict.outcome for game, verdict in verdicts if verdict.outcome != "won"}
    assert lost == {7: "illegal", 123: "illegal", 1150: "illegal"}
    spare = [
        game.deal for game, verdict in verdicts if game.deal not in lost and game.words[verdict.played :]
    ]
    assert spare == [868]
