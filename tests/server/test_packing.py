"""A race that is over is packed into one entry, and is read as before."""

import hashlib
from random import Random

import httpx
import msgspec
import pytest

from freecell_protocol.engine import Move
from freecell_server.features.results import stored
from freecell_server.features.rooms import packed, packing
from freecell_server.features.rooms.service import Rooms
from freecell_server.runtime.machine import encode
from freecell_server.steps import at_once
from freecell_server.store import Append, Commit
from tests.server.race.table import Table
from tests.support.racing import eventually, play, solution


@pytest.fixture(autouse=True)
def packed_at_once(monkeypatch):
    monkeypatch.setattr(packing, "AFTER_MS", 0)


async def is_packed(server, code):
    return len(await server._node.runtime.store.read_log(f"race:{code}")) == 1


def test_every_event_comes_back_and_takes_a_third_of_the_room():
    table, random = Table("wren", "rook").start(), Random(1)
    for action in [Move(0, 8), "undo", Move(5, 9), "restart", *solution()]:
        for name in "wren", "rook":
            table.wait(random.randrange(5000))
            table.play(name, [action])
    assert table.race.phase == "finished"
    data = at_once(packed.pack([plain := encode(table.events)]))
    assert packed.decode(data) == packed.decode(plain) == table.events
    assert len(data) < len(plain) / 3


def test_a_field_of_a_later_version_keeps_a_log_from_being_packed():
    opened, joined = (msgspec.msgpack.decode(encode(each)) for each in Table("wren").events)
    assert at_once(packed.pack([encode([opened]), encode([joined])])) is not None
    assert at_once(packed.pack([encode([opened]), encode([[*joined, "later"]])])) is None


def test_the_samples_that_stored_data_is_inflated_with_never_change():
    assert [hashlib.sha256(each._SAMPLE).hexdigest()[:16] for each in (packed, stored)] == [
        "d768e232b97e87ae",
        "4a7f5908c0c44745",
    ]


async def test_a_packed_race_has_its_replay_and_those_in_its_room_can_go_on_to_a_rematch(club, server):
    wren, rook = await club.race("Wren", "Rook")
    await play(rook, [Move(0, 8), "undo"])
    await play(wren, solution())
    await rook.forfeit()
    logs = server._node.get(Rooms).logs
    [log] = logs
    await eventually(lambda: is_packed(server, wren.code))
    await wren.rematch()
    await eventually(lambda: is_packed(server, wren.code))
    assert not log.broken

    path = f"{server.url.replace('ws', 'http', 1)}/api/races/{wren.code}/replay"
    async with httpx.AsyncClient(trust_env=False) as http:
        before = (await http.get(path)).json()
        log.discard()
        assert (await http.get(path)).json() == before
    assert sorted(len(run["actions"]) for run in before["runs"]) == [2, len(solution())]
    async with logs.open(wren.code) as anew:
        assert anew is not log
        assert anew.state.rematch == log.state.rematch is not None


async def test_a_long_log_that_another_node_packs_between_two_pages_is_not_doubled(server, monkeypatch):
    runtime, table = server._node.runtime, Table("wren").start()
    table.play("wren", [Move(0, 8), "undo"] * 400)
    await runtime.writer.commit(Commit([Append("race:ROOM", encode([each])) for each in table.events]))
    read_log = runtime.store.read_log

    async def overtaken(*where):
        monkeypatch.setattr(runtime.store, "read_log", read_log)
        page = await read_log(*where)
        await runtime.due.do_now("pack:ROOM")
        return page

    monkeypatch.setattr(runtime.store, "read_log", overtaken)
    await runtime.due.do_now("pack:ROOM")
    [entry] = await read_log("race:ROOM")
    assert packed.decode(entry.data) == table.events
