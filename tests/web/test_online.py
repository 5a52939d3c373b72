"""Being online in the browser: the front page's people, invitations, and waiting while you practise."""

import re

import pytest
from playwright.async_api import expect

from freecell_server.features.invitations import rules
from tests.client.quick_races import start_at_once
from tests.support.racing import eventually
from tests.web.browsing import PHONE
from tests.web.organising import organised

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x onerror=alert(1)>"
TOUCH = {"viewport": PHONE, "has_touch": True}
FLAG = "\N{REGIONAL INDICATOR SYMBOL LETTER N}\N{REGIONAL INDICATOR SYMBOL LETTER Z}"


async def until_online(club, name):
    reader = await club.player(None)

    async def is_listed():
        return name in (await reader.online()).names

    await eventually(is_listed)


async def test_a_press_on_a_name_leads_both_to_an_unlisted_rated_room(visit, club):
    rival = await visit("/rules", MARKUP)
    await until_online(club, MARKUP)
    wren = await visit("/", **TOUCH)
    await wren.sees("1 player online")
    await expect(wren.page.locator(".primary:visible")).to_have_text(["Quick race"])
    await wren.page.get_by_label("Your name").fill("Wren")
    await wren.button(f"Invite {MARKUP}").tap()
    await rival.sees("Wren invites you")
    await rival.sees("Rated ·")
    await wren.page.locator(".seats").wait_for()
    await wren.go("/")
    await wren.sees("No rooms are open")
    await rival.press("Accept")
    await wren.sees(f"{MARKUP} accepted")
    await wren.follow("Go to room")
    for racer in wren, rival:
        await expect(racer.page.locator(".seats .name")).to_have_text(["Wren", MARKUP])
    await expect(rival.button("Accept")).to_have_count(0)


async def test_a_refused_invitation_leaves_no_room_and_the_profile_has_the_choices(visit, club):
    rook = await visit("/me", "Rook")
    await rook.page.get_by_role("radio", name="Nobody").check()
    await until_online(club, "Rook")
    wren = await visit("/", "Wren")
    await wren.press("Invite Rook")
    await wren.sees("Rook is not taking invitations")
    assert (await club.clients["Wren"].me()).activities == []

    await rook.page.reload()
    await expect(rook.page.get_by_role("radio", name="Nobody")).to_be_checked()
    await rook.page.get_by_label("Show me as online").uncheck()

    async def is_hidden():
        return not (await club.clients["Rook"].me()).preferences.visible

    await eventually(is_hidden)


async def test_an_invitation_waits_for_the_end_of_a_race_and_leaves_a_practice_clock_in_sight(visit, club):
    [own, lark] = await club.race("Wren", "Lark")
    wren = await visit(f"/r/{own.code}", "Wren", **TOUCH)
    await wren.sees_board(own.game.board)
    await until_online(club, "Wren")
    [rook] = await club.room("Rook")
    await rook.invite("Wren")
    watcher = await club.spectator(own.code)
    await wren.page.keyboard.type("1a")
    await watcher.until(lambda: any(racer.moves for racer in watcher.standings))
    await lark.close()
    await expect(wren.page.locator(".strip li", has_text="Lark").get_by_text("Away")).to_be_visible()
    await expect(wren.button("Accept")).to_have_count(0)
    await wren.press("More")
    await wren.press("Forfeit")
    await wren.page.get_by_role("dialog").get_by_role("button", name="Forfeit").click()
    await wren.sees("Rook invites you")

    [practice] = await club.race("Wren", size=1)
    await wren.go(f"/r/{practice.code}")
    await wren.sees_board(practice.game.board)
    notice = await wren.page.locator(".notice-row").bounding_box()
    clock = await wren.page.locator(".gauges .clock").bounding_box()
    assert notice["y"] + notice["height"] <= clock["y"]

    await wren.button("Turn off invitations").tap()
    await wren.sees("Invitations are off")
    await expect(wren.button("Accept")).to_have_count(0)
    assert (await club.clients["Wren"].me()).preferences.invitations == "nobody"


async def test_the_sender_sees_a_decline_and_a_silence(visit, club, monkeypatch):
    rook = await visit("/rules", "Rook")
    await (await club.player("Lark")).go_online()
    await until_online(club, "Rook")
    wren = await visit("/", "Bestfriend", **TOUCH)
    await wren.press("Invite Rook")
    top = wren.page.locator(".lobby-head")
    await expect(top.get_by_text("Rook is invited…")).to_be_in_viewport()
    await rook.press("Decline")
    await expect(top.get_by_text("Rook declined")).to_be_in_viewport()
    assert await wren.page.locator(".seats .name").evaluate("name => name.scrollWidth <= name.clientWidth")

    # A rematch invites Kite, who has left the results. Tui is offline, which is not worth a word.
    [own, *others] = await club.race("Bestfriend", "Kite", "Tui")
    await club.clients["Kite"].go_online()
    for seat in own, *others:
        await seat.forfeit()
        await seat.close()
    await wren.go(f"/r/{own.code}")
    await wren.press("Rematch")
    await expect(top.locator(".answers")).to_have_text("Kite is invited…")
    await expect(wren.page.get_by_text("not online")).to_have_count(0)

    monkeypatch.setattr(rules, "OPEN_MS", 1500)
    await wren.page.get_by_label("Invite a player").press_sequentially("lark\n")
    await wren.sees("Lark did not answer")


