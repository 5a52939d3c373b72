"""Groups before a knockout, entrants from an earlier event, invitations, and an event's own chat."""

import re

import pytest
from playwright.async_api import expect

from freecell_client import TournamentSettings
from tests.server.events.holding import create, enter, entered, held, names, play_out, withdraw
from tests.server.trials.playing import hold
from tests.web.access import problems_of
from tests.web.organising import dialog

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def followed(club, visitor):
    """Olga's copy of the tournament that the visitor has just created."""
    await visitor.page.wait_for_url(re.compile(r"/t/[A-Z0-9]{6}$"))
    return await club.clients["Olga"].follow(visitor.page.url[-6:])


async def test_a_player_is_carried_from_their_group_to_the_knockout_and_one_who_is_out_is_told(visit, club):
    olga = await visit("/t/new", "Olga")
    await olga.page.get_by_label("Groups first").select_option("2 groups")
    await olga.page.get_by_label("Go on from each").select_option("The winner")
    await olga.page.get_by_label("Break before the knockout").select_option("5 min")
    await olga.press("Create the tournament")
    groups = await followed(club, olga)
    for name in "Avocet", "Dunlin", "Rook", "Wren":
        await enter(club, name, groups.code)
    await olga.press("Edit settings")
    await dialog(olga).get_by_label("Name", exact=True).fill("Cup")
    await olga.press("Save the settings")
    await groups.until(lambda: groups.info.name == "Cup")

    avocet, wren = [await visit(f"/t/{groups.code}", name) for name in ("Avocet", "Wren")]
    for player in avocet, wren:
        await player.sees("You are registered")
    await groups.start()
    await expect(olga.page.get_by_role("table", name="Group A").locator(".goes-on")).to_contain_text("Avocet")
    await olga.sees("Group B, round 1")
    assert await problems_of(olga.page, "groups") == []
    await wren.sees("I'm ready")
    await wren.go("/rules")
    await olga.follow("Knockout")
    await olga.sees("group stage that has not ended")
    await expect(olga.button("Start")).to_have_count(0)

    await play_out(groups)
    knockout = await club.clients["Olga"].follow(groups.info.next_stage)
    await avocet.page.wait_for_url(f"**/t/{knockout.code}")
    await avocet.sees("Place 1 in group A")
    await wren.sees("you are not in the knockout")
    await withdraw(club, "Dunlin", knockout.code)
    await entered(knockout, "Avocet", "Rook")
    await knockout.start()
    await knockout.until(lambda: knockout.match("W1-1").race)
    await avocet.page.wait_for_url(f"**/r/{knockout.match('W1-1').race}")


async def test_a_final_takes_qualifiers_who_can_decline_and_an_invited_player_enters(visit, club):
    heat = await held(club, "Wren", "Rook", "Lark", name="Heat")
    await club.player("Kite")
    olga = await visit(f"/t/new?from=tournament:{heat.code}", "Olga")
    await olga.sees("The best of the tournament Heat")
    await olga.page.get_by_label("How many qualify").select_option("2")
    await olga.press("Create the tournament")
    final = await followed(club, olga)
    await entered(final, "Wren", "Rook")
    await olga.press("Invite by name")
    await dialog(olga).get_by_label("Names").fill("Kite\nOlga")
    await olga.press("Invite")
    await olga.press("Take back: Kite")
    await olga.sees("1 yet to enter")
    await olga.press("Enter")
    await entered(final, "Wren", "Rook", "Olga")

    rook = await visit(f"/t/{final.code}", "Rook")
    await rook.press("Decline your place")
    await rook.press("Decline")
    await final.until(lambda: set(names(final)) == {"Wren", "Lark", "Olga"})


async def test_a_qualifier_who_has_never_opened_the_final_is_called_to_their_match(visit, club):
    heat = await held(club, "Wren", "Rook", name="Heat")
    wren = await visit("/leaderboard", "Wren")
    olga = await club.player("Olga")
    settings = TournamentSettings(qualify_from=f"tournament:{heat.code}", qualify_top=2)
    final = await olga.follow((await olga.create_tournament(settings)).code)
    await wren.sees("You have qualified")
    await entered(final, "Wren", "Rook")
    await final.start()
    await wren.sees("Your match is ready")
    assert wren.page.url.endswith("/leaderboard")
    await wren.page.get_by_role("link", name="Go to match").click()
    await wren.page.wait_for_url(f"**/r/{final.code}-*")
    assert (await club.clients["Wren"].me()).notices == []


async def test_events_have_a_description_and_a_chat_whose_lines_can_be_reported(visit, club):
    cup, trial = await create(club), await hold(club)
    olga, wren = await visit("/rules", "Olga"), await visit("/rules", "Wren")
    for event, path in (cup, f"/t/{cup.code}"), (trial, f"/trials/{trial.code}"):
        await event.describe("Bring\n<b>tea</b>")
        for visitor in olga, wren:
            await visitor.go(path)
        await expect(wren.page.locator(".description p")).to_have_text("Bring\n<b>tea</b>")
        await wren.page.get_by_label("Message", exact=True).fill("<i>hello</i>")
        await wren.press("Send")
        await olga.sees("<i>hello</i>")
        await olga.page.get_by_role("log").get_by_role("button", name="Wren").click()
        await olga.press("Report this line")
        await dialog(olga).get_by_label("What is wrong?").fill("Markup")
        await olga.press("Send the report")
        await expect(olga.page.get_by_role("dialog")).to_have_count(0)
    await olga.go(f"/t/{cup.code}")
    await olga.press("Edit the description")
    await dialog(olga).get_by_label("Plain text").fill("Bring cake")
    await olga.press("Save the description")
    await cup.until(lambda: cup.info.settings.description == "Bring cake")
