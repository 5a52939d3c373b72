"""What a tournament's pages tell people: deadlines, whom they wait for, and why they stand where they do."""

import time

import pytest
from playwright.async_api import expect

from tests.web.access import problems_of
from tests.web.browsing import PHONE
from tests.web.organising import BIRDS, award, claimed, dialog, organised

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def beat(tournament, winner, loser):
    def live():
        playing = (each for each in tournament.info.matches if each.status == "playing")
        return next((each for each in playing if {*each.players} == {winner, loser}), None)

    await tournament.until(live)
    await tournament.correct(live().id, [BIRDS.index(winner)], confirm=[])


async def test_each_deadline_is_on_screen_and_someone_who_is_connected_has_come(visit, club):
    tournament = await organised(club, BIRDS[:2], best_of=3, no_show=600)
    entries = [await claimed(club, tournament, name) for name in BIRDS[:2]]
    await tournament.start()
    await entries[1].until(lambda: entries[1].me.race)
    wren = await visit(f"/r/{entries[1].me.race}", "Wren")
    await expect(wren.page.locator(".roll-call")).to_contain_text("to get ready, or you are a no-show")
    await expect(wren.page.locator(".roll-call").get_by_role("timer")).to_be_visible()
    await wren.press("I'm ready")
    await wren.sees("If you miss the first 10 min of the game, you lose the match")

    rook = await club.clients["Rook"].join(entries[1].me.race)
    await rook.ready()
    await rook.started()
    await wren.sees_board(rook.game.board)
    await wren.forfeit()
    # She made no move. As a no-show she would have lost the match, and not just this game.
    await wren.sees("to get ready, or you are a no-show")
    assert "-G2-" in wren.page.url
    await wren.sees("Best of 3: Wren 0\u20131 Rook")
    await tournament.pause()
    await wren.follow("Back to the tournament")
    await expect(wren.page.locator(".outlook")).to_contain_text("Wren 0\u20131 Rook")
    await wren.go("/t")
    await wren.sees("2 players · by Swift")
    await expect(wren.page.locator(".event-list .tag")).to_have_text("Paused")


@pytest.mark.parametrize(
    ("form", "count", "played", "name", "awaited"),
    [
        ("double", 7, "W1-2", "Heron", ["Rook v Avocet", "Lark v Puffin"]),
        ("heats", 8, "H1-1", "Wren", ["Rook, Lark, Puffin, Avocet"]),
    ],
)
async def test_whoever_waits_sees_the_live_games_that_hold_them_up(
    visit, club, form, count, played, name, awaited
):
    tournament = await organised(club, BIRDS[:count], format=form)
    await claimed(club, tournament, name)
    await tournament.start()
    await award(tournament, played)
    visitor = await visit(f"/t/{tournament.code}", name, viewport=PHONE)
    await visitor.sees("Waiting for")
    await expect(visitor.page.locator(".outlook li")).to_have_text([f"{each}Watch" for each in awaited])
    await visitor.page.locator(".outlook").get_by_role("link", name="Watch").last.click()
    await expect(visitor.page.locator(".seats")).to_contain_text("Puffin")


async def test_an_entrant_is_appointed_and_not_their_namesake_on_the_site(visit, club):
    await club.player("Dev")
    tournament = await organised(club, ["Dev", "Wren"])
    entry = await (await club.player("Dev 417")).follow(tournament.code)
    await entry.enter((await tournament.claims())[0].key)
    swift = await visit(f"/t/{tournament.code}", "Swift")
    await swift.press("Co-organisers")
    await swift.page.get_by_label("Someone else").fill("Dev")
    await swift.press("Appoint…")
    await swift.sees("That need not be the entrant of the same name")
    await swift.press("Go back")
    await swift.page.get_by_label("One of the players").select_option("Dev")
    await swift.press("Appoint")
    await swift.sees("Plays as Dev")
    await tournament.until(lambda: len(tournament.info.organisers) > 1)
    assert [each.name for each in tournament.info.organisers] == ["Swift", "Dev 417"]

    await swift.press("Close")
    await tournament.start()
    await award(tournament, "W1-1")
    await swift.sees("Champion")
    await swift.press("Co-organisers")
    await swift.press("Dismiss Dev 417")
    await tournament.until(lambda: len(tournament.info.organisers) == 1)


async def test_a_correction_says_what_will_change_and_tells_those_whom_it_affects(visit, club):
    tournament = await organised(club, BIRDS, format="heats")
    await claimed(club, tournament, "Wren")
    await tournament.start()
    await award(tournament, "H1-1", "H1-2", "H2-1")
    swift, wren = [await visit(f"/t/{tournament.code}", name) for name in ("Swift", "Wren")]
    await swift.press("More about H1-1")
    await swift.press("Correct the result")
    await swift.press("Move Wren down")
    await swift.sees("No other match is voided")
    await swift.press("Save the result")
    await tournament.until(lambda: tournament.match("H1-1").winner == "Kite")
    assert tournament.info.champion == "Wren"

    await swift.press("More about H2-1")
    await swift.press("Correct the result")
    await swift.press("Move Wren down")
    await swift.sees("becomes champion in place of Wren")
    await dialog(swift).get_by_role("button", name="Save the result").click()
    await wren.sees("You finished 2nd of 8")
    await expect(wren.page.locator(".outlook")).to_contain_text("Swift gave H2-1 to")


