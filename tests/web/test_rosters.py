"""Giving a roster in the browser."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_roster_is_previewed(visit):
    swift = await visit("/t/new", "Swift")
    roster = {"name": "club.csv", "mimeType": "text/csv", "buffer": "Seed;Name\n1;Wrén\n".encode("utf-16")}
    await swift.page.locator("[type=file]").set_input_files(roster)
    await swift.sees("1 name from club.csv")
    await swift.page.get_by_label("Roster").fill("Wren\nRook\nwren")
    await expect(swift.page.locator(".preview .problem")).to_contain_text("3")
