"""Tournaments in the browser: an evening from creation to champion, the organiser, and every format."""

import asyncio
import csv
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from freecell_protocol.draw import seed_hash
from freecell_protocol.engine import Game, deal, solve
from freecell_server.features.tournaments.socket import TournamentHandler
from tests.support.racing import play
from tests.web.access import problems_of
from tests.web.browsing import PHONE
from tests.web.organising import BIRDS, award, card, claimed, dialog, organised

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.timeout(300)]


async def sheet(visitor, link):
    """The rows of the CSV file that a link downloads."""
    async with visitor.page.expect_download() as download:
        await visitor.follow(link)
    saved = await (await download.value).path()
    return list(csv.DictReader(saved.read_text("utf-8-sig").splitlines()))


async def test_an_evening_from_creation_to_champion(visit, club):
    swift = await visit("/", "Swift")
    await swift.follow("Organise one")
    await swift.page.get_by_label("Name", exact=True).fill("Club night")
    await swift.page.get_by_label("Roster").fill("Wrén")
    await swift.page.get_by_text("More settings").click()
    await swift.page.get_by_label("Countdown").select_option("None")
    problems = await problems_of(swift.page, "create")
    await swift.press("Create the tournament")
    await swift.press("Claim links")
    link = await swift.page.get_by_label("Claim link for Wrén").input_value()
    await swift.press("Close")
    path, code = re.search(r"(/t/(\w+))#claim=\d+-\w+$", link).groups()

    wren = await visit(link.removeprefix(swift.url), viewport=PHONE)
    await wren.press("Claim your place as Wrén")
    assert wren.page.url == wren.url + path
    await wren.sees("You are registered as Wrén")
    await expect(wren.page.locator(".account .name")).to_have_text("Wrén")
    rook = await visit("/t", "Rook")
    await rook.sees("Single elimination · 1 player")
    problems += await problems_of(rook.page, "list")
    await rook.page.get_by_role("link", name="Club night").click()
    await rook.press("Register")
    await rook.sees("You are registered")
    await expect(rook.page.get_by_role("button", name=re.compile("Start|Manage|Claim"))).to_have_count(0)
    lark = await (await club.player("Lark")).follow(code)
    await lark.enter()

    await rook.follow("Rules")
    await swift.press("Open check-in")
    await swift.press("Open it")
    await wren.press("Check in")
    await rook.press("Check in")
    await swift.press("Manage Lark")
    await swift.press("Check in")
    await swift.sees("3 of 3 checked in")
    problems += await problems_of(swift.page, "check-in")
    await swift.press("Start")
    await swift.press("Start now")

    # Wrén has the bye, and watches the match that decides the opponent.
    await expect(wren.page.locator(".outlook")).to_contain_text("Waiting forRook v Lark")
    await wren.follow("Watch")
    await rook.sees("to get ready, or you are a no-show")
    await expect(rook.page.get_by_role("heading", level=1)).to_have_text("Semi-final")
    await expect(rook.page.get_by_text(re.compile("Invite|Add a bot|Give up your seat"))).to_have_count(0)
    problems += await problems_of(rook.page, "room")
    await expect(card(swift, "W1-2").locator(".match-head")).to_contain_text("Room open")
    await swift.press("Pause")
    await rook.sees("The tournament is paused")
    await swift.press("Resume")
    await rook.press("I'm ready")
    await lark.until(lambda: lark.me.race)
    semi = await club.clients["Lark"].join(lark.me.race)
    await semi.ready()
    await semi.started()
    await expect(card(swift, "W1-2").locator(".match-head")).to_contain_text("Live")
    game = Game.new(semi.info.deal)
    line = (await asyncio.to_thread(solve, game.board, game.rules)).moves
    await play(semi, line[:1])
    await rook.sees_board(game.board)
    for move in line:
        await rook.type(game.board, move)
        game = game.play(move)

    # Both are taken to the final: one from a result, and one from watching.
    for player in rook, wren:
        await expect(player.page.get_by_role("heading", level=1)).to_have_text("Final")
    await rook.page.go_back()
    await rook.follow("Go to your match")
    await rook.press("I'm ready")
    await wren.press("I'm ready")
    await wren.page.locator(".race").wait_for()
    await lark.until(lambda: lark.match("W2-1").race)
    final = await club.spectator(lark.match("W2-1").race)
    await final.started()
    board = deal(final.info.deal)
    await wren.sees_board(board)
    await wren.page.keyboard.type("1a")
    await final.until(lambda: any(racer.moves for racer in final.standings))
    await rook.forfeit()
    await wren.sees("You are the champion!")
    await expect(wren.button("Rematch")).to_have_count(0)
    await expect(wren.page.locator(".podium .place-1 .gain")).to_be_visible()
    problems += await problems_of(wren.page, "result")
    await rook.follow("Back to the tournament")
    await rook.sees("You finished 2nd of 3")

    await expect(swift.page.locator(".champion")).to_have_text("Champion Wrén")
    problems += await problems_of(swift.page, "finished")
    await card(swift, "W1-2").get_by_role("link").click()
    await swift.sees(f"Replay of deal #{semi.info.deal}")
    await swift.follow("Tournament")
    await swift.page.get_by_role("radio", name="Details").check()
    await swift.sees("Swift checked in Lark")
    published_hash, seed = await swift.page.locator(".digests code").all_text_contents()
    assert seed_hash(seed) == published_hash
    problems += await problems_of(swift.page, "details")
    finished = [(row["name"], row["best_time_ms"].isdigit()) for row in await sheet(swift, "Standings CSV")]
    assert finished == [("Wrén", False), ("Rook", True), ("Lark", False)]
    assert problems == []


