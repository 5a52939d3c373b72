"""What the browser offers and says as a race is decided. server/test_fair_results.py has the rules."""

import asyncio

import pytest
from playwright.async_api import expect

from freecell_client import Settings
from freecell_protocol.engine import Game
from tests.client.quick_races import start_at_once
from tests.server.race.table import until_home
from tests.support.racing import eventually, play, solution

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_host_is_offered_only_what_the_server_allows(visit, club):
    wren, rook, *_ = await club.race("Wren", "Rook", "Lark", "Kite")
    await wren.close()
    host = await visit(f"/r/{rook.code}", "Wren")
    await host.press("Host")
    await expect(host.button("Disqualify")).to_have_count(4)
    await expect(host.button("Close the room")).to_be_visible()
    await play(rook, solution())
    await expect(host.button("Disqualify")).to_have_count(3)
    await expect(host.button("Close the room")).to_be_hidden()
    await host.sees("can no longer be closed")

    wren, rook, _ = await club.room("Wren", "Rook", "Lark", countdown=60)
    await wren.start()
    await wren.close()
    await host.go(f"/r/{rook.code}")
    await host.press("Host")
    await expect(host.button("Remove")).to_have_count(3)
    await expect(host.button("Disqualify")).to_have_count(0)
    await host.button("Remove").last.click()
    await rook.until(lambda: [racer.name for racer in rook.racers.values()] == ["Wren", "Rook"])
    await expect(host.button("Remove")).to_have_count(2)


async def test_everyone_is_told_that_the_last_racer_left_has_won(visit, club):
    wren, rook = await club.race("Wren", "Rook")
    code = rook.code
    await play(wren, solution()[:20])
    for room in wren, rook:
        await room.close()
    host, winner = await visit(f"/r/{code}", "Wren"), await visit(f"/r/{code}", "Rook")
    spectator, overlay = await visit(f"/r/{code}"), await visit(f"/overlay/{code}")
    await host.forfeit()
    await winner.sees("You have won.")
    await host.sees("You forfeited this race. Rook has won as the last racer left")
    await expect(host.button("Host")).to_be_hidden()
    await spectator.sees("Rook has won as the last racer left")
    await expect(spectator.page.locator(".standings .name")).to_have_text(["Rook", "Wren"])
    await expect(overlay.page.locator("[data-standing=won] .who")).to_have_text("RookWinner")
    await winner.press("End the race")
    await winner.sees("You win as the last racer left!")
    await spectator.sees("Rook wins as the last racer left")


async def test_a_question_is_withdrawn_once_its_answer_could_only_be_refused(visit, club):
    wren, rook = await club.race("Wren", "Rook")
    await wren.close()
    host = await visit(f"/r/{rook.code}", "Wren")
    await host.press("Host")
    await host.press("Close the room")
    await expect(host.page.locator("dialog")).to_have_count(2)
    await rook.forfeit()
    await expect(host.page.locator("dialog")).to_have_count(0)

    wren, rook = await club.race("Wren", "Rook", grace=0)
    await wren.close()
    await host.go(f"/r/{rook.code}")
    await host.press("Forfeit")
    await host.sees("Forfeit this race?")
    await play(rook, solution())
    await host.sees("Rook wins")
    await expect(host.page.locator("dialog")).to_have_count(0)


async def test_stopping_ahead_of_a_ghosts_whole_run_wins(visit, club):
    [run] = await club.race("Rook", size=1)
    await play(run, until_home(2))
    await run.forfeit()
    await run.finished()
    wren = await visit(f"/ghost/{run.code}/{run.seat}", "Wren")
    await wren.press("Race the ghost")
    game = Game.new(1)
    await wren.sees_board(game.board)
    for move in until_home(26):
        await wren.type(game.board, move)
        game = game.play(move)
    await wren.sees_board(game.board)
    await wren.confirm("Stop")
    await wren.sees("You win on cards home!")
    await expect(wren.page.locator(".podium .step").first).to_have_text(f"1st{game.board.cards_home}/52")


