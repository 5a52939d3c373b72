"""Play goes on through bad networks, reloads, restarts and second tabs."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from freecell_protocol.engine import Game
from tests.support.network import Relay
from tests.support.racing import eventually, play, solution
from tests.support.redis_server import RedisServer
from tests.support.server_process import ServerProcess
from tests.web.browsing import PHONE, SHORT_DEAL, Visitor

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def type_moves(visitor: Visitor, first: int, last: int) -> Game:
    """Play that part of deal 1's solution, and give the game after it."""
    game = Game.new(1)
    for i, move in enumerate(solution()[:last]):
        if i == first:
            await visitor.sees_board(game.board)
        if i >= first:
            await visitor.type(game.board, move)
        game = game.play(move)
    await visitor.sees_board(game.board)
    return game


async def test_moves_made_offline_are_sent_on_return_and_missed_ones_arrive(visit, club):
    wren, heron = await club.race("Wren", "Heron")
    async with Relay(club.url) as network:
        visitor = await visit(f"/r/{wren.code}", "Wren", url=network.url)
        await type_moves(visitor, 0, 2)
        await eventually(lambda: heron.racers[wren.seat].moves == 2)
        await visitor.page.context.set_offline(True)
        await visitor.page.wait_for_function("!navigator.onLine")
        network.cut()
        await type_moves(visitor, 2, 7)
        await visitor.sees("Reconnecting")
        await play(heron, solution())
        network.restore()
        await visitor.page.context.set_offline(False)
        await eventually(lambda: heron.racers[wren.seat].moves == 7)
        await expect(visitor.page.locator(".connection")).to_have_attribute("data-state", "online")
        await expect(visitor.page.locator(".side .standings .won")).to_be_visible()
        await visitor.page.close()
    visitor.excuse_outage()


async def test_unconfirmed_moves_survive_a_reload(visit, club):
    wren, heron = await club.race("Wren", "Heron")
    async with Relay(club.url) as network:
        visitor = await visit(f"/r/{wren.code}", "Wren", url=network.url)
        await visitor.sees_board(wren.game.board)
        network.silence()
        game = await type_moves(visitor, 0, 5)
        await visitor.page.reload()
        await visitor.sees_board(game.board)
        await eventually(lambda: heron.racers[wren.seat].moves == 5)
        await visitor.page.close()
    visitor.excuse_outage()


async def test_silent_connection_is_replaced_and_a_resent_move_counts_once(visit, club):
    wren, heron = await club.race("Wren", "Heron")
    async with Relay(club.url) as network:
        visitor = await visit(f"/r/{wren.code}", "Wren", url=network.url)
        await visitor.sees_board(wren.game.board)
        network.silence(upward=False)
        attempts = network.attempts
        await type_moves(visitor, 0, 3)
        await eventually(lambda: network.attempts > attempts)
        await type_moves(visitor, 3, 4)
        await eventually(lambda: heron.racers[wren.seat].moves == 4)
        await expect(visitor.page.locator(".connection")).to_have_attribute("data-state", "online")
        await visitor.page.close()
    visitor.excuse_outage()


async def test_race_goes_on_through_a_restart_of_the_server(visit, club, process):
    club.url = process.url
    wren, heron = await club.race("Wren", "Heron")
    visitor = await visit(f"/r/{wren.code}", "Wren")

    async def has_both_sockets():
        """The one that shows her as online opens a little after the room's."""
        return (await club.clients["Heron"].online()).names == ["Wren"]

    await eventually(has_both_sockets)
    await type_moves(visitor, 0, 3)
    sockets, polls = [], []
    visitor.page.on("websocket", lambda socket: sockets.append(socket.url))
    visitor.page.on("requestfailed", lambda request: polls.append(request))
    process.kill()
    await type_moves(visitor, 3, 6)
    await visitor.sees("Reconnecting")
    await eventually(lambda: len(polls) >= 2)
    assert len(sockets) == len(set(sockets)), "Firefox would put off each further one for longer"
    await asyncio.to_thread(process.start)
    await eventually(lambda: heron.racers[wren.seat].moves == 6)
    await expect(visitor.page.locator(".connection")).to_have_attribute("data-state", "online")
    await visitor.page.close()
    visitor.excuse_outage()