async def test_a_correction_shows_what_it_voids_and_looks_again_if_play_has_moved_on(visit, club):
    tournament = await organised(club, BIRDS[:4])
    await claimed(club, tournament, "Kite")
    await tournament.start()
    await award(tournament, "W1-1")
    swift, kite = await visit(f"/t/{tournament.code}", "Swift"), await visit(f"/t/{tournament.code}", "Kite")
    await kite.sees("You are out")
    await expect(kite.button("More about W1-1")).to_have_count(0)
    await swift.press("More about W1-1")
    await swift.press("Correct the result")
    await dialog(swift).get_by_label("Kite").check()
    await swift.sees("No other match is voided")

    await award(tournament, "W1-2")
    await tournament.until(lambda: tournament.match("W2-1").race)
    await swift.press("Save the result")
    await swift.sees("look again at what this voids")
    await expect(dialog(swift).locator(".voids li")).to_have_text(["Final · W2-1Wren v Rook, room open"])
    assert tournament.match("W1-1").winner == "Wren"
    assert await problems_of(swift.page, "correction") == []
    await swift.press("Save the result")
    await expect(card(swift, "W2-1").locator(".name")).to_have_text(["Kite", "Rook"])
    await expect(kite.page.get_by_role("heading", level=1)).to_have_text("Final")

    await swift.press("More about W2-1")
    await swift.press("Extend the deadline")
    await swift.press("5 min")
    await swift.press("More about W1-1")
    await swift.press("Have it replayed")
    await swift.press("Replay the match")
    await expect(kite.page.get_by_role("heading", level=1)).to_have_text("Semi-final")
    await swift.page.get_by_role("radio", name="Standings").check()
    await swift.press("Manage Kite")
    await swift.press("Disqualify")
    await dialog(swift).get_by_role("button", name="Disqualify").click()
    await kite.sees("An organiser disqualified you")
    await tournament.until(lambda: tournament.info.audit[-1].act == "drop")
    assert [entry.text for entry in tournament.info.audit[-4:]] == [
        "gave W1-1 to Kite, which voided W2-1",
        "extended the deadline of W2-1 by 5 minutes",
        "had W1-1 replayed, which voided W2-1",
        "disqualified Kite",
    ]
    await swift.press("Reinstate…")
    await swift.press("Reinstate Kite")
    await swift.sees("Kite is back in and plays next in Semi-final (W1-1).")
    await swift.press("Reinstate")
    await tournament.until(
        lambda: tournament.info.audit[-1].act == "reinstate" and tournament.match("W1-1").race
    )
    await kite.page.wait_for_url(f"**/r/{tournament.match('W1-1').race}")


async def test_a_replay_after_the_finish_calls_the_finalists_also_after_a_page_load(visit, club):
    tournament = await organised(club, BIRDS[:2])
    for name in BIRDS[:2]:
        await claimed(club, tournament, name)
    await tournament.start()
    await award(tournament, "W1-1")
    swift, wren, rook = [await visit(f"/t/{tournament.code}", name) for name in ("Swift", "Wren", "Rook")]
    for finalist in wren, rook:
        await expect(finalist.page.locator(".champion")).to_have_text("Champion Wren")
    await wren.open("/")
    await rook.follow("Rules")
    await swift.press("More about W1-1")
    await swift.press("Have it replayed")
    await swift.sees("Wren is no longer champion.")
    await swift.press("Replay the match")
    await swift.sees("The tournament is open again")
    for finalist in wren, rook:
        await expect(finalist.page.get_by_role("heading", level=1)).to_have_text("Final")


