"""Quick races, ratings and ghosts in the browser."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from freecell_protocol.engine import Game
from tests.client.quick_races import start_at_once
from tests.support.network import Relay
from tests.support.racing import eventually, play, solution
from tests.web.browsing import PHONE, SHORT_DEAL
from tests.web.tour import races_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x onerror=alert(1)>"


def row_of(visitor, name):
    return visitor.page.get_by_role("row").filter(has_text=name)


async def test_two_people_go_from_the_quick_race_button_to_changed_ratings(visit, club, monkeypatch):
    start_at_once(monkeypatch)
    wren, rival = await visit("/", viewport=PHONE), await visit("/", MARKUP)
    await wren.press("Quick race")
    await wren.page.get_by_role("dialog").get_by_label("Your name").press_sequentially("Wren\n")
    await wren.sees("Nobody else is waiting yet")
    await rival.press("Quick race")
    for racer in wren, rival:
        await racer.page.locator(".race").wait_for()
    assert wren.code == rival.code
    watcher = await club.spectator(wren.code)
    await watcher.started()
    await wren.win(watcher.info.deal)
    await expect(wren.page.get_by_role("link", name="Another quick race")).to_be_in_viewport(ratio=1)
    await rival.page.keyboard.type("1a")
    await watcher.until(lambda: all(racer.moves for racer in watcher.standings))
    await rival.forfeit()

    reader = club.clients[None]
    await eventually(lambda: races_of(club, MARKUP))
    report = await reader.race(wren.code)
    won, lost = (next(c.after for c in report.ratings if c.seat == racer.seat) for racer in report.standings)
    assert won > 1500 > lost
    for racer in wren, rival:
        await expect(racer.page.locator(".podium .name")).to_have_text(["Wren", MARKUP])
        await expect(racer.page.locator(".podium-rating")).to_have_text(
            [f"{won}? (provisional) +{won - 1500}", f"{lost}? (provisional) \N{MINUS SIGN}{1500 - lost}"]
        )
    await expect(wren.button("Challenge a friend")).to_be_visible()
    await expect(rival.button("Challenge a friend")).to_have_count(0)
    await expect(rival.page.get_by_role("link", name="Race the ghost of")).to_have_count(1)
    await rival.page.reload()
    await expect(row_of(rival, MARKUP).filter(has_text=re.compile(rf"1500\D+{lost}\?"))).to_be_visible()

    await rival.follow("Leaderboard")
    await expect(rival.page.locator(".leaders .name")).to_have_text(["Wren", MARKUP])
    await expect(row_of(rival, "You")).to_contain_text(f"{lost}? (provisional)")
    await rival.sees(f"Your rating: {lost}")
    await rival.follow("Wren")
    await expect(rival.page.get_by_role("img", name=f"now {won}")).to_be_visible()
    await expect(row_of(rival, MARKUP).get_by_role("cell")).to_have_text([MARKUP, "1", "0", "0"])
    await expect(row_of(rival, "1st of 2")).to_contain_text(f"+{won - 1500}")
    await rival.follow(f"Race the ghost on deal {report.deal}")
    await rival.sees("Wren's ghost")

    await wren.follow("Another quick race")
    await wren.sees("Nobody else is waiting yet")
    await wren.press("Cancel")
    await wren.sees(f"Your rating: {won}")


async def test_a_friend_with_no_name_races_a_ghost_through_a_challenge_link(visit, club):
    [run] = await club.race(MARKUP, deal=SHORT_DEAL, size=1)
    await play(run, solution(SHORT_DEAL))
    await run.close()
    maker = await visit(f"/r/{run.code}", MARKUP)
    await maker.press("Challenge a friend")
    link = await maker.page.get_by_label("Challenge link").input_value()
    assert link == f"{maker.url}/ghost/{run.code}/{run.seat}"
    time = (await maker.page.get_by_role("heading", level=1).text_content()).removeprefix("Solved in ")

    friend = await visit(link.removeprefix(maker.url))
    await expect(friend.page.get_by_role("heading", level=1)).to_have_text(f"{MARKUP}'s ghost")
    await friend.sees(f"Time to beat {time}")
    await friend.page.get_by_label("Your name").press_sequentially("Wren\n")
    ghost = friend.page.get_by_role("list", name="Standings").get_by_role("listitem").filter(has_text=MARKUP)
    await expect(ghost.get_by_text("Ghost", exact=True)).to_be_visible()
    await expect(ghost.locator(".score.won")).to_have_text(time)
    await friend.win(SHORT_DEAL)
    await expect(friend.page.locator(".comparison")).to_contain_text(
        f"slower than {MARKUP}'s recorded {time}"
    )
    await friend.sees("Not rated A bot or a ghost has a seat")
    await expect(friend.page.get_by_role("link", name=MARKUP, exact=True)).to_have_count(0)

    rerun = friend.code
    await friend.go(f"/ghost/{rerun}/0")
    await expect(friend.page).to_have_url(link)
    await friend.go(f"/ghost/{run.code}/7")
    await friend.sees("has nobody in that seat")
    await friend.go(f"/ghost/{run.code}/x")
    await friend.sees("That is not a whole challenge link")


@pytest.mark.config(quick_offer_seconds=0)
async def test_someone_alone_in_the_queue_is_offered_a_bot_and_a_ghost(visit, club):
    run, rival = await club.race(MARKUP, "Rook", deal=None, spectator_delay=60)
    await play(run, await asyncio.to_thread(solution, run.info.deal))
    await rival.forfeit()
    await eventually(lambda: races_of(club, MARKUP))
    wren = await visit("/quick")
    await wren.page.get_by_label("Your name").press_sequentially("Wren\n")
    await wren.sees(f"{MARKUP}'s ghost")
    await wren.press("Race the ghost")
    await wren.sees_board(Game.new(run.info.deal).board)
    await wren.go("/quick")
    await wren.press("Race the bot")
    await expect(
        wren.page.get_by_role("list", name="Standings").get_by_text("Bot", exact=True)
    ).to_be_visible()
    await wren.press("Leave the queue")

    async with Relay(club.url) as network:
        lark = await visit("/quick", "Lark", url=network.url)
        await lark.sees("Race the bot")
        network.cut()
        await lark.sees("Cannot reach the server")
        assert await lark.button("Race the bot").count() == 0
        network.restore()
        await lark.sees("Race the bot")
        await lark.page.close()
    lark.excuse_outage()


async def test_a_room_is_made_rated_with_one_tick_and_its_racing_host_cannot_close_it(visit, club):
    wren = await visit("/", "Wren")
    await wren.press("Room settings")
    rated = wren.page.get_by_label("Rated race")
    await rated.check()
    await wren.page.get_by_label("Allow hints").check()
    await expect(rated).not_to_be_checked()
    await rated.check()
    await wren.press("Create this room")
    await wren.sees("Rated The result changes")
    await wren.press("Easy")
    await wren.sees("Not rated A bot or a ghost has a seat")

    racers = await club.race("Wren", "Rook", deal=None, spectator_delay=60)
    await wren.go("/")
    await expect(wren.page.locator(".room-list li", has_text="Live").locator(".tag")).to_have_text(
        ["Live", "Rated"]
    )
    await wren.go(f"/r/{racers[0].code}")
    await expect(wren.button("Forfeit")).to_be_enabled()
    await expect(wren.button("Host")).to_be_hidden()
