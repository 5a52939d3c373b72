"""Analysis in the browser: live for a spectator, in the review, and in the replay."""

import re

import pytest
from playwright.async_api import expect

from tests.support import dead_end
from tests.support.racing import play, solution
from tests.web.access import problems_of

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.timeout(300)]

MARKUP = "<img src=x onerror=alert(1)>"
THE_MOVE = f"move {dead_end.LOSING_N}, {dead_end.LOSING_WORDS}"
WINNABLE = re.compile(r"Winnable about \d+ to go")


def verdict(visitor, seat):
    return visitor.page.locator(f"[data-seat='{seat}'] .verdict-line")


@pytest.mark.config(analysis_processes=1)
async def test_spectator_review_and_replay_all_name_the_move_into_a_dead_end(visit, club):
    wren, loser = await club.race("Wren", MARKUP, deal=dead_end.DEAL)
    spectator = await visit(f"/r/{wren.code}")
    page = spectator.page
    await play(loser, dead_end.SOUND_MOVES)
    await expect(verdict(spectator, loser.seat)).to_have_text(WINNABLE)
    await play(loser, [dead_end.LOSING_MOVE, dead_end.MOVE_IN_THE_DEAD_END])
    await expect(verdict(spectator, loser.seat)).to_have_text(f"Dead end since {THE_MOVE}")
    await spectator.sees(f"{MARKUP} goes into a dead end with {THE_MOVE}")
    await play(loser, ["undo", "undo"])
    await expect(verdict(spectator, loser.seat)).to_have_text(WINNABLE)
    await play(wren, solution(dead_end.DEAL))
    await spectator.sees("Wren takes the lead")
    await expect(page.get_by_role("row", name="Wren").locator("mark")).to_have_count(3)
    problems = await problems_of(page, "watch")

    await loser.forfeit()
    review = page.locator(".review")
    await spectator.sees(f"{MARKUP} went into a dead end with {THE_MOVE}")
    await expect(review).to_contain_text(f"until move {len(dead_end.MOVES) + 2} got out of it")
    await expect(review.locator(".caption")).to_have_text("Move 4: 8 of spades to cell b")
    labels = "slots => slots.map(slot => getComputedStyle(slot, '::before').content)"
    assert (await review.locator(".slot").evaluate_all(labels))[:12] == [f'"{c}"' for c in "12345678abcd"]
    await expect(review.locator(".losing")).to_have_count(2)
    await review.get_by_label("A line that wins").check()
    await spectator.press("Step on")
    await expect(review.locator(".caption")).to_contain_text("2 of ")
    await review.get_by_label("Winning line").press("End")
    await expect(review.locator(".caption")).to_contain_text("Won in ")
    problems += await problems_of(page, "review")

    await spectator.follow("See it in the replay")
    await expect(verdict(spectator, loser.seat)).to_have_text(f"Dead end since {THE_MOVE}")
    await expect(page.locator(".tile .moves")).to_have_text(f"{dead_end.LOSING_N} moves")
    await page.get_by_role("slider", name="Time").press("Home")
    await expect(verdict(spectator, loser.seat)).to_have_text(WINNABLE)
    await page.get_by_role("button", name=THE_MOVE).click()
    await expect(page.locator(".card.losing")).to_have_count(1)
    await expect(page.locator(".marks [data-kind=dead_end]")).to_have_count(1)
    assert problems + await problems_of(page, "replay") == []

    winner = await visit(f"/r/{wren.code}", "Wren")
    await winner.sees("You kept the game winnable throughout")
    await winner.page.get_by_label("Racer", exact=True).select_option(label=MARKUP)
    await winner.sees(THE_MOVE)


@pytest.mark.config(analysis_processes=0)
async def test_with_the_solver_off_there_are_splits_and_no_claims(visit, club):
    wren, rook = await club.race("Kestrel12 0d4c8a6b", "Rook", spectator_delay=1)
    await play(wren, solution())
    spectator = await visit(f"/r/{wren.code}")
    await spectator.sees("1 s behind, like the boards")
    await expect(spectator.page.locator(".splits mark")).to_have_count(3)
    is_whole = "name => name.scrollWidth <= name.clientWidth && name.scrollHeight <= name.clientHeight + 1"
    assert await spectator.page.locator(".splits .name").first.evaluate(is_whole)
    await expect(verdict(spectator, wren.seat)).to_be_hidden()
    await expect(spectator.page.locator(".tile[data-status=finished] .verdict")).to_be_visible()
    await spectator.go(f"/r/{wren.code}/replay")
    await spectator.sees("its moves are shown 1 s late")
    await expect(spectator.button("Load newer moves")).to_be_visible()
    await spectator.follow("Watch live")
    await rook.forfeit()
    await spectator.sees("solver has not judged these moves")