async def test_the_front_page_leads_back_to_what_was_begun_on_another_device(visit, club):
    [race, _] = await club.race("Swift", "Rook", public=False)
    [lobby] = await club.room("Swift", public=False)
    tournament = await organised(club, ["Kite", "Lark"], name="Spring Cup", public=True)
    await tournament.start()
    swift = await visit("/", "Swift", **TOUCH)
    await expect(swift.page.locator(".activities .name")).to_have_text(
        [f"Room {race.code}", f"Room {lobby.code}", "Spring Cup"]
    )
    await expect(swift.page.locator(".room-list .name")).to_have_text(["Spring Cup"])
    await swift.follow("Go back in")
    await swift.sees_board(race.game.board)


async def test_someone_who_goes_to_another_page_is_no_longer_ready(visit, club):
    [rook] = await club.room("Rook")
    wren = await visit(f"/r/{rook.code}", "Wren")
    await wren.press("I'm ready")
    await rook.until(lambda: any(racer.ready for racer in rook.racers.values()))
    await wren.page.locator("header a[href='/']").first.click()
    await rook.until(lambda: [racer.ready for racer in rook.racers.values()] == [False, False])


async def test_someone_who_practises_while_waiting_is_taken_to_the_race_and_back(visit, club, monkeypatch):
    start_at_once(monkeypatch)
    wren = await visit("/quick", "Wren", **TOUCH)
    await wren.button("Practise").tap()
    await wren.page.locator(".race").wait_for()
    practice = wren.code
    await wren.page.wait_for_function("() => sessionStorage['freecell.practice']")
    await wren.page.reload()
    await wren.sees("Finding a rival")
    async with await (await club.player("Rook")).queue():
        await wren.sees("Going there in")
        await wren.sees("to arrive")
    assert wren.code != practice
    await expect(wren.page.locator(".notice-row")).to_have_count(0)
    await wren.page.go_back()
    await wren.page.locator(".race").wait_for()
    assert wren.code == practice


async def test_someone_who_has_gone_away_is_not_made_ready(visit, club):
    wren = await visit(None, "Wren")
    await wren.page.clock.install()
    await wren.open("/quick")
    await wren.sees("Nobody else is waiting yet")
    await wren.page.clock.set_system_time(await wren.page.evaluate("Date.now() / 1000 + 120"))
    async with await (await club.player("Rook")).queue():
        await wren.sees("Someone has come")
        await expect(wren.button("Race now")).to_be_visible()
        await wren.page.clock.fast_forward(20_000)
        await wren.sees("You missed a race")
    await expect(wren.page).to_have_url(f"{wren.url}/")


async def test_the_wait_ends_by_a_press_on_any_page_or_with_a_race_against_people(visit, club):
    wren = await visit("/quick", "Wren")
    await wren.sees("Nobody else is waiting yet")
    await wren.go("/")
    await expect(wren.page.locator(".crowd")).to_have_text("Nobody else is online")
    await wren.follow("Rules")
    await wren.press("Leave the queue")
    await expect(wren.page.locator(".notice-row")).to_have_count(0)

    async def nobody_waits():
        return (await club.clients["Wren"].online()).waiting == 0

    await eventually(nobody_waits)

    [own, _] = await club.race("Wren", "Rook")
    await wren.go("/quick")
    await wren.sees("Nobody else is waiting yet")
    await wren.go(f"/r/{own.code}")
    await wren.sees("you have left the queue")


async def test_a_typed_name_with_a_flag_joins_a_friend_and_every_tab_signs_out(visit, club):
    [rook] = await club.room("Rook")
    kea = await visit("/")
    await kea.page.get_by_label("Your name").fill(f"{FLAG} Kea")
    await kea.page.get_by_label("Room code").press_sequentially(f"{rook.code}\n")
    await expect(kea.page.locator(".seats .name")).to_have_text(["Rook", f"{FLAG} Kea"])
    await expect(kea.page.locator(".account .avatar")).to_have_attribute("data-initial", FLAG)
    await rook.start()
    await kea.page.locator(".race").wait_for()

    other = await kea.page.context.new_page()
    await other.goto(f"{kea.url}/me")
    await other.get_by_role("button", name="Sign out", exact=True).click()
    await other.get_by_role("dialog").get_by_role("button", name="Sign out").click()
    await kea.page.locator(".arena").wait_for()
    await expect(kea.page.locator(".account")).to_have_count(0)


@pytest.mark.config(public_url="http://127.0.0.1:8000")
async def test_a_pairing_link_to_a_loopback_address_says_so(visit):
    wren = await visit("/me", "Wren")
    await wren.press("Add a device")
    await wren.sees("opens only on this computer")
    await expect(wren.page.get_by_label("Pairing link", exact=True)).to_have_value(re.compile("127.0.0.1"))
