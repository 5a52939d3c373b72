"""Moderators and the owner, in the browser."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import Locator, expect

from freecell_client import TrialSettings
from freecell_protocol import to_server
from freecell_protocol.moderation import LineRef
from tests.support.racing import Club, eventually
from tests.web.browsing import PHONE, Appoint, Visitor
from tests.web.moderation_tour import rated_duel
from tests.web.trying import new_trial

pytestmark = pytest.mark.asyncio(loop_scope="session")

OWNER, MODERATOR = "Osprey", "Merlin"


@pytest_asyncio.fixture(loop_scope="session", autouse=True)
async def staff(club: Club, appoint: Appoint) -> None:
    owner, moderator = await club.player(OWNER), await club.player(MODERATOR)
    await appoint(OWNER)
    await owner.moderation.act(to_server.SetRole(moderator.player.id, "moderator", reason="Helpful"))


def dialog_of(visitor: Visitor) -> Locator:
    return visitor.page.get_by_role("dialog")


async def submit(visitor: Visitor, verb: str, reason: str) -> None:
    await dialog_of(visitor).get_by_label("Reason").fill(reason)
    await dialog_of(visitor).get_by_role("button", name=verb, exact=True).click()


async def open_tab(visitor: Visitor, name: str) -> None:
    await visitor.page.get_by_role("radio", name=name).check()


async def test_a_report_from_the_press_to_the_refund(visit, club):
    await rated_duel(club, "Wren", "Heron")
    before = (await club.clients["Wren"].player_page("Wren")).rating.rating
    _, lost = await rated_duel(club, "Cuckoo", "Wren")
    victim = await visit("/p/Wren", "Wren")
    rating = victim.page.locator(".rating").first
    after = next(change.after for change in lost.ratings.changes if change.seat == lost.seat)
    assert after < before
    await expect(rating).to_contain_text(str(after))

    await victim.go(f"/r/{lost.code}")
    await victim.press("Report this race")
    await victim.page.get_by_label("Who is it about?").select_option("Cuckoo")
    await victim.page.get_by_label("What is wrong?").fill("Won in no time at all Z" + "\u0301\u0489" * 200)
    await victim.press("Send the report")
    await victim.sees("Reported.")

    moderator = await visit("/moderation", MODERATOR, viewport=PHONE)
    await moderator.sees("Won in no time at all")
    assert await moderator.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    await moderator.follow("Race evidence")
    await moderator.sees("100% of the moves follow the line")
    await moderator.press("Void the race")
    await moderator.sees("will be shown this reason")
    await submit(moderator, "Void the race", "A solver played it")
    await moderator.sees(f"{MODERATOR} voided race {lost.code}")
    await expect(moderator.button("Void the race")).to_be_hidden()
    await moderator.follow("Back to the reports")
    await moderator.sees("No reports are waiting")

    await victim.sees("has read your report and acted on it")
    await victim.press("Dismiss")
    await victim.sees("as if it had not happened. The reason: A solver played it")
    await expect(victim.page.get_by_role("heading", level=1)).to_have_text("This race is void")
    await expect(victim.page.locator(".podium")).to_have_count(0)

    async def is_refunded() -> bool:
        return (await club.clients["Wren"].player_page("Wren")).rating.rating == before

    await eventually(is_refunded)
    await victim.go("/p/Wren")
    await expect(rating).to_contain_text(str(before))

    await victim.go(f"/r/{lost.code}")
    await victim.sees("This race is void")
    await open_tab(moderator, "Log")
    await moderator.page.get_by_role("button", name="Undo: voided").click()
    await submit(moderator, "Undo it", "It was fair after all")
    await expect(victim.page.get_by_role("heading", level=1)).to_have_text("Cuckoo wins")


async def test_a_reported_line_stays_text_and_is_hidden_and_put_back(visit, club):
    troll, witness = await club.room("<i>Cuckoo</i>", "Wren")
    moderator = await visit("/moderation", MODERATOR)
    await moderator.sees("No reports are waiting")
    await witness.say("Good luck")
    await troll.say("<b>You</b> will need it")
    said = await eventually(lambda: len(witness.chat) == 2 and witness.chat[1])
    line = LineRef(code=witness.code, n=said.n, at=said.at)
    await club.clients["Wren"].report("line", "<u>Unkind</u>", line=line)
    await moderator.look_again()
    await moderator.sees("<u>Unkind</u>")
    await expect(moderator.page.locator(".context li")).to_have_text(
        ["Wren Good luck", "Reported <i>Cuckoo</i> <b>You</b> will need it"]
    )

    room = moderator.page.get_by_role("link", name="Open the room")
    await expect(room).to_have_attribute("href", f"/r/{witness.code}?watch")

    await moderator.press("Hide the line")
    await submit(moderator, "Hide the line", "Be kind")
    await moderator.sees("No reports are waiting")
    await eventually(lambda: said not in witness.chat)

    await open_tab(moderator, "Log")
    assert moderator.page.url.endswith("?tab=log")
    await moderator.page.get_by_role("button", name="Undo: hid a line").click()
    await submit(moderator, "Undo it", "It was a joke between friends")
    await expect(moderator.page.locator(".act.undone")).to_contain_text("Be kind")
    await expect(moderator.page.get_by_role("button", name="Undo:")).to_have_count(0)
    await eventually(lambda: said in witness.chat)


async def test_the_owner_appoints_a_moderator_changes_settings_and_invites(visit, club):
    wren = await visit("/moderation", "Wren")
    await wren.sees("This page is for moderators")
    owner = await visit("/moderation?tab=players", OWNER)
    await owner.page.get_by_label("Their name").fill("wren")
    await owner.press("Find")
    await owner.press("Change role")
    await owner.page.get_by_label("New role").select_option("Moderator")
    await submit(owner, "Change the role", "Always here")
    await expect(owner.page.locator(".page-head .tag")).to_have_text("Moderator")
    await wren.go("/moderation?tab=community")
    await expect(wren.page.locator(".switcher label")).to_have_text(["Reports", "Log", "Players"])
    await wren.go(f"/moderation/players/{club.clients[OWNER].player.id}")
    await wren.sees("Only the owner can act on")
    await wren.follow("Public page")
    await expect(wren.page.locator("h1 .tag.role")).to_have_text("Owner")

    await owner.go("/moderation?tab=community")
    await owner.page.get_by_label("Name", exact=True).fill("Marsh Club")
    await owner.page.get_by_label("Rules", exact=True).fill("Be kind.\nNo solvers.")
    await owner.page.get_by_label("Who may sign up").select_option("Only those with an invitation")
    await owner.press("Save")
    await owner.sees("This changes the name, the rules and who may sign up")
    await submit(owner, "Save", "Opening night")
    await expect(owner.page.locator(".brand")).to_have_text("Marsh Club")
    now = await club.clients[OWNER].community()
    assert (now.name, now.rules, now.sign_up) == ("Marsh Club", "Be kind.\nNo solvers.", "invitation")

    await open_tab(owner, "Players")
    await owner.press("Make an invitation")
    await owner.page.get_by_label("For how many").select_option("5 new players")
    await submit(owner, "Make the link", "For the school")
    link = await owner.page.get_by_role("textbox", name="Invitation link").input_value()
    base, _, code = link.partition("/join#invitation=")
    assert base == owner.url
    assert (await club.player("Newcomer", invitation=code)).player.name == "Newcomer"
    await owner.press("Done")
    await owner.press("Open sign-up")
    await submit(owner, "Open sign-up", "It is quiet again")
    await expect(owner.button("Require invitations")).to_be_visible()


async def test_acts_on_a_player_keep_what_was_typed_when_they_are_refused(visit, club):
    cuckoo = (await club.player("Cuckoo")).player.id
    moderator = await visit(f"/moderation/players/{cuckoo}", MODERATOR)
    page = moderator.page
    await moderator.press("Rename")
    await page.get_by_label("New name").fill(OWNER)
    await submit(moderator, "Rename", "A rude name")
    await expect(dialog_of(moderator).get_by_role("alert")).to_contain_text("taken")
    await page.keyboard.press("Escape")
    await moderator.press("Rename")
    await expect(page.get_by_label("Reason")).to_have_value("A rude name")
    await page.get_by_label("New name").fill("Dove")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Dove")

    await moderator.press("Mute")
    await page.get_by_label("For how long").select_option("1 day")
    await submit(moderator, "Mute", "Shouting")
    await moderator.sees("muted Dove for 1 day")
    await moderator.press("Undo the mute")
    await submit(moderator, "Undo it", "Apologised")
    await expect(moderator.button("Mute")).to_be_visible()

    await moderator.press("Recovery link")
    await submit(moderator, "Make the link", "Asked in person")
    link = await page.get_by_role("textbox", name="Recovery link").input_value()
    recovered = await club.player(None)
    await recovered.pair(link.removeprefix(f"{moderator.url}/pair#code="))
    assert recovered.player.id == cuckoo


async def test_a_reported_event_is_cancelled_after_a_warning_and_the_log_has_pages(visit, club):
    code = await new_trial(club, "Cuckoo", TrialSettings(name="Buy followers"))
    await (await club.player("Wren")).report("trial", "Spam", code=code)
    moderator = await visit("/moderation", MODERATOR)
    await moderator.press("Unlist or cancel")
    await moderator.page.get_by_role("radio", name="Cancel").check()
    await moderator.sees("This cannot be undone")
    await submit(moderator, "Cancel the trial", "No advertising")
    await moderator.sees("No reports are waiting")
    assert (await club.clients["Wren"].trial(code).read()).phase == "cancelled"

    for _ in range(18):
        await club.clients[OWNER].moderation.act(to_server.InviteNewcomers(reason="A friend"))
    await open_tab(moderator, "Log")
    await moderator.sees("of 21")
    await moderator.press("Next")
    await expect(moderator.page.locator(".act")).to_have_text([re.compile(f"made {OWNER} the owner")])
