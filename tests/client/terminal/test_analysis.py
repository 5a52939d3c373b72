"""Verdicts for a spectator, and the review after a race."""

import json

from freecell_protocol.engine import Game, parse_move
from freecell_protocol.engine.board import step_of
from tests.client.terminal.driving import racing, terminal
from tests.client.terminal.test_commands import only_line, run
from tests.support.dead_end import DEAL, LOSING_N, LOSING_WORDS, MOVES, SOUND_MOVES
from tests.support.racing import play, solution


async def test_a_spectator_sees_verdicts_splits_and_lead_changes(club):
    magpie, wren = await club.race("Magpie", "Wren")
    async with terminal(club.url, None, watch=magpie.code) as screen:
        await screen.shows("Winnable, about", "At        -     -     -")
        await play(magpie, MOVES)
        await screen.shows(f"Dead end since move {LOSING_N}", "cell b", "dead end  0")
        for move in solution():
            await play(wren, [move])
            if wren.me.cards_home >= 13:
                break
        await screen.shows("lead: Wren", "Winnable, about", "At     0:")


async def test_a_racer_learns_of_a_dead_end_only_in_the_review_which_shows_a_way_to_win(club):
    async with racing(club) as (screen, rival):
        spectator = await club.spectator(rival.code)
        await spectator.analyse()
        screen.type_moves(MOVES)
        await spectator.until(lambda: any(each.lost_n for each in spectator.verdicts.values()))
        assert not screen.room.verdicts
        assert "is not over" in only_line(await run("review", rival.code, "--url", club.url))

        await play(rival, solution())
        screen.type("fy")
        await screen.shows("v review")
        screen.type("v")
        await screen.shows(f"Move {LOSING_N} at", "unwinnable", "The dead end lasted", "8♠ ◂", "THIS WINS")
        screen.press("right")
        await screen.shows("Winning line, move 1 of")
        screen.press("end")
        await screen.shows("Every card is home.", "K♠", "K♥", "K♦", "K♣")
        screen.press("down")
        await screen.shows("Magpie", "No losing move", "This is the final board.")
        screen.type("q")
        await screen.shows("RESULTS")

    printed = (await run("review", f"{club.url}/r/{rival.code}")).stdout
    assert f"{LOSING_WORDS}, made it unwinnable." in printed
    assert "Took the lead" in printed
    game = Game.new(DEAL, rival.info.settings.rules)
    for move in SOUND_MOVES:
        game = game.play(move)
    board = game.board
    for word in printed.partition("this wins:")[2].split():
        board = board.after(step_of(board, parse_move(word, board)))
    assert board.is_won
    players = json.loads((await run("review", rival.code, "--url", club.url, "--json")).stdout)["players"]
    assert [each["losing_move"] and each["losing_move"]["n"] for each in players] == [None, LOSING_N]
