"""What the browser offers and says as a race is decided. server/test_fair_results.py has the rules."""

import pytest
from playwright.async_api import expect

from tests.support.racing import play, solution

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_host_is_offered_only_what_the_server_allows(visit, club):
    wren, rook, *_ = await club.race("Wren", "Rook", "Lark", "Kite")
    await wren.close()
    host = await visit(f"/r/{rook.code}", "Wren")
    await host.press("Host")
    await expect(host.button("Disqualify")).to_have_count(4)
    await expect(host.button("Close the room")).to_be_visible()
    await play(rook, solution())
    await expect(host.button("Disqualify")).to_have_count(3)
    await expect(host.button("Close the room")).to_be_hidden()
    await host.sees("can no longer be closed")

    wren, rook, _ = await club.room("Wren", "Rook", "Lark", countdown=60)
    await wren.start()
    await wren.close()
    await host.go(f"/r/{rook.code}")
    await host.press("Host")
    await expect(host.button("Remove")).to_have_count(3)
    await expect(host.button("Disqualify")).to_have_count(0)
    await host.button("Remove").last.click()
    await rook.until(lambda: [racer.name for racer in rook.racers.values()] == ["Wren", "Rook"])
    await expect(host.button("Remove")).to_have_count(2)


async def test_everyone_is_told_that_the_last_racer_left_has_won(visit, club):
    wren, rook = await club.race("Wren", "Rook")
    code = rook.code
    await play(wren, solution()[:20])
    for room in wren, rook:
        await room.close()
    host, winner = await visit(f"/r/{code}", "Wren"), await visit(f"/r/{code}", "Rook")
    spectator, overlay = await visit(f"/r/{code}"), await visit(f"/overlay/{code}")
    await host.forfeit()
    await winner.sees("You have won.")
    await host.sees("You forfeited this race. Rook has won as the last racer left")
    await expect(host.button("Host")).to_be_hidden()
    await spectator.sees("Rook has won as the last racer left")
    await expect(spectator.page.locator(".standings .name")).to_have_text(["Rook", "Wren"])
    await expect(overlay.page.locator("[data-standing=won] .who")).to_have_text("RookWinner")
    await winner.press("End the race")
    await winner.sees("You win as the last racer left!")
    await spectator.sees("Rook wins as the last racer left")


async def test_a_question_is_withdrawn_once_its_answer_could_only_be_refused(visit, club):
    wren, rook = await club.race("Wren", "Rook")
    await wren.close()
    host = await visit(f"/r/{rook.code}", "Wren")
    await host.press("Host")
    await host.press("Close the room")
    await expect(host.page.locator("dialog")).to_have_count(2)
    await rook.forfeit()
    await expect(host.page.locator("dialog")).to_have_count(0)

    wren, rook = await club.race("Wren", "Rook", grace=0)
    await wren.close()
    await host.go(f"/r/{rook.code}")
    await host.press("Forfeit")
    await host.sees("Forfeit this race?")
    await play(rook, solution())
    await host.sees("Rook wins")
    await expect(host.page.locator("dialog")).to_have_count(0)
