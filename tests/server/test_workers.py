"""Slow work runs in other processes, is shared fairly, and ends when nobody wants it."""

import asyncio
import contextlib
import os
import signal
import sys
import time

import pytest

from freecell_client import Refusal, Settings
from freecell_protocol.engine import Rules, deal, solve
from freecell_protocol.roster import preview_roster
from freecell_server.features.accounts.hashing import hashed
from freecell_server.features.analysis.rules.examine import examine
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.rosters.feature import RosterReader
from freecell_server.features.tournaments.rules.swiss import pair
from freecell_server.runtime.turns import Asker, Turns
from freecell_server.runtime.workers import Workers, WorkerStopped
from tests.support.commands import finish, start
from tests.support.racing import Club, eventually
from tests.support.raw import Raw
from tests.support.server_process import ServerProcess

ANN = Asker("192.0.2.1", "ann")


@pytest.fixture
def store_options(tmp_path):
    return {"redis_url": None, "data_dir": tmp_path, "prefix": ""}


async def served_in_order(askers):
    turns, served = Turns(["place"], 100), []

    async def ask(asker):
        async with turns.take(asker):
            served.append(asker)

    async with asyncio.TaskGroup() as group, turns.take(Asker("elsewhere", "first")):
        for asker in askers:
            group.create_task(ask(asker))
        await asyncio.sleep(0)
    assert len(turns) == 0
    return served


async def test_many_names_at_one_address_get_one_turn_between_them():
    crowd = [Asker("192.0.2.9", f"name {n}") for n in range(30)]
    assert (await served_in_order([*crowd, ANN])).index(ANN) == 1


async def test_many_requests_of_one_player_get_one_turn_among_their_neighbours():
    assert (await served_in_order([ANN._replace(player="bob")] * 16 + [ANN])).index(ANN) == 1


async def test_only_the_one_who_has_too_much_waiting_is_refused_and_a_leaver_frees_their_turn():
    turns = Turns(["place"], 100)

    async def wait(asker):
        async with turns.take(asker):
            await asyncio.Event().wait()

    waiting = [asyncio.create_task(wait(ANN._replace(address=f"192.0.2.{n}"))) for n in range(16)]
    waiting.append(asyncio.create_task(wait(ANN._replace(player="bob"))))
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="your earlier requests"):
        await wait(ANN)
    assert len(turns) == 17
    for task in waiting:
        task.cancel()
    await asyncio.wait(waiting)
    async with turns.take(ANN) as place:
        assert (place, len(turns)) == ("place", 1)


async def test_work_that_is_cancelled_or_over_a_limit_ends_its_process_and_the_next_is_served():
    async with contextlib.AsyncExitStack() as stack:
        workers = Workers(1, cpu_seconds=0.1, memory_mib=64)
        stack.push_async_callback(workers.close)
        pid = int(await workers.run(os.readlink, "/proc/self"))
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(0.05):
                await workers.run(time.sleep, 3600)
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
        for work, argument in (sum, range(10**12)), (bytearray, 100 << 20):
            with pytest.raises(WorkerStopped):
                await workers.run(work, argument)
        with pytest.raises(RuntimeError, match="invalid literal"):
            await workers.run(int, "one")
        assert await workers.run(abs, -1) == 1


async def test_a_worker_imports_its_work_and_not_the_server():
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback((workers := Workers(1)).close)
        for work in hashed, examine, pair, preview_roster, solve:
            assert work.__name__ in await workers.run(repr, work)
        imported = await workers.run(eval, "list(__import__('sys').modules)")
    assert {"freecell_server.node", "freecell_server.runtime", "structlog"}.isdisjoint(imported)


async def test_closing_waits_for_a_process_whose_work_was_cancelled_over_and_over():
    workers, before = Workers(1), asyncio.all_tasks()
    await workers.run(abs, -1)
    work = asyncio.create_task(workers.run(time.sleep, 3600))
    await asyncio.sleep(0.01)
    for _ in range(10):
        work.cancel()
        await asyncio.sleep(0)
    assert work.cancelled()
    await workers.close()
    assert asyncio.all_tasks() == before


@pytest.mark.config(address_solves=1)
async def test_an_answer_is_searched_for_and_paid_for_once(server):
    solver = server._node.get(Rooms).solver
    answers = await asyncio.gather(*(solver.solve(ANN, deal(1), Rules()) for _ in range(8)))
    assert ({answer.outcome for answer in answers}, solver.searches) == ({"solved"}, 1)
    with pytest.raises(Refusal, match="1 searches"):
        await solver.solve(ANN, deal(2), Rules())


async def ask_for_hard_bots(stack, club, connections):
    rogue = await club.player("Rogue")
    for _ in range(connections):
        code = (await rogue.create(Settings(deal=11982))).code
        raw = await stack.enter_async_context(Raw(club.url, code))
        await raw.enter("watch", rogue.token)
        for _ in range(4):
            await raw.send("add_bot")
        await raw.ask("ping")


async def test_a_hint_passes_32_bots_on_an_unwinnable_deal_whose_search_ends_when_they_leave(club, server):
    [wren], solver = await club.race("Wren", hints=True), server._node.get(Rooms).solver
    async with contextlib.AsyncExitStack() as stack:
        await ask_for_hard_bots(stack, club, 8)
        await eventually(lambda: solver.searches == 2)
        assert await wren.hint() is not None
        assert solver.waiting
    await eventually(lambda: not solver.waiting)
    assert "unsolvable" not in {answer.outcome for answer in solver._answers.values()}


@pytest.mark.usefixtures("fresh_processes")
async def test_sigterm_does_not_wait_for_work_in_progress(tmp_path):
    with ServerProcess(data_dir=tmp_path) as server:
        async with Club(server.url) as club, Raw(server.url) as raw:
            await ask_for_hard_bots(club, club, 1)
            await raw.ask("hello")
            await raw.send("read_roster", data=b"name" + b",a" * 16000 + b"\n" + b"b\n" * 16000)
            children = await eventually(server.children)
            for child in children:
                os.kill(child, signal.SIGSTOP)  # So that their work can never end by itself.
            assert await asyncio.to_thread(server.stop) == 0
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)


_UNGUARDED = """
import asyncio, pathlib, sys
from freecell_client import Client, Settings
from freecell_server import Config, serve

async def main():
    async with serve(Config(port=0, data_dir=pathlib.Path(sys.argv[1]))) as server:
        async with Client(server.url, "Wren") as client:
            created = await client.create(Settings(deal=1, size=1, countdown=0, hints=True))
            async with await client.join(created.code) as room:
                await room.ready()
                await room.started()
                print("hinted:", await room.hint() is not None)

print("began")
asyncio.run(main())
"""


async def test_a_script_with_no_main_guard_runs_once(tmp_path):
    (script := tmp_path / "script.py").write_text(_UNGUARDED)
    ran = await finish(await start(sys.executable, script, tmp_path / "data"))
    assert (ran.status, ran.out.splitlines(), ran.err) == (0, ["began", "hinted: True"], "")


async def test_reading_rosters_is_paid_for_by_the_time_that_it_takes(server):
    async with Raw(server.url) as raw:
        await raw.ask("hello")
        allowance = server._node.get(RosterReader).allowance
        allowance.owe("127.0.0.1", 299.999)
        assert (await raw.ask("read_roster", data=b"Wren\nRook"))["names"] == ["Wren", "Rook"]
        assert "300 seconds of reading rosters" in (await raw.ask("read_roster", data=b"Wren"))["message"]
