"""Time trials and the daily deal in the browser."""

import asyncio
import re
from urllib.parse import parse_qs, urlsplit

import msgspec
import pytest
from playwright.async_api import expect

from freecell_client import TrialSettings
from freecell_protocol.engine import Game
from freecell_server.features.trials.rules import events
from freecell_server.features.trials.socket import TrialHandler
from tests.support.racing import eventually, play, solution
from tests.web.access import problems_of
from tests.web.browsing import PHONE, SHORT_DEAL
from tests.web.trying import new_trial, take_try

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x onerror=alert(1)>"
LINE = solution(SHORT_DEAL)


@pytest.fixture(autouse=True)
def known_deals(monkeypatch):
    deals = [SHORT_DEAL, 1, 2]
    monkeypatch.setattr("freecell_server.features.trials.rules.creating.trial_deals", lambda _, n: deals[:n])


@pytest.fixture
def close_now(monkeypatch):
    """No request brings a close forward, so an organiser's extension is made to."""

    async def backwards(handler, by, _request):
        return events.Extended(0, by, (handler.log.now() - handler.log.state.closes_at) // 1000)

    async def close(trial):
        with monkeypatch.context() as patch:
            patch.setattr(TrialHandler, "_act", backwards)
            await trial.extend(1)

        async def is_closed():
            return (await trial.read()).phase == "closed"

        await eventually(is_closed)

    return close


def rows(visitor):
    return visitor.page.locator(".trial-standings tbody tr")


def dialog(visitor):
    return visitor.page.get_by_role("dialog").last


async def test_a_trial_is_played_from_its_creation_to_one_race_between_its_players(visit, club, close_now):
    wren = await visit("/trials", "Wren")
    page = wren.page
    await wren.follow("Create a trial")
    await page.get_by_label("Name", exact=True).fill(MARKUP)
    await page.get_by_label("Deals").select_option("2")
    await page.get_by_text("More settings").click()
    await page.get_by_label("Tries for each deal").select_option("2")
    await page.get_by_label("Countdown").select_option("None")
    await wren.press("Create the trial")
    await expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    code = page.url.rpartition("/")[2]
    await take_try(club, MARKUP, code, LINE)
    await take_try(club, "Lark", code, LINE[:12])

    await wren.press("Start deal 1")
    bars = page.get_by_role("list", name="Everyone's pace").get_by_role("listitem")
    await expect(bars).to_have_text(
        [f"{MARKUP}52LeaderWon 0:00", re.compile("Lark.*MedianGave up"), "Wren0You"]
    )
    await expect(page.get_by_role("button", name=re.compile("Hint|Rematch"))).to_have_count(0)
    await wren.press("Give up")
    await wren.sees("leaves you 1 try. If you solve the deal later, the whole 15 min is added")
    await dialog(wren).get_by_role("button", name="Give up").click()
    await wren.press("Try again")

    game = Game.new(SHORT_DEAL)
    await wren.type_all(game, LINE[:1])
    own_try = urlsplit(page.url).path
    await page.reload()
    await wren.type_all(game.play(LINE[0]), LINE[1:])
    await wren.sees("this deal counts as 15:")
    await expect(page.locator(".tally")).to_contain_text("2ndof 3")
    await expect(page.get_by_label("Your result, to share")).to_have_value(re.compile("1 of 2 deals solved"))
    await expect(wren.button("Next deal")).to_be_visible()
    assert f"#{SHORT_DEAL}" not in await page.locator("body").inner_text()

    stranger = await visit(own_try)
    for path in own_try, f"{own_try}/replay", f"/ghost{own_try[2:]}/0", f"/trials/{code}/deals/1":
        await stranger.go(path)
        await stranger.sees("Sealed until the trial closes")
    await stranger.follow("Go to the trial")
    await expect(rows(stranger).locator(".name")).to_have_text([MARKUP, "Wren", "Lark"])
    stranger.excuse_refusals(403)

    await close_now(club.clients["Wren"].trial(code))
    await wren.sees(f"Deal #{SHORT_DEAL}")
    await wren.follow("Back to the trial")
    await wren.sees("Every deal came from this seed")
    problems = await problems_of(page, "closed")
    await wren.follow("Watch the race")
    await expect(page.locator(".tile .name")).to_have_text(["Wren", MARKUP, "Lark"])
    await expect(page.locator(".review")).to_contain_text("Splits")
    problems += await problems_of(page, "race")
    await wren.press("Players")
    await dialog(wren).get_by_label("Lark").uncheck()
    await wren.press("Watch them race")
    await expect(page.locator(".tile[data-status=finished] .name")).to_have_text([MARKUP, "Wren"])
    assert parse_qs(urlsplit(page.url).query)["player"] == [MARKUP, "Wren"]
    await stranger.go(page.url.removeprefix(wren.url))
    await expect(stranger.page.locator(".tile .name")).to_have_text([MARKUP, "Wren"])
    assert problems == []


async def test_the_daily_deal_is_one_tap_from_the_front_page_of_a_phone(visit, club):
    wren = await visit("/", viewport=PHONE, has_touch=True)
    page = wren.page
    await page.get_by_label("Your name").fill("Wren")
    await wren.button("Play today's deal").tap()
    await expect(page.get_by_role("list", name="Pace", exact=True)).to_contain_text(
        re.compile(r"Medium bot\d+Bot")
    )
    assert (await page.locator(".strip").bounding_box())["height"] <= 48

    await wren.go("/")
    await wren.sees("Your clock is running")
    await wren.button("Resume").tap()
    game = Game.new(SHORT_DEAL)
    await wren.sees_board(game.board)
    await wren.tap(game.board, LINE[0])
    await wren.type_all(game.play(LINE[0]), LINE[1:])
    await wren.sees("day in a row")
    await wren.button("Copy result").tap()
    await wren.sees("Result copied.")

    await wren.go("/")
    await expect(page.locator(".daily")).to_contain_text(
        re.compile(r"1-day streak.*1st\sof\s1.*1 has played")
    )
    await expect(page.get_by_label("Your result, to share")).to_have_value(re.compile("solved in 0:"))
    daily = await (await club.player(None)).daily()
    a_day_later = msgspec.json.encode(msgspec.structs.replace(daily, yesterday=daily.today))
    await page.route("**/api/daily", lambda route: route.fulfill(body=a_day_later), times=1)
    await wren.look_again()
    await wren.sees("Yesterday's results: Wren won in 0:")

    await wren.button("Menu").tap()
    await expect(dialog(wren).get_by_role("link")).to_have_text(
        ["Events", "Trials", "Tournaments", "Leaderboard", "Rules", "Community"]
    )
    await wren.go("/daily")
    await wren.sees("You are done")
    assert page.url.endswith(daily.trial)


@pytest.mark.config(daily_deal="off")
async def test_with_no_daily_deal_the_front_page_has_none_and_still_finds_a_trial_by_its_code(visit, club):
    code = await new_trial(club, "Swift", TrialSettings(window=300, countdown=0))
    visitor = await visit("/")
    await expect(visitor.page.locator(".daily")).to_be_hidden()
    await visitor.page.get_by_label("Room code").fill(code.lower())
    await visitor.press("Join")
    await visitor.press("Start")
    await dialog(visitor).get_by_label("Your name").fill("Wren")
    await visitor.press("Continue")
    await visitor.sees("not the full 15 min")
    await visitor.press("Start anyway")
    await visitor.sees_board(Game.new(SHORT_DEAL).board)
    visitor.excuse_refusals(404)


async def test_a_try_goes_on_in_the_browser_from_where_another_device_left_it(visit, club):
    code = await new_trial(club, "Wren", TrialSettings(countdown=0))
    room = await club.clients["Wren"].trial(code).play(2)
    await room.started()
    await play(room, solution(1)[:3])
    wren = await visit(f"/trials/{code}", "Wren")
    await wren.press("Resume deal 2")
    await wren.sees_board(room.game.board)


async def test_a_newcomer_is_invited_to_a_blind_trial_and_sees_only_their_own_result(visit, club):
    code = await new_trial(club, "Swift", TrialSettings(deals=1, open=False, blind=True, countdown=0))
    await take_try(club, "Swift", code, LINE)
    wren, swift = await visit(f"/trials/{code}"), await visit(f"/trials/{code}", "Swift")
    await wren.page.get_by_label("Your name").fill("Wren")
    await wren.press("Choose it")
    await wren.sees("Your name here is Wren. Swift needs it")

    await swift.press("Invitations")
    await swift.page.get_by_label("Names, one to a line").fill("Wren")
    await swift.press("Invite")
    await expect(swift.button("Take back: Wren")).to_be_visible()
    await wren.look_again()
    await wren.press("Start")
    await wren.sees("There is no pace to chase")
    await wren.confirm("Give up")
    await wren.sees("there are no places until it closes")
    await wren.follow("Back to the trial")
    await wren.sees("This trial is blind")
    await wren.sees("You got 0 cards home")
    await expect(rows(wren)).to_have_count(0)


async def test_standings_come_in_pages_that_keep_your_row_and_your_focus(visit, club):
    code = await new_trial(club, "Swift", TrialSettings(deals=2, countdown=0))
    await take_try(club, "Wren", code, LINE)
    await asyncio.gather(*(take_try(club, f"Rook {i}", code, []) for i in range(20)))
    wren = await visit(f"/trials/{code}", "Wren")
    await wren.press("Next")
    await wren.sees("21 of 21")
    await expect(rows(wren)).to_have_text([re.compile("^1WrenYou"), re.compile("Rook")])

    await wren.button("Wren").focus()
    await take_try(club, "Solver", code, LINE, bot=True)
    await wren.look_again()
    await expect(rows(wren).last).to_contain_text("22SolverProgram")
    await expect(wren.button("Wren")).to_be_focused()
    await wren.page.get_by_label("Standings of").select_option("Deal 2")
    await expect(rows(wren)).to_have_count(0)


async def test_an_organisers_acts_take_effect_and_are_listed(visit, club):
    code = await new_trial(club, "Swift", TrialSettings(deals=1, countdown=0))
    await take_try(club, MARKUP, code, [])
    swift = await visit(f"/trials/{code}", "Swift")
    await swift.press("Extend")
    await dialog(swift).get_by_label("By").select_option("1 h")
    await swift.press("Put it off")

    await swift.press(MARKUP)
    await swift.press("Grant a try…")
    await swift.press("Grant…")
    await swift.press("Grant it")
    await swift.sees("Granted.")

    await swift.press(MARKUP)
    await swift.press("Disqualify…")
    await dialog(swift).get_by_label("Reason").fill("<b>two names</b>")
    await swift.press("Disqualify")
    await expect(rows(swift)).to_have_count(0)
    await swift.press(f"Reinstate: {MARKUP}")
    await expect(rows(swift)).to_have_count(1)
    await swift.press("Close")

    await swift.press("Co-organisers")
    await dialog(swift).get_by_label("Their name").fill(MARKUP)
    await swift.press("Appoint")
    await expect(swift.button(f"Dismiss: {MARKUP}")).to_be_visible()
    await swift.press("Close")
    await swift.confirm("Cancel the trial")
    await swift.sees("This trial was cancelled")
    await expect(swift.page.locator(".audit li > span")).to_have_text(
        [
            "Swift cancelled the trial",
            f"Swift made {MARKUP} an organiser",
            f"Swift reinstated {MARKUP}",
            f"Swift disqualified {MARKUP}: <b>two names</b>",
            f"Swift granted {MARKUP} a new try at deal 1",
            "Swift put the close off by 1 hour",
        ]
    )
