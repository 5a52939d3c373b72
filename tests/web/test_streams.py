"""The pages for streams: the overlay, and the view that follows a tournament."""

import asyncio
import re
import zlib

import pytest
from playwright.async_api import expect

from freecell_client import TournamentSettings, solve
from tests.support.racing import play, solution
from tests.web.access import problems_of
from tests.web.organising import award, organised

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.timeout(300)]

MARKUP = "<img src=x onerror=alert(1)>"


async def opacity_at(page, x, y):
    """Of one pixel, from 0 to 255, in a picture taken as OBS takes it: with nothing behind the page."""
    png = await page.screenshot(omit_background=True, clip={"x": x, "y": y, "width": 1, "height": 1})
    starts = [found.end() for found in re.finditer(b"IDAT", png)]
    chunks = [png[start : start + int.from_bytes(png[start - 8 : start - 4])] for start in starts]
    _filter, *channels = zlib.decompress(b"".join(chunks))
    return channels[3] if len(channels) == 4 else 255


async def first_round(club, *names, **settings):
    """The organiser's copy of a new tournament, its caster key, and each player's room, already running."""
    organiser = await club.player("Swift")
    created = await organiser.create_tournament(TournamentSettings(name=MARKUP, countdown=0, **settings))
    entries = [await (await club.player(name)).follow(created.code) for name in names]
    for entry in entries:
        await entry.enter()
    tournament = await organiser.follow(created.code)
    await tournament.start()
    rooms = []
    for name, entry in zip(names, entries, strict=True):
        await entry.until(lambda entry=entry: entry.me.race)
        rooms.append(await club.clients[name].join(entry.me.race))
        await rooms[-1].ready()
    for room in rooms:
        await room.started()
    return tournament, created.caster_key, rooms


async def take_the_lead(room):
    """Play until the first card is home."""
    for move in (await asyncio.to_thread(solve, room.game.board, room.game.rules)).moves:
        if room.game.board.cards_home:
            break
        room.play(move)
    await room.settled()


async def test_overlay_is_transparent_takes_no_seat_and_follows_a_race_into_its_rematch(visit, club):
    wren, rival = await club.race("Wren", MARKUP)
    overlay = await visit(f"/overlay/{wren.code}", "Wren", color_scheme="dark")
    rows = overlay.page.get_by_role("listitem")
    await expect(rows).to_have_text(["1Wren0/52", f"1{MARKUP}0/52"])
    box = await rows.first.bounding_box()
    assert await opacity_at(overlay.page, box["x"] + box["width"] / 2, box["y"] + 12) > 200
    assert [await opacity_at(overlay.page, x, y) for x, y in ((2, 2), (900, 25), (500, 600))] == [0, 0, 0]

    await play(rival, solution()[:30])
    await expect(rows).to_have_text([f"1{MARKUP}{rival.me.cards_home}/52", "2Wren0/52"])
    assert await problems_of(overlay.page, "overlay") == []
    # Had the page taken Wren's seat, these moves would be refused.
    await play(wren, solution())
    await rival.forfeit()
    await expect(rows).to_contain_text(["Wren", "Forfeited"])
    await overlay.sees("Result")

    code = (await wren.rematch()).code
    again = [await club.clients[name].join(code) for name in ("Wren", MARKUP)]
    await again[0].start()
    await expect(rows).to_contain_text(["0/52", "0/52"])


async def test_follow_view_and_overlay_go_to_the_closest_match_and_end_on_the_champion(visit, club):
    names = "Wren", "Rook", MARKUP, "Kite"
    tournament, key, (wren, rook, _, _) = await first_round(club, *names, caster=True, spectator_delay=3600)
    await take_the_lead(wren)
    caster = await visit(f"/t/{tournament.code}/live#caster={key}")
    page = caster.page
    await expect(page.locator(".tile .name")).to_have_text(["Rook", MARKUP])
    await expect(page.locator(".arena-head .tag")).to_have_text("Live")
    assert key not in page.url
    problems = await problems_of(page, "follow")

    await page.get_by_role("button", name="Wren v Kite").click()
    await expect(page.locator(".tile .name")).to_have_text(["Wren", "Kite"])
    assert page.url.endswith(f"?match={wren.info.fixture.match}")

    racer = await visit(f"/t/{tournament.code}/live", "Rook")
    await racer.sees("You are racing")
    await racer.go(f"/overlay/{tournament.code}")
    await expect(racer.page.locator(".scoreboard .name")).to_have_text(["Rook", MARKUP])
    await racer.sees(rook.info.fixture.title)
    await take_the_lead(rook)
    await racer.sees(f"{rook.me.cards_home}/52")
    await racer.page.close()

    for match_id in "W1-1", "W1-2", "W2-1":
        await tournament.until(lambda match_id=match_id: tournament.match(match_id).status == "playing")
        await tournament.correct(
            match_id, [slot.entrant for slot in tournament.match(match_id).slots], confirm=[]
        )
    await caster.go(f"/overlay/{tournament.code}")
    await expect(page.locator(".crowned .name")).to_have_text("Wren")
    longest = """name => {
        name.textContent = "Wren of the Western Marshes Club";
        return name.scrollWidth <= name.clientWidth;
    }"""
    assert await page.locator(".crowned .name").evaluate(longest)
    await caster.go(f"/t/{tournament.code}/live")
    await caster.sees("Wren is the champion")
    assert problems + await problems_of(page, "champion") == []


async def test_overlay_leaves_out_whoever_missed_the_check_in(visit, club):
    tournament = await organised(club, ["Wren", "Rook", "Kite"])
    await tournament.open_check_in()
    for each in tournament.info.standings[:2]:
        await tournament.check_in(each.entrant)
    await tournament.start()
    await award(tournament, "W1-1")
    overlay = await visit(f"/overlay/{tournament.code}")
    await overlay.sees("Final standings")
    await expect(overlay.page.get_by_role("listitem").locator(".name")).to_have_text(["Wren", "Rook"])
