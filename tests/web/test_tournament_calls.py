"""No deadline that can cost a game is unseen, on whatever page its player is."""

import re
import time

import pytest
from playwright.async_api import expect

from freecell_protocol.engine import Game, Rules, parse_move
from tests.support.network import Relay
from tests.web.access import problems_of
from tests.web.browsing import LAPTOP, LONG_COLUMN_DEAL, LONG_COLUMN_MOVES, PHONE, PHONE_ON_ITS_SIDE
from tests.web.organising import BIRDS, claimed, organised

pytestmark = pytest.mark.asyncio(loop_scope="session")


def notices(visitor):
    return visitor.page.locator(".notice-bar")


async def entered(visit, club, **settings):
    """A tournament, Wren's browser on its page, and her rival's copy of it."""
    tournament = await organised(club, BIRDS[:2], name="Club night", **settings)
    _, rook = [await claimed(club, tournament, name) for name in BIRDS[:2]]
    wren = await visit(f"/t/{tournament.code}", "Wren", viewport=PHONE)
    await wren.sees("You are registered")
    return tournament, wren, rook


async def in_a_friendly(club, wren):
    """Start a race against a person, and give its game."""
    [lark] = await club.room("Lark", deal=LONG_COLUMN_DEAL, autoplay=False)
    await wren.open(f"/r/{lark.code}")
    await lark.until(lambda: len(lark.racers) == 2)
    await lark.start()
    game = Game.new(LONG_COLUMN_DEAL, Rules(autoplay=False))
    await wren.sees_board(game.board)
    return game


async def get_ready(club, entry):
    room = await club.clients[entry.me.name].join(await anext(entry.games()))
    await room.ready()
    return room


async def test_a_racer_sees_the_deadline_as_it_changes_and_all_their_cards(visit, club):
    tournament, wren, _ = await entered(visit, club, no_show=600)
    game = await in_a_friendly(club, wren)
    for word in LONG_COLUMN_MOVES.split():
        move = parse_move(word, game.board)
        await wren.type(game.board, move)
        game = game.play(move)
    await wren.sees_board(game.board)

    await tournament.start()
    await expect(notices(wren)).to_contain_text(re.compile(r"Club night9:[0-5]\d to get ready"))
    for size in LAPTOP, PHONE_ON_ITS_SIDE, PHONE:
        await wren.page.set_viewport_size(size)
        await wren.page.wait_for_function(
            """() => {
                const top = document.querySelector('.notice-bar').getBoundingClientRect().bottom;
                const parts = [...document.querySelectorAll('.pile, .tools')];
                const boxes = parts.map(el => el.getBoundingClientRect());
                return boxes.length > 16 && boxes.every(box => box.top >= top && box.bottom <= innerHeight);
            }"""
        )
    assert await problems_of(wren.page, "called") == []

    await tournament.extend(1200, "W1-1")
    await expect(notices(wren).get_by_role("timer")).to_have_text(re.compile(r"^2\d:"))
    await tournament.pause()
    await expect(notices(wren)).to_contain_text("No deadline until play resumes")
    await expect(notices(wren).get_by_role("timer")).to_have_count(0)
    await tournament.resume()
    await expect(notices(wren).get_by_role("timer")).to_be_visible()

    await wren.follow("Go to match")
    await wren.sees("to get ready, or you are a no-show")
    await expect(notices(wren)).to_be_hidden()


async def test_a_no_show_is_told_until_they_dismiss_it(visit, club):
    tournament, wren, _ = await entered(visit, club, no_show=1)
    await in_a_friendly(club, wren)
    await tournament.start()
    await wren.sees("You were not there in time, and lost your match")
    assert await problems_of(wren.page, "no-show") == []
    await wren.open("/rules")
    await wren.sees("You were not there in time, and lost your match")
    await wren.press("Dismiss")
    await expect(notices(wren)).to_be_hidden()


async def test_someone_who_leaves_their_room_is_still_called_and_a_loss_can_be_taken_back(visit, club):
    tournament, wren, rook = await entered(visit, club)
    await tournament.start()
    await wren.press("I'm ready")
    await wren.sees("Keep this page open")
    await wren.open("/rules")
    await wren.page.get_by_role("heading", level=1).wait_for()
    await wren.page.keyboard.press("End")
    await wren.page.wait_for_function("() => scrollY > 100")
    await expect(notices(wren).get_by_role("timer")).to_be_in_viewport()
    await get_ready(club, rook)
    await expect(notices(wren)).to_contain_text("Your game has begun")
    await tournament.correct("W1-1", [1], confirm=[])
    await wren.sees("You lost your match")
    await tournament.correct("W1-1", [0], confirm=[])
    await expect(notices(wren)).to_be_hidden()


async def test_a_racer_sees_the_time_left_to_check_in_and_hears_if_they_missed_it(visit, club):
    tournament, wren, rook = await entered(visit, club)
    await in_a_friendly(club, wren)
    await tournament.edit(starts_at=int(time.time() * 1000) + 600_000)
    await expect(notices(wren)).to_contain_text(re.compile(r"9:\d\d to check in"))
    await rook.check_in()
    await (await (await club.player("Kite")).follow(tournament.code)).enter()
    await tournament.start()
    await wren.sees("You did not check in, so it started without you")


async def press_in_a_long_drop(visitor, network, name):
    """The drop must show without scrolling."""
    await expect(visitor.button(name)).to_be_visible()
    await visitor.page.clock.install()
    network.cut()
    await expect(visitor.page.get_by_text("Reconnecting")).to_be_in_viewport(ratio=1)
    await visitor.press(name)
    await visitor.page.clock.fast_forward(30_000)
    network.restore()


async def test_a_press_of_check_in_outlasts_a_long_drop(visit, club):
    tournament = await organised(club, BIRDS[:2])
    entry, _ = [await claimed(club, tournament, name) for name in BIRDS[:2]]
    await tournament.open_check_in()
    async with Relay(club.url) as network:
        wren = await visit(f"/t/{tournament.code}", "Wren", url=network.url, viewport=PHONE)
        await press_in_a_long_drop(wren, network, "Check in")
        await entry.until(lambda: entry.me.checked_in)
        await wren.page.close()
    wren.excuse_outage()


async def test_a_press_of_ready_outlasts_a_long_drop_which_the_first_screen_shows(visit, club):
    tournament = await organised(club, BIRDS[:2])
    entry, _ = [await claimed(club, tournament, name) for name in BIRDS[:2]]
    await tournament.start()
    async with Relay(club.url) as network:
        wren = await visit(f"/r/{await anext(entry.games())}", "Wren", url=network.url, viewport=PHONE)
        await press_in_a_long_drop(wren, network, "I'm ready")
        await expect(wren.button("Not ready")).to_be_visible()
        await wren.page.close()
    wren.excuse_outage()
