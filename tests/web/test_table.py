"""Moving cards, and what the table says about it."""

import pytest
from playwright.async_api import expect

from freecell_protocol.engine import Game, Move, Rules, can_complete, is_stuck, parse_move
from tests.support.racing import play, solution
from tests.web.browsing import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")

START = Game.new(1)


async def seated(visit, club, moves=(), settings=None, **profile):
    """A visitor who takes over a seat on deal 1 after `moves`."""
    [wren] = await club.race("Wren", **(settings or {}))
    await play(wren, moves)
    visitor = await visit(f"/r/{wren.code}", "Wren", **profile)
    await visitor.sees_board(wren.game.board)
    return visitor


async def test_illegal_drag_slides_back_with_its_reason(visit, club):
    wren = await seated(visit, club)
    card = wren.page.locator(f".board [data-card='{START.board.piles[0][-1]}']")
    before = await card.bounding_box()
    await wren.drag(START.board, Move(0, 1))
    await expect(wren.page.locator(".remark")).to_contain_text("does not fit on 9, which takes a red 8")
    assert await card.bounding_box() == before
    await wren.drag(START.board, Move(0, 1, 3))
    await expect(wren.page.locator(".remark")).to_contain_text("Those 3 cards are not a run")
    await wren.sees_board(START.board)


async def test_double_tap_undo_and_restart_on_a_phone(visit, club):
    wren = await seated(visit, club, viewport=PHONE, has_touch=True)
    await wren.double_tap(START.board, 0)
    await wren.sees_board((game := START.play(Move(0, 8))).board)
    await wren.double_tap(game.board, 1)
    await wren.sees_board(game.play(Move(1, 9)).board)
    await expect(wren.page.locator(".gauge", has_text="can move")).to_contain_text("3")
    await wren.press("Undo")
    await wren.sees_board(game.board)
    await wren.press("Restart")
    await wren.page.get_by_role("dialog").get_by_role("button", name="Restart").click()
    await wren.sees_board(START.board)
    await wren.press("More")
    await expect(wren.button("Give up")).to_be_visible()


async def test_arrows_and_enter_play_and_chat_keeps_its_keys(visit, club):
    wren = await seated(visit, club)
    await wren.page.get_by_label("Message", exact=True).press_sequentially("1a 2b\n")
    await expect(wren.page.get_by_role("log")).to_contain_text("Wren 1a 2b")
    await wren.page.get_by_role("button", name="column 1: 6 of spades").focus()
    for key in "ArrowRight", "Enter", "ArrowUp", "ArrowRight", "Enter":
        await wren.page.keyboard.press(key)
    await wren.sees_board(START.play(Move(1, 10)).board)
    await expect(wren.page.locator(".table [aria-live]")).to_have_text("9 of clubs to cell c")
    await wren.page.keyboard.press("Control+z")
    await wren.sees_board(START.board)


async def test_practice_of_the_largest_deal_gives_a_hint(visit):
    wren = await visit("/")
    await wren.page.get_by_label("Deal to practise").fill("8589934592")
    await wren.press("Deal")
    await wren.sees("A deal is a number from 1 to 8,589,934,591")
    await wren.page.get_by_label("Deal to practise").fill("8589934591")
    await wren.press("Deal")
    await wren.page.get_by_role("dialog").get_by_label("Your name").fill("Wren")
    await wren.press("Continue")
    await wren.sees_board(Game.new(8589934591).board)
    await wren.press("Hint")
    await wren.sees("1 hint")
    await expect(wren.page.locator(".remark")).to_contain_text("Try")
    assert await wren.page.locator(".hinted").count() >= 2
    await wren.follow("FreeCell Race")
    await wren.follow("Go back in")
    await wren.sees("Deal #8589934591")


async def test_stuck_position_is_pointed_out(visit, club):
    game, words = START, ["1a", "2b", "3c", "4d"]
    for word in words:
        game = game.play(parse_move(word, game.board))
    assert is_stuck(game.board)
    wren = await seated(visit, club, words)
    await wren.sees("No moves left")
    await wren.page.locator(".banner").get_by_role("button", name="Undo").click()
    await expect(wren.page.get_by_text("No moves left")).to_be_hidden()


async def test_auto_complete_is_offered_once_it_is_safe(visit, club):
    games, line = [Game.new(1, Rules(autoplay=False))], solution(autoplay=False)
    while not can_complete(games[-1].board):
        games.append(games[-1].play(line[len(games) - 1]))
    made = len(games) - 2
    wren = await seated(visit, club, line[:made], {"autoplay": False, "size": 1, "undo": False})
    await expect(wren.button("Send every card home")).to_be_hidden()
    await expect(wren.button("Undo")).to_be_hidden()
    await wren.drag(games[made].board, line[made])
    await wren.press("Send every card home")
    await wren.sees("Solved in")


@pytest.mark.config(max_actions=1)
async def test_move_that_the_server_refuses_is_taken_back_with_its_reason(visit, club):
    wren = await seated(visit, club)
    await wren.page.keyboard.type("1a2b")
    await expect(wren.page.locator(".remark")).to_contain_text("A player has 1 actions")
    await wren.sees_board(START.play(Move(0, 8)).board)
