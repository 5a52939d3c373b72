"""Giving a roster in the browser."""

import pytest
from playwright.async_api import expect

from tests.support.workbooks import workbook

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_roster_is_previewed_and_its_columns_and_encoding_can_be_chosen(visit):
    swift = await visit("/t/new", "Swift")
    roster = {"name": "club.csv", "mimeType": "text/csv", "buffer": "Seed;Name\n1;Wrén\n".encode("utf-16")}
    await swift.page.locator("[type=file]").set_input_files(roster)
    await swift.sees("1 name from club.csv")
    await swift.page.get_by_label("Roster").fill("Wren\nRook\nwren")
    await expect(swift.page.locator(".preview .problem")).to_contain_text("3")

    async def give(name, data):
        await swift.page.locator("[type=file]").set_input_files(
            {"name": name, "mimeType": "", "buffer": data}
        )

    names = swift.page.locator(".roster li")
    await give("old.txt", "Wren\nČáp".encode("cp1250"))
    await swift.sees("read as Windows-1252")
    await swift.page.get_by_label("Encoding").select_option("Central European")
    await expect(names).to_have_text(["Wren", "Čáp"])

    header = ["Real name", "Discord handle", "Reach me at", "Rank"]
    rows = [
        ["Spring cup"],
        header,
        ["Ann", "<b>rook", "ann@example.org", 2],
        ["Bo", "wren", "bo@example.org", 1],
    ]
    await give("form.xlsx", workbook(rows))
    await expect(swift.page.locator(".roster-columns b")).to_have_text(
        ["Real name", "Discord handle", "Rank"]
    )
    await swift.press("Create the tournament")
    await expect(swift.page.get_by_role("alert").filter(has_text="choose the name column")).to_be_visible()
    await swift.page.get_by_role("button", name="Discord handle").click()
    await expect(swift.page.get_by_label("Name column")).to_be_focused()
    await swift.page.get_by_label("Seed column").select_option("Rank")
    await expect(names).to_have_text(["wren", "<b>rook"])
    await swift.sees("Left out as a title: row 1 'Spring cup'")
    await swift.press("Create the tournament")
    await swift.sees("Claim links")
    await swift.sees("<b>rook")
