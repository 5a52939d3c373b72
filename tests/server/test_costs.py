"""What an address asks for is charged to it, and long work lets other work pass."""

import asyncio

import pytest

from freecell_client import Refusal, Settings
from freecell_server import Config
from freecell_server.features.rooms import delayed
from freecell_server.runtime import slicer
from freecell_server.transport import session
from freecell_server.transport.limits import Share
from tests.simulation.loop import VirtualLoop
from tests.support.racing import eventually, play
from tests.support.raw import Raw


def run_simulated(work):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(work)


def test_an_address_gets_300_ms_a_second_however_many_requests_it_has_open():
    async def spend():
        share, time = Share(Config()), asyncio.get_running_loop().time
        began = time()
        await asyncio.gather(*(share.spend(30) for _ in range(101)))
        return time() - began

    assert run_simulated(spend()) == pytest.approx(10, abs=0.1)


def test_a_cheap_request_passes_a_crowd_of_dear_ones_from_its_own_address():
    async def spend():
        share, time = Share(Config()), asyncio.get_running_loop().time
        dear = asyncio.gather(*(share.spend(30) for _ in range(40)))
        await asyncio.sleep(0.01)
        began = time()
        await share.spend(0.5)
        waited = time() - began
        await dear
        return waited

    assert run_simulated(spend()) < 0.1


async def test_a_client_whose_request_waits_is_shown_that_the_node_lives(club, server, monkeypatch):
    monkeypatch.setattr(session, "_BUSY_PONG_SECONDS", 0.01)
    async with Raw(club.url) as raw:
        await raw.ask("hello", name="Wren")
        await server._node.gateway.limits.share("127.0.0.1").spend(100)
        assert (await raw.ask("create"))["t"] == "created"
        assert len(raw.all("pong")) > 1


def test_those_who_leave_the_line_run_up_no_debt():
    async def spend():
        share, time = Share(Config()), asyncio.get_running_loop().time
        await share.spend(310)
        began, leavers = time(), [asyncio.create_task(share.spend(300)) for _ in range(50)]
        await asyncio.sleep(0.5)
        for leaver in leavers:
            leaver.cancel()
        await share.spend(1)
        return time() - began

    assert run_simulated(spend()) == pytest.approx(1, abs=0.01)


async def test_long_work_takes_turns_and_short_work_does_not_wait(monkeypatch):
    done = []
    monkeypatch.setattr(slicer, "perf_counter", lambda: len(done) * 0.0004)

    def work(name, steps):
        for _ in range(steps):
            done.append(name)
            yield
        return name

    run = slicer.Slicer().run
    assert await asyncio.gather(run(work("a", 9)), run(work("b", 9)), run(work("c", 2))) == ["a", "b", "c"]
    assert "".join(done) == "aaabbbccaaabbbaaabbb"


@pytest.mark.config(chat_rate=3)
async def test_more_connections_buy_an_address_only_so_much_chat_in_one_room(club):
    [wren] = await club.room("Wren")
    answers = []
    for _ in range(12):
        async with Raw(club.url, wren.code) as raw:
            await raw.enter("watch", club.clients["Wren"].token)
            answers.append((await raw.ask("say", text="\u9e6a" * 150))["t"])
    assert answers == ["ok"] * 10 + ["error"] * 2
    with pytest.raises(Refusal, match="30 chat lines a minute in one room"):
        await wren.say("\u9e6a" * 150)
    [elsewhere] = await club.room("Rook")
    await elsewhere.say("hello")


async def test_the_room_list_comes_as_changes_only_to_those_who_ask(club):
    host = await club.player("Wren")
    first = await host.create(Settings(public=True))
    async with Raw(club.url) as old, Raw(club.url) as new:
        for raw, fields in (old, {}), (new, {"changes": True}):
            await raw.enter("list", **fields)
            await eventually(lambda raw=raw: raw.all("rooms") or raw.expect("rooms"))
        second = await host.create(Settings(public=True))
        assert [room["code"] for room in (await new.expect("rooms_changed"))["rooms"]] == [second.code]
        assert [room["code"] for room in (await old.expect("rooms"))["rooms"]] == [second.code, first.code]
        await (await host.watch(first.code)).cancel()
        assert (await new.expect("rooms_changed", gone=[first.code]))["rooms"] == []
        assert len((await old.expect("rooms"))["rooms"]) == 1
    assert (len(new.all("rooms")), old.all("rooms_changed")) == (1, [])


async def test_a_late_spectator_of_a_long_delayed_race_gets_the_boards_of_that_long_ago(club, monkeypatch):
    monkeypatch.setattr(delayed, "_FEW", 5)
    wren, _ = await club.race("Wren", "Rook", spectator_delay=1)
    await play(wren, ["1a", "undo"] * 20 + ["1a"])
    early = await club.spectator(wren.code)
    await early.until(lambda: early.boards.get(wren.seat) == wren.game.board)
    await early.close()
    await play(wren, ["2b", "undo"] * 20 + ["2b"])
    await asyncio.sleep(1.2)
    late = await club.spectator(wren.code)
    assert late.boards[wren.seat] == wren.game.board
