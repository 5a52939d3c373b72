"""Keeping a name, and dealing with other people, in the browser."""

import json

import pytest
from playwright.async_api import expect

from freecell_protocol import to_server
from tests.support.racing import Club
from tests.web.browsing import PHONE, Visitor

pytestmark = pytest.mark.asyncio(loop_scope="session")

PASSWORD = "four free cells"


@pytest.fixture
def owner(club: Club, appoint):
    async def appointed():
        osprey = await club.player("Osprey")
        await appoint("Osprey")
        return osprey.moderation

    return appointed


async def is_player(visitor: Visitor, name: str) -> None:
    await expect(visitor.page.get_by_role("link", name=f"Your profile, {name}")).to_be_visible()


async def test_a_password_brings_a_cleared_browser_back_to_its_name_and_its_room(visit, club):
    for racer in await club.race("Wren", "Rook"):
        await racer.forfeit()
    wren = await visit("/", "Wren", viewport=PHONE)
    page = wren.page
    await wren.press("Set a password")
    await page.get_by_label("New password").fill(PASSWORD)
    await wren.press("Save the password")
    await expect(page.get_by_text("Keep your name")).to_be_hidden()

    [rook] = await club.room("Rook")
    await page.evaluate("localStorage.clear()")
    await wren.open(f"/r/{rook.code}")
    await page.get_by_label("Your name").press_sequentially("wren\n")
    await page.get_by_text("Is it yours?").get_by_role("link", name="Sign in").click()
    await expect(page.locator("form [autocomplete=username]")).to_have_value("wren")
    password = page.locator("form [autocomplete=current-password]")
    await password.fill("a wrong guess")
    await password.press("Enter")
    await wren.sees("That is not the password")
    await password.fill(PASSWORD)
    await password.press("Enter")
    await expect(page.locator(".seats .name")).to_have_text(["Rook", "Wren"])


async def test_a_pairing_link_adds_a_device_which_is_told_when_it_is_signed_out(visit):
    laptop = await visit("/me", "Wren")
    await laptop.press("Add a device")
    link = await laptop.page.get_by_label("Pairing link", exact=True).input_value()
    android = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0"
    phone = await visit(link.removeprefix(laptop.url), user_agent=android)
    await phone.sees("Sign in on this device?")
    assert "#" not in phone.page.url
    await phone.press("Sign in")
    await is_player(phone, "Wren")

    await laptop.press("Sign out Firefox on Android")
    await laptop.page.get_by_role("dialog").get_by_role("button", name="Sign out").click()
    await phone.sees("This browser is no longer Wren")
    await phone.go(link.removeprefix(laptop.url))
    await phone.press("Sign in")
    await phone.sees("That code is wrong, used or out of date")
    await laptop.press("Sign out")
    await laptop.sees("It is the only way in to Wren")
    phone.excuse_refusals(403)


async def test_signing_out_spares_a_private_link_and_a_player_can_rename_export_and_delete(visit, club):
    link = f"/link#token={(await club.player('Wren')).token}"
    wren = await visit(link)
    page = wren.page
    await page.get_by_role("link", name="Your profile, Wren").click()
    await wren.confirm("Sign out")
    await expect(page.locator(".account")).to_have_count(0)
    await wren.go(link)
    await page.get_by_role("link", name="Your profile, Wren").click()

    await wren.press("Rename")
    await page.get_by_label("New name").fill("Kite")
    await wren.press("Change my name")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Kite")
    async with page.expect_download() as saving:
        await wren.press("Export")
    assert json.loads((await (await saving.value).path()).read_text())["player"]["name"] == "Kite"
    await wren.press("Delete")
    await page.get_by_label("Type your name").fill("Kite")
    await wren.press("Delete for good")
    await wren.sees("Kite has been deleted")
    await expect(page.get_by_label("Your name", exact=True)).to_be_visible()


async def test_a_line_is_reported_its_author_blocked_and_the_answer_is_a_notice(visit, club, owner):
    moderation = await owner()
    [rook] = await club.room("Rook")
    await rook.say("You are hopeless")
    wren = await visit(f"/r/{rook.code}?watch", "Wren")
    page, log = wren.page, wren.page.get_by_role("log")
    await wren.press("Rook")
    await wren.press("Report this line")
    await page.get_by_label("What is wrong?").fill("Rude")
    await wren.press("Send the report")
    await wren.sees("Reported.")
    await wren.press("Rook")
    await wren.confirm("Block")
    await expect(log).to_be_empty()

    [report] = (await moderation.reports()).reports
    await moderation.act(to_server.CloseReport(reason="We had a <b>word</b>", report=report.id))
    notices = page.get_by_role("region", name="Notices")
    await expect(notices).to_contain_text("We had a <b>word</b>")
    await wren.press("Dismiss")
    await expect(notices).to_have_text("")

    await wren.go("/p/Rook")
    await wren.press("Unblock")
    await expect(wren.button("Block")).to_be_visible()
    await wren.go(f"/r/{rook.code}?watch")
    await expect(log).to_have_text("Rook You are hopeless")
    await moderation.act(to_server.Ban(club.clients["Wren"].player.id, 3600, reason="False reports"))
    await expect(notices).to_contain_text("False reports")
    await wren.sees("You are banned")
    wren.excuse_refusals(403)


async def test_a_new_name_takes_an_invitation_and_a_recovery_link_suggests_a_password(visit, club, owner):
    moderation, kite = await owner(), await club.player("Kite")
    await moderation.act(to_server.SetCommunity("Night Owls", "Be kind", "invitation", reason="Trolls"))
    invitation = (await moderation.act(to_server.InviteNewcomers(2, reason="Friends"))).code
    wren = await visit("/")
    page = wren.page
    await expect(page).to_have_title("Night Owls")
    await page.get_by_label("Your name").press_sequentially("Wren\n")
    await page.get_by_label("Invitation link or code").fill(f"{wren.url}/join#invitation={invitation}")
    await page.keyboard.press("Enter")
    await is_player(wren, "Wren")

    recovery = (await moderation.act(to_server.Recover(kite.player.id, reason="Asked in person"))).code
    await wren.go(f"/pair#code={recovery}")
    await wren.sees("It is the only way in to Wren")
    await wren.press("Switch player")
    await wren.sees("Welcome back, Kite")
    await wren.press("Close")
    await wren.confirm("Sign out")
    await expect(page.locator(".account")).to_have_count(0)

    await wren.go(f"/join#invitation={invitation}")
    await wren.sees("Be kind")
    await wren.follow("Night Owls")
    await page.get_by_label("Your name").press_sequentially("Rook\n")
    await is_player(wren, "Rook")