async def test_the_order_stays_when_the_leader_undoes_and_replays(visit, club):
    wren, rook = await club.race("Wren", "Rook")
    spectator, moves = await visit(f"/r/{wren.code}"), until_home(3)
    await spectator.sees("1 watching")
    await play(rook, moves)
    await asyncio.sleep(0.01)  # So that the two reach three cards in different milliseconds.
    await play(wren, moves)
    await play(rook, ["undo", moves[-1]])
    await spectator.sees(f"{len(moves) + 2} moves")
    await expect(spectator.page.locator(".standings .name")).to_have_text(["Rook", "Wren"])
    await expect(spectator.page.locator(".standings .place")).to_have_text(["1", "2"])


async def test_a_racer_gets_neither_a_second_quick_race_nor_the_replay_of_their_own(visit, club, monkeypatch):
    start_at_once(monkeypatch)
    wren = await visit("/quick", "Wren")
    rook = await (await club.player("Rook")).quick_race()
    await rook.started()
    await wren.sees_board(rook.game.board)
    await wren.go("/")
    await wren.press("Quick race")
    await wren.sees_board(rook.game.board)
    assert wren.code == rook.code

    await wren.go(f"/r/{rook.code}/replay")
    await wren.sees("You are still racing")
    await expect(wren.page.locator(".tile")).to_have_count(0)
    assert "403" in wren.errors[-1]
    wren.excuse_refusals(403)
    await wren.follow("Back to your race")
    await wren.sees_board(rook.game.board)


async def test_a_rematch_keeps_its_host_and_caster_link_and_can_be_opened_anew(visit, club):
    created = await (await club.player("Swift")).create(
        Settings(countdown=0, spectator_delay=60, caster=True, start="host")
    )
    racers = [await (await club.player(name)).join(created.code) for name in ("Wren", "Rook")]
    host = await visit(f"/r/{created.code}?watch#caster={created.caster_key}", "Swift")
    await host.press("Start now")
    for racer in racers:
        await racer.started()
        await racer.forfeit()
    await racers[0].close()
    wren = await visit(f"/r/{created.code}", "Wren")
    await wren.press("Rematch")
    await wren.sees("Waiting for Swift to start")
    await expect(wren.page.locator(".rated-note")).to_have_text("Rated The result changes everyone's rating.")

    await host.press("Join the rematch")
    closed = wren.code
    await expect(host.page.get_by_label("Caster link", exact=True)).to_have_value(
        f"{host.url}/r/{closed}?watch#caster={created.caster_key}"
    )
    await host.confirm("Close the room")
    await wren.sees("The host closed it")
    await wren.page.go_back()
    await wren.press("Join the rematch")
    await expect(wren.button("Not ready")).to_be_visible()
    assert wren.code not in (closed, created.code)


@pytest.mark.config(host_grace_seconds=0.3)
async def test_a_passer_by_who_goes_back_loses_the_seat_and_can_come_again(visit, club):
    [wren] = await club.room("Wren")
    lark = await visit("/", "Lark")
    await lark.follow("Join")
    await expect(lark.button("I'm ready")).to_be_visible()
    await eventually(lambda: len(wren.racers) == 2)
    await lark.page.go_back()
    await eventually(lambda: len(wren.racers) == 1)
    await lark.page.go_forward()
    await expect(lark.button("I'm ready")).to_be_visible()


async def test_a_replay_ranks_racers_as_they_stood_and_not_as_they_ended(visit, club):
    wren, rook = await club.race("Wren", "Rook")
    await play(rook, until_home(3))
    await asyncio.sleep(0.01)  # So that there is a moment between Rook's last move and Wren's first.
    await play(wren, solution())
    await rook.forfeit()
    await wren.finished()
    replay = await club.clients["Wren"].replay(wren.code)
    moment = next(run for run in replay.runs if run.seat == rook.seat).actions[-1].time_ms
    viewer = await visit(f"/r/{wren.code}/replay?t={moment}")
    await expect(viewer.page.locator(f"[data-seat='{wren.seat}'] .score")).to_have_text("0/52")
    await expect(viewer.page.locator(f"[data-seat='{rook.seat}'] .place")).to_have_text("1")
