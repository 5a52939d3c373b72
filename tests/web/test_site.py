"""Identity, safety, appearance and access, across the pages."""

import pytest
from playwright.async_api import expect

from freecell_client import TournamentSettings, TrialSettings
from freecell_protocol.links import private_link
from tests.web.access import problems_of
from tests.web.browsing import PHONE
from tests.web.tour import community_tour, tour

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.timeout(300)
@pytest.mark.config(quick_offer_seconds=0)
async def test_every_screen_passes_axe_fits_a_phone_and_asks_only_this_server(visit, club, appoint):
    visitor = await visit(None)
    page, asked, problems = visitor.page, [], []
    page.on("request", lambda request: asked.append(request.url))
    for stops in tour(visitor, club, crowd=9), community_tour(visitor, club, appoint):
        async for screen in stops:
            problems += await problems_of(page, screen)
    assert problems == []
    assert [url for url in asked if not url.startswith(f"{visitor.url}/")] == []


async def test_names_and_chat_stay_text(visit, club):
    name, line = "<img src=x onerror=alert(1)>", "<b>bold</b> & <script>alert(1)</script>"
    [rival] = await club.room(name)
    await rival.say(line)
    visitor = await visit("/")
    await visitor.sees(name)
    await visitor.follow("Watch")
    await expect(visitor.page.get_by_role("log")).to_have_text(f"{name} {line}")
    await visitor.page.get_by_label("Message", exact=True).press_sequentially("hello\n")
    await visitor.page.get_by_role("dialog").get_by_label("Your name").fill("Wren")
    await visitor.press("Continue")
    await expect(visitor.page.get_by_role("log")).to_contain_text("Wren hello")
    await visitor.follow(name)
    await expect(visitor.page.get_by_role("heading", level=1)).to_have_text(name)


async def test_the_widest_names_fit_a_phone(visit, club):
    wide = "W" * 32
    await club.room(wide)
    tournament = await club.clients[wide].create_tournament(TournamentSettings(name="W" * 40))
    await club.clients[wide].create_trial(TrialSettings(name="W" * 40))
    visitor = await visit("/rules", viewport=PHONE)
    for path in "/", "/t", "/trials", f"/t/{tournament.code}":
        await visitor.go(path)
        await visitor.sees("W" * 40)
        assert await visitor.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path


async def test_taken_name_is_explained_and_a_name_is_asked_for_once(visit, club):
    await club.player("Heron")
    visitor = await visit("/")
    await visitor.page.get_by_label("Your name").press_sequentially("heron\n")
    await visitor.sees("is taken; choose another")
    await visitor.page.get_by_label("Your name").fill("Wren")
    await visitor.page.keyboard.press("Enter")
    await expect(visitor.page.get_by_label("Your name")).to_be_hidden()
    await visitor.page.reload()
    await visitor.press("Create a room")
    await expect(visitor.page.locator(".seats")).to_contain_text("Wren")
    await visitor.press("Copy")
    await visitor.sees("Link copied")


async def test_the_header_takes_the_name_that_the_server_has(visit, club):
    visitor = await visit("/rules", "Red kite")
    stored = {"token": club.clients["Red kite"].token, "name": "Wren"}
    await visitor.page.evaluate("old => localStorage['freecell.identity'] = JSON.stringify(old)", stored)
    await visitor.page.reload()
    name = visitor.page.locator(".account .name")
    await expect(name).to_have_text("Red kite")
    await visitor.open("/rules")
    await expect(name).to_have_text("Red kite")


async def test_private_link_carries_a_player_and_its_token_goes_nowhere_else(visit, club, process):
    club.url = process.url
    token = (await club.player("Wren")).token
    phone, sent = await visit(None, "Heron"), []
    link = private_link(phone.url, token)

    def note(request):
        """The token's own header, to this server's API, is the one place for it."""
        headers = dict(request.headers)
        if request.url.startswith(f"{phone.url}/api/"):
            headers.pop("freecell-token", None)
        sent.append(f"{request.url.split('#')[0]} {headers}")

    phone.page.on("request", note)
    await phone.page.goto(link)
    await phone.sees("Play as Wren?")
    await phone.page.reload()
    await phone.sees("Play as Wren?")
    assert token in link
    assert token not in phone.page.url
    await phone.press("Switch player")
    await expect(phone.page.get_by_role("link", name="Your profile, Wren")).to_be_visible()
    assert token not in "".join(sent) + process.log
    await phone.open("/link#token=cut-short")
    await phone.sees("This private link is incomplete")
    await phone.page.close()


async def test_appearance_is_chosen_and_remembered(visit):
    visitor = await visit("/rules", reduced_motion="no-preference")
    page = visitor.page
    colours = """() => [
        new Set([...document.querySelectorAll('.card')].map(c => getComputedStyle(c).color)).size,
        getComputedStyle(document.body).colorScheme,
        getComputedStyle(document.querySelector('.button')).transitionProperty === 'none']"""
    await visitor.press("Appearance")
    assert await page.evaluate(colours) == [2, "light", False]
    for choice in "Dark", "Reduced", "Four colours":
        await page.get_by_role("radio", name=choice).check()
    await page.reload()
    await visitor.sees("How to play")
    assert await page.evaluate(colours) == [4, "dark", True]


async def test_wrong_addresses_get_a_page_that_says_so(visit):
    visitor = await visit("/d/0")
    await visitor.sees("Deals are numbered from 1")
    await visitor.go("/%zz/nowhere")
    await visitor.sees("There is no page at this address")
    await visitor.go("/r/x")
    await visitor.sees("That is not a room code")
    await visitor.follow("Back to the lobby")
    await visitor.sees("No rooms are open")
    await visitor.page.go_back()
    await visitor.sees("That is not a room code")


async def test_only_files_of_the_present_edition_may_be_kept(visit):
    visitor = await visit("/rules")
    await visitor.sees("How to play")
    edition = await visitor.page.locator("script").get_attribute("src")
    kept = await visitor.page.evaluate(
        "paths => Promise.all(paths.map(async path => (await fetch(path)).headers.get('Cache-Control')))",
        [edition, "/static/@older/app.js", "/static/app.js", "/rules"],
    )
    assert kept == ["max-age=31536000, immutable", "no-cache", "no-cache", "no-cache"]


async def test_the_room_list_follows_rooms_as_they_open_start_and_close(visit, club):
    [wren] = await club.room("Wren", public=True)
    visitor = await visit("/")
    hosts = visitor.page.locator(".room-list .name")
    await expect(hosts).to_have_text(["Wren"])
    [rook] = await club.room("Rook", public=True)
    await expect(hosts).to_have_text(["Rook", "Wren"])
    await rook.start()
    await expect(hosts).to_have_text(["Wren", "Rook"])
    await wren.cancel()
    await expect(hosts).to_have_text(["Rook"])
