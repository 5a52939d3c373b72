"""Seasons, schedules and webhooks in the browser."""

import csv
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from freecell_client import SeasonSettings
from tests.server.events.holding import create, held, play_out, reference, rule
from tests.support.raw import http
from tests.support.receiver import Receiver
from tests.web.browsing import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_an_organiser_makes_a_season_of_a_night_that_repeats(visit, club):
    night = await held(club, "Wren", "Rook", name="<b>Race</b> night")
    olga = await visit("/seasons/new", "Olga", timezone_id="Europe/Berlin", locale="en-GB")
    page, dialog = olga.page, olga.page.get_by_role("dialog")
    await page.get_by_label("Name", exact=True).fill("Spring")
    await page.get_by_label("Points by place").fill("6, 10")
    await olga.press("Create the season")
    await olga.sees("none more than the one before")
    await page.get_by_label("Points by place").fill("10, 6")
    await olga.press("Create the season")
    await olga.sees("No results yet")

    await olga.go(f"/t/{night.code}")
    await olga.press("Add to a season")
    await olga.press("Add")
    await expect(page.locator(".relatives")).to_have_text("Season Spring")
    await olga.press("Repeat")
    first = datetime.now(UTC) + timedelta(days=10)
    await dialog.get_by_label("First start").fill(f"{first:%Y-%m-%d}T19:30")
    await expect(dialog.get_by_role("status")).to_contain_text(f"Every {first:%A} at 19:30, Europe/Berlin")
    await olga.press("Start the schedule")
    await page.get_by_role("button", name="Skip").first.click()
    await expect(page.locator(".dates li").first).to_contain_text("Skipped")
    await page.get_by_role("button", name="Move").first.click()
    await dialog.get_by_label("New start").fill(f"{first + timedelta(days=8):%Y-%m-%d}T20:15")
    await olga.press("Move")
    await expect(page.locator(".dates li").nth(1)).to_contain_text(re.compile("20:15.*Moved"))

    await olga.go(f"/t/{night.code}")
    await olga.press("Run again")
    await olga.press("Create the copy")
    await expect(page.get_by_role("link", name="Add to calendar")).to_be_visible()
    assert night.code not in page.url

    await olga.follow("Events")
    await page.get_by_role("link", name="Spring").first.click()
    await expect(page.locator(".season-table tbody tr")).to_have_text(["1Wren1010", "2Rook66"])
    await expect(page.locator(".numbered .name")).to_have_text(["<b>Race</b> night"] * 2)
    await olga.confirm("End the season")
    await olga.sees("Wren won the season")


async def test_a_visitor_sees_what_is_next_a_table_and_a_players_titles(visit, club):
    nights = [await held(club, *order, name="Heat") for order in (["Wren", "Rook"], ["Rook", "Wren"])]
    events = club.clients["Olga"].events
    season = await events.create_season(SeasonSettings(name="Spring", best=1), [*map(reference, nights)])
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    await create(club, name="Grand final", starts_at=int(tomorrow.timestamp()) * 1000)
    visitor = await visit("/")
    page = visitor.page
    await expect(page.locator(".next-events")).to_contain_text("Grand final")
    await expect(page.get_by_role("link", name="Grand final")).to_have_count(1)

    await visitor.go(f"/seasons/{season.code}")
    await expect(page.locator(".season-table s")).to_have_text(["18, not counted"] * 2)
    await expect(page.locator(".organiser-controls")).to_be_hidden()
    await visitor.press("Wren")
    await visitor.follow("Their page")
    await expect(page.locator(".titles .name")).to_have_text(["Heat"])


async def test_results_mark_a_program_and_a_winner_who_is_disqualified(visit, club):
    await club.player("Robo with a long name", bot=True)
    desk = await create(club, "Robo with a long name", "Wren", "Lark", "Rook")
    await desk.start()
    await desk.until(lambda: desk.info.matches)
    await rule(desk, next(each.id for each in desk.info.matches if "Wren" in each.players), "Wren")
    await desk.drop(next(each.entrant for each in desk.info.standings if each.name == "Wren"))
    await play_out(desk, lambda players: max(players, key=len))
    season = await club.clients["Olga"].events.create_season(SeasonSettings(name="Spring"), [reference(desk)])
    visitor = await visit(f"/t/{desk.code}", viewport=PHONE)
    await visitor.page.get_by_text("Semi-final").first.click()
    await expect(visitor.page.locator(".berth .tag")).to_have_text(["Bot", "Disqualified", "Bot"])
    sheet = (await http(club.url, f"/api/tournaments/{desk.code}/standings.csv"))[2].decode("utf-8-sig")
    assert [row["program"] for row in csv.DictReader(sheet.splitlines())] == ["yes", "no", "no", "no"]
    await visitor.go(f"/seasons/{season.code}")
    await expect(visitor.page.locator(".season-table .who:has(.tag) .name")).to_have_text(
        ["Robo with a long name"]
    )


@pytest.mark.config(private_webhooks="on")
async def test_the_owner_adds_tests_and_removes_a_webhook(visit, club, appoint):
    await club.player("Olga")
    await appoint("Olga")
    owner = await visit("/moderation?tab=webhooks", "Olga")
    page = owner.page
    async with Receiver() as receiver:
        receiver.answers = [500]
        await page.get_by_label("Address").fill(f"{receiver.url}/hook")
        await owner.press("Add the webhook")
        await owner.press("Send a test")
        await owner.sees("The test was not delivered")
        await expect(owner.button("Send a test")).not_to_have_attribute("data-busy", "")
        await owner.press("Send a test")
        await owner.sees("The test was delivered")
        assert [each["type"] for each in receiver.taken] == ["test"]
    assert "whsec_" not in await page.content()
    await owner.press("Show the secret")
    await expect(page.get_by_label("Signing secret")).to_have_value(re.compile("^whsec_"))
    await owner.confirm("Remove")
    await expect(page.locator(".webhook")).to_have_count(0)