async def test_a_claim_link_makes_a_player_even_if_the_name_is_taken(visit, club):
    name = "Wren of the Western Marshes Club"
    await club.player(name)
    tournament = await organised(club, [name])
    [claim] = await tournament.claims()
    visitor = await visit(f"/t/{tournament.code}#claim=7-00", viewport=PHONE)
    await visitor.sees("This link is wrong or has been replaced")
    await visitor.open(f"/t/{tournament.code}#claim={claim.key}")
    await visitor.sees(f"Claim your place as {name}")
    assert await problems_of(visitor.page, "claim") == []
    await visitor.press(f"Claim your place as {name}")
    await visitor.sees(f"You are registered as {name}")
    await expect(visitor.page.locator(".account .name")).to_have_text(re.compile(rf"^{name[:27]} \d{{3}}$"))

    late = await visit(f"/t/{tournament.code}#claim={claim.key}", viewport=PHONE)
    await late.sees("This link has already been used")
    await late.page.reload()
    await late.sees("This link has already been used")
    await expect(late.button(f"Claim your place as {name}")).to_have_count(0)
    await late.page.get_by_label("Your name").fill(name.upper())
    await late.press("Register")
    await late.sees("is in this tournament already")
    assert await late.page.evaluate("localStorage['freecell.identity'] ?? null") is None
    await late.page.get_by_label("Your name").fill("Dunlin")
    await late.press("Register")
    await late.sees("You are registered")
    await expect(late.page.get_by_text("already been used")).to_have_count(0)


async def test_slips_before_the_start_are_mended_and_a_late_link_tells_the_truth(visit, club, monkeypatch):
    tournament = await organised(club, BIRDS[:3], name="Clbu", no_show=77)
    links = [f"/t/{tournament.code}#claim={claim.key}" for claim in await tournament.claims()]
    rook, swift = await visit(links[0], "Rook", viewport=PHONE), await visit(f"/t/{tournament.code}", "Swift")
    may_answer = asyncio.Event()  # The answer to the first claim comes after the second link is opened.
    monkeypatch.setattr(TournamentHandler, "_note_ratings", lambda *_: may_answer.wait())
    await rook.press("Claim your place as Wren")
    await rook.sees("You are registered as Wren")
    await rook.open(links[1])
    await rook.sees("Checking your link")
    may_answer.set()
    await rook.press("Switch to Rook")
    await rook.sees("You are registered as Rook")

    await swift.press("Edit settings")
    await dialog(swift).get_by_label("Name", exact=True).fill("Club")
    await dialog(swift).get_by_role("radio", name="Swiss").check()
    await dialog(swift).get_by_label("Rounds").select_option("9")
    problems = await problems_of(swift.page, "settings")
    await swift.press("Save the settings")
    await expect(rook.page.get_by_role("heading", level=1)).to_have_text("Club")
    await rook.sees("3 players cannot play 9 rounds")
    await tournament.edit(format="single")
    assert (tournament.info.settings.no_show, tournament.info.standings[0].player) == (77, None)

    await swift.press("Co-organisers")
    await swift.page.get_by_label("One of the players").select_option("Rook")
    await swift.press("Appoint")
    await expect(rook.button("Start")).to_be_visible()

    await tournament.open_check_in()
    for entrant in 0, 1:
        await tournament.check_in(entrant)
    await tournament.start()
    late = await visit(links[2], viewport=PHONE)
    await late.sees("Lark, who was not checked in, so it started without them")
    assert problems == []


async def test_join_a_friend_takes_a_tournaments_code_or_link(visit, club):
    tournament = await organised(club, BIRDS[:2])
    visitor = await visit("/")
    for typed in tournament.code.lower(), f"{visitor.url}/t/{tournament.code}":
        await visitor.page.get_by_label("Room code").fill(typed)
        await visitor.press("Join")
        await visitor.sees("2 entered")
        assert visitor.page.url == f"{visitor.url}/t/{tournament.code}"
        await visitor.page.go_back()
    await visitor.page.get_by_label("Room code").fill("K7QX4M")
    await visitor.press("Join")
    await visitor.sees("There is no room")