async def test_player_is_told_when_the_server_cannot_save_and_loses_nothing(visit, club, tmp_path):
    with RedisServer() as redis, ServerProcess(data_dir=tmp_path, redis_url=redis.url) as node:
        club.url = node.url
        wren, heron = await club.race("Wren", "Heron")
        visitor = await visit(f"/r/{wren.code}", "Wren")
        await type_moves(visitor, 0, 3)
        redis.stop()
        await type_moves(visitor, 3, 6)
        await visitor.sees("Server can't save")
        redis.start()
        await eventually(lambda: heron.racers[wren.seat].moves == 6)
        await expect(visitor.page.locator(".connection")).to_have_attribute("data-state", "online")
        await visitor.page.close()
    visitor.excuse_outage()


async def test_second_tab_takes_the_seat_and_the_first_waits_to_be_asked(visit, club):
    [wren] = await club.race("Wren")
    first = await visit(f"/r/{wren.code}", "Wren")
    await type_moves(first, 0, 2)
    second = Visitor(await first.page.context.new_page(), club.url)
    await second.open(f"/r/{wren.code}")
    await first.sees("You are playing somewhere else")
    game = await type_moves(second, 2, 4)
    spectator = await club.spectator(wren.code)
    await eventually(lambda: spectator.racers[wren.seat].moves == 4)
    await first.press("Play here instead")
    await first.sees_board(game.board)
    await second.sees("You are playing somewhere else")
    assert second.errors == []


async def test_clock_is_the_servers_whatever_the_device_thinks(visit, club):
    [wren] = await club.room("Wren", countdown=60)
    visitor = await visit(None, "Wren")
    await visitor.page.clock.set_system_time("2001-01-01")
    await visitor.open(f"/r/{wren.code}")
    await visitor.press("Start now")
    assert 2 <= int(await visitor.page.locator(".countdown").inner_text()) <= 61


async def test_racer_is_told_in_words_how_good_the_connection_is(visit, club):
    [wren] = await club.race("Wren")
    visitor = await visit(None, "Wren", viewport=PHONE)
    # Every ping leaves late.
    await visitor.page.add_init_script(
        """const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (data) {
            if (!new TextDecoder().decode(data).includes("ping")) send.call(this, data);
            else setTimeout(() => this.readyState === WebSocket.OPEN && send.call(this, data), 450);
        }"""
    )
    await visitor.open(f"/r/{wren.code}")
    badge = visitor.page.locator(".connection")
    await expect(badge.get_by_role("status")).to_have_text("Poor connection")
    await expect(badge.get_by_text(re.compile(r"^\d{3,} ms$"))).to_be_in_viewport(ratio=1)


async def test_win_made_offline_after_the_end_is_explained(visit, club):
    wren, heron = await club.race("Wren", "Heron", deal=SHORT_DEAL, grace=0)
    line = solution(SHORT_DEAL)
    async with Relay(club.url) as network:
        visitor = await visit(f"/r/{wren.code}", "Wren", url=network.url, viewport=PHONE)
        await visitor.sees_board(wren.game.board)
        network.cut()
        await visitor.type_all(wren.game, line)
        await visitor.sees("All home, but not sent yet")
        unsent = visitor.page.get_by_text(f"{len(line)} moves to send")
        await expect(unsent).to_be_in_viewport(ratio=1)
        await play(heron, line)
        network.restore()
        await visitor.sees(f"You cleared the board, but your last {len(line)} moves did not reach")
        await visitor.sees("Heron wins")
        await expect(visitor.page.locator(".review")).to_have_count(0)
        await visitor.page.close()
    visitor.excuse_outage()


async def test_replaced_device_is_not_told_that_its_unsent_moves_are_safe(visit, club):
    [wren] = await club.race("Wren")
    async with Relay(club.url) as network:
        visitor = await visit(f"/r/{wren.code}", "Wren", url=network.url)
        await visitor.sees_board(wren.game.board)
        network.cut()
        await type_moves(visitor, 0, 2)
        await (await club.player("Wren")).join(wren.code)
        network.restore()
        await visitor.sees("had not confirmed 2 moves made here")
        await expect(visitor.page.get_by_text("Your moves are safe")).to_be_hidden()
        await visitor.page.close()
    visitor.excuse_outage()