async def test_a_round_robin_explains_a_leaver_and_the_games_that_break_its_tie(visit, club):
    tournament = await organised(club, BIRDS[:4], format="round-robin", best_of=3)
    kite = await claimed(club, tournament, "Kite")
    await tournament.start()
    await beat(tournament, "Kite", "Wren")
    await kite.withdraw()
    for winner, loser in ("Rook", "Lark"), ("Lark", "Wren"), ("Wren", "Rook"):
        await beat(tournament, winner, loser)
    visitor = await visit(f"/t/{tournament.code}", "Kite", viewport=PHONE)
    await visitor.sees("You played under half of your matches, so none of them counts")
    await visitor.sees("Kite left before playing half")
    await expect(visitor.page.locator(".ranking tbody .place-column")).to_have_text(["1", "1", "1", "4"])
    await expect(visitor.page.get_by_title("Game difference")).to_be_visible()
    assert await problems_of(visitor.page, "round robin") == []


async def test_a_swiss_that_everyone_leaves_has_no_champion(visit, club):
    tournament = await organised(club, BIRDS[:4], format="swiss", rounds=3)
    entries = [await claimed(club, tournament, name) for name in BIRDS[:4]]
    await tournament.start()
    await tournament.until(
        lambda: all(match.race for match in tournament.info.matches) and tournament.info.matches
    )
    await tournament.pause()
    await award(tournament, "R1-1", "R1-2")
    for entry in entries:
        await entry.withdraw()
    await tournament.resume()
    visitor = await visit(f"/t/{tournament.code}", viewport=PHONE)
    await visitor.sees("It ended with no champion")
    await expect(visitor.page.locator(".podium .place-1")).to_have_count(0)
    for tie_break in "Buchholz", "Sonneborn-Berger":
        await expect(visitor.page.get_by_title(tie_break)).to_be_visible()


async def test_everyone_is_told_what_follows_a_set_start_that_too_few_came_to(visit, club):
    tournament = await organised(club, BIRDS[:3])
    entry = await claimed(club, tournament, "Wren")
    await tournament.open_check_in()
    await entry.check_in()
    wren = await visit(f"/t/{tournament.code}", "Wren")
    await wren.sees("You are checked in")
    await tournament.edit(starts_at=int(time.time() * 1000) + 3000)
    await wren.sees("fewer than two players checked in")
    await expect(wren.page.get_by_text("Starts in")).to_have_count(0)


async def test_a_roster_survives_back_and_its_organiser_takes_their_own_place(visit, club):
    swift = await visit("/t/new")
    page = swift.page
    await page.get_by_label("Roster").fill("Wren\nRook\nSwift")
    await page.get_by_role("radio", name="Swiss").check()
    await swift.go("/t")
    await page.go_back()
    await swift.sees("3 names")
    await expect(page.get_by_label("Rounds")).to_be_visible()
    await swift.button("Create the tournament").dblclick()
    await page.get_by_label("Your name").fill("Swift")
    await swift.press("Continue")
    await swift.sees("If that is you, take the place")
    await swift.press("Play too")
    await swift.sees("You are registered as Swift")
    code = page.url[-6:]
    await swift.follow("Follow the closest match")
    await swift.sees("Come along")
    await expect(page.get_by_label("Link to this tournament")).to_have_value(f"{swift.url}/t/{code}")
    await swift.follow("Tournament")
    await swift.press("Start")
    await swift.press("Start now")
    await swift.sees("You had a bye in Round 1")
    await expect(page.locator(".ranking tbody .place-column")).to_have_text(["1", "2", "2"])
    await swift.go("/t/new")
    await expect(page.get_by_label("Roster")).to_be_empty()


async def test_a_start_has_its_zone_and_a_removed_player_is_told(visit, club):
    tournament = await organised(club, BIRDS[:2], starts_at=int(time.time() * 1000) + 86_400_000)
    entry = await claimed(club, tournament, "Wren")
    wren = await visit(f"/t/{tournament.code}", "Wren", timezone_id="Asia/Tokyo", locale="en-US")
    await expect(wren.page.locator(".facts").get_by_text("Start ")).to_contain_text("GMT+9")
    await tournament.drop(entry.me.entrant)
    await wren.sees("An organiser removed you from this tournament")
    await expect(wren.button("Register")).to_have_count(0)


async def test_a_tournament_that_comes_in_parts_is_shown_whole(visit, club):
    names = ["\u9e6a" * 29 + f"{n:03}" for n in range(256)]
    visitor = await visit(f"/t/{(await organised(club, names)).code}")
    await visitor.sees("256")
    await visitor.sees(names[0])
