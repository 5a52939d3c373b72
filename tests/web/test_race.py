"""Whole races, from an invitation to a rematch."""

import pytest
from playwright.async_api import expect

from freecell_protocol.engine import Game, Move
from tests.support.racing import eventually, play, solution
from tests.web.browsing import PHONE, SHORT_DEAL
from tests.web.tour import races_of

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_two_racers_play_a_deal_by_drags_taps_and_keys_while_a_spectator_watches(visit, club):
    wren = await visit("/")
    assert await wren.page.evaluate("isSecureContext") is False
    await wren.page.get_by_label("Your name").fill("Wren")
    await wren.press("Room settings")
    await wren.page.get_by_label("Deal number").fill(str(SHORT_DEAL))
    await wren.page.get_by_label("Countdown").select_option("3 s")
    await wren.press("Create this room")
    await wren.press("I'm ready")
    code = wren.code
    await expect(wren.page.get_by_label("Link to this room", exact=True)).to_have_value(
        f"{wren.url}/r/{code}"
    )

    spectator = await visit("/")
    await spectator.follow("Watch")
    heron = await visit(f"/r/{code}", viewport=PHONE, has_touch=True)
    await heron.page.get_by_label("Your name").fill("Heron")
    await heron.page.keyboard.press("Enter")

    line, game = solution(SHORT_DEAL), Game.new(SHORT_DEAL)
    await wren.sees_board(game.board)
    for i, move in enumerate(line):
        await (wren.type if i % 3 == 2 else wren.drag)(game.board, move)
        game = game.play(move)
        if i == 19:
            await wren.page.reload()
            await wren.sees_board(game.board)
            await expect(wren.button("Undo")).to_be_enabled()
            await spectator.sees("20 moves")
    await wren.sees("You finished 1st")

    game = Game.new(SHORT_DEAL)
    await heron.sees_board(game.board)
    for i, move in enumerate(line):
        if i == len(line) - 6:
            # Taps must not wait for cards that are still sliding.
            await heron.page.emulate_media(reduced_motion="no-preference")
        await heron.tap(game.board, move)
        game = game.play(move)
    await heron.sees("You finished 2nd")
    await wren.sees("You win!")
    await spectator.sees("Wren wins")
    await expect(spectator.page.locator(".plot .line")).to_have_count(2)
    report = await (await club.player(None)).race(code)
    assert [(racer.name, racer.moves) for racer in report.standings] == [
        ("Wren", len(line)),
        ("Heron", len(line)),
    ]

    await wren.press("Rematch")
    await spectator.follow("Watch the rematch")
    await heron.press("Join the rematch")
    await expect(wren.page.locator(".race")).to_be_visible()
    assert wren.code == heron.code == spectator.code != code
    await wren.page.go_back()
    await wren.sees("You win!")


async def test_one_person_on_an_empty_server_races_a_bot_in_one_click_and_can_stop(visit):
    wren = await visit("/")
    await wren.page.get_by_label("Your name").fill("Wren")
    await wren.press("Race")
    standings = wren.page.get_by_role("list", name="Standings")
    await expect(standings.get_by_text("Bot", exact=True)).to_be_visible()
    await wren.press("Stop")
    await wren.press("Go back")
    await wren.page.keyboard.type("1a")
    # The move may have sent an ace home, and to stop while ahead would win.
    await wren.press("Undo")
    await wren.confirm("Stop")
    await wren.sees("Easy bot wins")


async def test_host_who_does_not_play_removes_starts_disqualifies_and_closes(visit, club):
    [room] = await club.room("Wren")
    await room.close()
    host = await visit(f"/r/{room.code}", "Wren")
    await host.press("Give up your seat")
    await expect(host.button("Join the race")).to_be_visible()
    kestrel = await (await club.player("Kestrel")).join(host.code)
    for name in "Puffin", "Avocet":
        await (await club.player(name)).join(host.code)
    heron = await visit("/", "Heron")
    await heron.page.get_by_label("Room code").fill(f" {host.code.lower()} ")
    await heron.press("Join")
    await host.press("Remove Heron")
    await heron.sees("The host removed you")
    await host.page.reload()
    await host.press("Start now")
    await kestrel.started()
    await host.press("Host")
    await host.button("Disqualify").first.click()
    await (
        host.page.get_by_role("dialog", name="Disqualify this racer?").get_by_text("Disqualify").last.click()
    )
    await heron.sees("Disqualified")
    assert (await eventually(lambda: kestrel.me.status != "racing" and kestrel.me)).status == "disqualified"
    await host.press("Close the room")
    await host.page.get_by_role("dialog", name="Close this room?").get_by_text("Close the room").click()
    await heron.sees("The host closed it")


async def test_delay_hides_moves_from_a_spectator_but_not_from_the_caster(visit, club):
    [wren] = await club.race("Wren", spectator_delay=3600, caster=True)
    await play(wren, [Move(0, 8)])
    spectator = await visit(f"/r/{wren.code}")
    caster = await visit(f"/r/{wren.code}?watch#caster={club.caster_key}")
    for viewer, label, cell in (spectator, "Boards 1 h behind", "empty"), (caster, "Live", "6 of spades"):
        await viewer.sees(label)
        await viewer.sees("2 watching")
        await viewer.press("Enlarge the board of Wren")
        await expect(viewer.page.locator(".spotlight")).to_contain_text(f"cell a: {cell}")
    assert club.caster_key not in caster.page.url


async def test_spectator_of_a_crowd_sees_boards_repainted_and_standings_change(visit, club):
    racers = await club.race(*(f"Gull {number}" for number in range(12)), size=12)
    spectator = await visit(f"/r/{racers[0].code}")
    canvas = spectator.page.locator("[data-seat='1'] canvas")

    def picture():
        return canvas.evaluate(
            "c => c.getContext('2d').getImageData(0, 0, 99, 99).data.some(Boolean) && c.toDataURL()"
        )

    async def shows(wanted, *, same):
        return (await picture() == wanted) == same

    dealt = await eventually(picture)
    await play(racers[1], solution()[:20])
    await expect(spectator.page.locator(".standings li").first).to_contain_text("Gull 1")
    await eventually(lambda: shows(dealt, same=False))
    await play(racers[1], ["restart"])
    await eventually(lambda: shows(dealt, same=True))


async def test_replay_steps_scrubs_keeps_its_place_and_offers_the_moves(visit, club):
    wren, heron = await club.race("Wren", "Heron")
    await play(heron, solution()[:3])
    await play(wren, solution())
    await heron.forfeit()
    await eventually(lambda: races_of(club, "Wren"))
    viewer = await visit("/p/Wren")
    await viewer.follow(f"Replay race {wren.code}")
    tile, scrubber = viewer.page.locator(f"[data-seat='{wren.seat}']"), viewer.page.get_by_role("slider")
    await expect(tile).to_contain_text("52/52")
    await scrubber.press("Home")
    await expect(tile.locator(".score")).to_have_text("0/52")
    await viewer.press("Next move")
    await viewer.page.get_by_role("checkbox", name="Wren").uncheck()
    await viewer.page.wait_for_url(f"**seats={heron.seat}")
    await viewer.page.reload()
    await expect(viewer.page.locator(".tile")).to_have_count(1)
    await expect(viewer.page.locator(".tile .moves")).not_to_have_text("0 moves")
    async with viewer.page.expect_download() as started:
        await viewer.follow("Download the moves")
    saved = await (await started.value).path()
    assert saved.read_text() == await club.clients["Wren"].moves(wren.code)
