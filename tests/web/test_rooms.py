"""Hosts, removals, rematches, and what is left to do after a loss."""

import json

import pytest
from playwright.async_api import expect

from freecell_client import TrialSettings
from tests.support.racing import eventually, play, solution
from tests.web.browsing import PHONE, SHORT_DEAL
from tests.web.trying import new_trial

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_loser_plays_the_deal_out_off_the_record_and_the_rematch_keeps_score(visit, club):
    wren, heron = await club.race("Wren", "Heron", deal=SHORT_DEAL, grace=0)
    line = solution(SHORT_DEAL)
    await play(wren, line[:-4])
    game = wren.game
    visitor = await visit(f"/r/{wren.code}", "Wren")
    await visitor.press("Forfeit")
    await play(heron, line)
    await visitor.sees("Heron wins")
    await expect(visitor.page.get_by_role("dialog")).to_have_count(0)

    await visitor.press("Challenge a friend")
    await expect(visitor.page.get_by_label("Challenge link")).to_be_visible()
    await expect(visitor.page.get_by_text("only on this computer")).to_be_hidden()
    await visitor.press("Close")
    await visitor.press("Play it out")
    await visitor.sees("Off the record")
    await visitor.type_all(game, line[-4:])
    await visitor.press("Back to the results")
    await visitor.sees("Heron wins")
    await expect(visitor.button("Play it out")).to_be_hidden()
    [_, lost] = (await club.clients["Wren"].race(wren.code)).standings
    assert (lost.status, lost.moves) == ("unfinished", len(line) - 4)

    await visitor.press("Rematch")
    score = visitor.page.locator(".running-score")
    await expect(score).to_have_text("Wins so far Heron 1 Wren 0")
    again = await club.clients["Heron"].join(visitor.code)
    await again.ready()
    await again.started()
    await play(again, line)
    await visitor.sees("Heron wins")
    await expect(score).to_have_text("Wins so far Heron 2 Wren 0")


async def test_sealed_try_cannot_be_played_out(visit, club):
    code = await new_trial(club, "Heron", TrialSettings(name="Sealed", countdown=0))
    wren = await visit(f"/trials/{code}", "Wren")
    await wren.page.get_by_role("button", name="Start").first.click()
    await wren.confirm("Give up")
    await wren.sees("You gave up")
    await expect(wren.button("Play it out")).to_be_hidden()


async def test_challenge_link_warns_of_loopback_and_results_without_a_podium_are_padded(visit, club):
    [wren] = await club.race("Wren", size=1)
    await play(wren, solution()[:10])
    await wren.forfeit()
    visitor = await visit(None, viewport=PHONE)
    known = json.dumps({"token": club.clients["Wren"].token, "name": "Wren"})
    await visitor.page.add_init_script(f"localStorage['freecell.identity'] = JSON.stringify({known})")
    await visitor.page.goto(f"{club.url}/r/{wren.code}")
    await visitor.sees("Not this time")
    head, actions = [
        await visitor.page.locator(part).bounding_box() for part in (".results-head", ".results-head .row")
    ]
    assert head["y"] + head["height"] - actions["y"] - actions["height"] >= 16
    await visitor.press("Challenge a friend")
    await visitor.sees("This link opens only on this computer")


async def test_host_with_no_seat_keeps_none_and_cannot_disqualify_in_the_countdown(visit, club):
    host = await visit("/", "Wren")
    await host.press("Room settings")
    least = host.page.get_by_label("Wait for at least")
    await least.select_option("4 racers")
    await host.page.get_by_label("Seats").select_option("2")
    await expect(least).to_have_value("2 racers")
    await expect(least.get_by_role("option", name="4 racers", exact=True)).to_be_disabled()
    await host.page.get_by_label("I am racing too").uncheck()
    await host.page.get_by_label("Countdown").select_option("30 s")
    await host.press("Create this room")
    await host.press("Expert")
    await host.sees("Expert bot")
    await host.open(f"/r/{host.code}")
    await host.sees("1 of 2 seats")
    await (await club.player("Heron")).join(host.code)
    await host.press("Start now")
    await host.press("Host")
    await expect(host.button("Remove")).to_have_count(2)
    await expect(host.button("Disqualify")).to_have_count(0)


@pytest.mark.config(host_grace_seconds=0.2)
async def test_host_is_told_of_losing_the_room_and_once_removed_is_not_offered_a_seat(visit, club):
    wren, heron = await club.room("Wren", "Heron")
    await wren.ready()
    visitor = await visit(f"/r/{wren.code}", "Wren")
    await visitor.sees("Close the room")
    await visitor.page.goto("about:blank")
    await eventually(lambda: heron.info.host.name == "Heron")
    await visitor.open(f"/r/{wren.code}")
    await visitor.sees("Heron is now the host")
    await heron.remove(wren.seat)
    await visitor.sees("The host removed you")
    await visitor.page.reload()
    await visitor.sees("The host removed you")
    await expect(visitor.button("Join the race")).to_be_hidden()