async def test_an_organiser_prepares_a_roster_and_hands_out_its_links(visit, club):
    markup, formula = "<img src=x onerror=alert(1)>", "=1+1"
    swift = await visit("/t/new", "Swift", timezone_id="Asia/Tokyo")
    start = datetime.now(UTC).replace(second=0, microsecond=0) + timedelta(days=2)
    await swift.page.get_by_label("Start time").fill(f"{start + timedelta(hours=9):%Y-%m-%dT%H:%M}")
    await swift.page.get_by_label("Roster").fill(f"Wren\nRook\n{markup}")
    await swift.press("Create the tournament")
    await swift.press("Add names")
    await dialog(swift).get_by_label("Names", exact=True).fill(formula)
    await swift.press("Add to the roster")
    tournament = await club.clients["Swift"].follow(swift.page.url[-6:])
    assert tournament.info.starts_at == start.timestamp() * 1000

    await swift.sees("4 entered")
    await swift.press("Reseed")
    await swift.press("Move Wren down")
    await swift.page.keyboard.press("ArrowDown")
    await swift.page.get_by_label(f"Seed of {formula}").fill("1")
    await swift.page.keyboard.press("Enter")
    problems = await problems_of(swift.page, "seeding")
    await swift.press("Save the seeding")
    await expect(swift.page.locator(".entrants .name")).to_have_text([formula, "Rook", markup, "Wren"])

    await swift.press("Claim links")
    links = {row["name"]: row["link"] for row in await sheet(swift, "Download")}
    assert list(links) == ["Wren", "Rook", markup, f"'{formula}"]
    problems += await problems_of(swift.page, "claim links")
    await swift.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    await expect(swift.page.locator(".slips small")).to_have_text(list(links.values()))
    await swift.press("Close")

    await swift.press("Manage Rook")
    await swift.press("Issue a new link")
    await swift.press("Issue it")
    field = swift.page.get_by_label("Claim link for Rook")
    await expect(field).not_to_have_value(links["Rook"])
    rook = await visit(links["Rook"].removeprefix(swift.url), "Rook")
    await rook.sees("This link is wrong or has been replaced")
    await rook.press("Register")
    await expect(rook.page.locator(".entering")).to_contain_text("Rook is on the roster")
    await rook.page.goto(await field.input_value())
    await rook.press("Claim your place as Rook")
    await rook.press("Withdraw")
    await dialog(rook).get_by_role("button", name="Withdraw").click()
    await rook.sees("3 entered")

    await swift.press("Close")
    await swift.press("Co-organisers")
    await swift.page.get_by_label("Someone else").fill("Rook")
    await swift.press("Appoint…")
    await swift.press("Appoint them")
    await rook.press("Postpone")
    await rook.press("1 h")
    await tournament.until(lambda: tournament.info.starts_at == (start.timestamp() + 3600) * 1000)
    await rook.press("Cancel the tournament")
    await rook.press("Cancel it")
    await swift.sees("Rook cancelled the tournament")
    assert problems == []


async def test_a_large_bracket_keeps_its_scroll_and_focus_on_a_phone(visit, club):
    tournament = await organised(club, [f"{bird} of the Marshes {n}" for n in range(8) for bird in BIRDS])
    await tournament.start()
    await tournament.until(lambda: all(match.race for match in tournament.info.matches[:32]))
    visitor = await visit(f"/t/{tournament.code}", viewport=PHONE)
    await card(visitor, "W1-20").get_by_role("link").focus()
    position = "[scrollY, document.querySelector('.tree').scrollLeft]"
    before = await visitor.page.evaluate(position)
    assert before[0] > PHONE["height"]

    await award(tournament, "W1-1", "W1-2", "W1-19")
    await tournament.replay("W1-20", confirm=[])
    await expect(card(visitor, "W1-20").get_by_role("link")).to_have_attribute("href", re.compile("-A2"))
    assert await visitor.page.evaluate(position) == before
    await visitor.page.keyboard.press("Enter")
    await visitor.follow("Back to the tournament")
    await expect(card(visitor, "W1-20")).to_be_in_viewport()
    await visitor.press("Quarter-final")
    await expect(visitor.page.locator(".match")).to_have_count(7)


async def test_every_format_shows_its_matches_and_marks_your_own(visit, club):
    visitor, problems = await visit("/rules", "Wren"), []
    for name, drawn in {"double": 9, "heats": 3, "swiss": 3, "round-robin": 2}.items():
        tournament = await organised(club, BIRDS[:5], format=name)
        entry = await claimed(club, tournament, "Wren")
        await tournament.start()
        await entry.until(lambda entry=entry: entry.me.race or entry.me.waiting_for)
        await visitor.go(f"/t/{tournament.code}")
        if entry.me.race:
            await visitor.follow("Back to the tournament")
        await expect(visitor.page.locator(".match")).to_have_count(drawn)
        await expect(visitor.page.locator(".match.is-yours .is-you .name")).to_have_text(["Wren"])
        problems += await problems_of(visitor.page, name)
        await tournament.cancel()
    assert problems == []
