"""Whatever a file holds, only the readers' own errors come out."""

import contextlib
from collections import Counter
from random import Random

from freecell_protocol import engine
from freecell_protocol.engine.notation import is_move_word
from freecell_protocol.files.decoding import UnreadableFile, decode_text
from tests.support.mangling import mangled

GAME = engine.format_game(1, engine.solve(engine.deal(1), engine.Rules(autoplay=False)).moves, "Wren")
FC_SOLVE = "Move a card from stack 4 to freecell 0\nMove 2 cards from stack 1 to stack 3\n"
SAMPLES = [text.encode() for text in (GAME, "Club night #3\n#617 x\n83v4, 5a; ah # note\n#2\n", FC_SOLVE)]


def test_a_mangled_moves_file_is_judged_or_refused():
    chance, outcomes = Random(1), Counter()
    for _ in range(1000):
        try:
            games = engine.read_games(decode_text(mangled(chance, SAMPLES)), chance.choice([None, 1]))
        except (UnreadableFile, engine.MovesFileError):
            outcomes["refused"] += 1
        else:
            outcomes.update(
                engine.judge(game, dialect="auto", supermove="doubling").outcome for game in games
            )
    assert outcomes.keys() == {"refused", "won", "illegal", "unfinished"}


def test_a_mangled_word_is_a_move_exactly_when_it_looks_like_one():
    chance, game, moves = Random(1), engine.Game.new(1, engine.Rules()), 0
    for _ in range(5000):
        word = mangled(chance, [b"3a", b"83v4", b"ah", b"12v13"]).decode(errors="replace")
        try:
            move = engine.parse_move(word, game.board, chance.choice(["fc-solve", "catalogue"]))
        except engine.NotationError:
            assert not is_move_word(word)
            continue
        moves += 1
        assert is_move_word(word)
        with contextlib.suppress(engine.IllegalMove):
            game = game.play(move)
    assert moves > 100
