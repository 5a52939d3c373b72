"""A large answer reaches whoever reads it, and whoever does not read costs a bounded amount."""

import asyncio
import json
import socket
from urllib.parse import urlsplit

import msgpack
import msgspec
import pytest

from freecell_client import TournamentSettings
from freecell_protocol.reports import Replay
from freecell_server import serve
from freecell_server.runtime import logs
from freecell_server.transport import outbox
from tests.support.large_logs import large_swiss, long_race, store_log
from tests.support.racing import Club, eventually
from tests.support.raw import Raw, http, parsed

RACE, SWISS = "RRRRRR", "WWWWWW"
RACERS, ACTIONS = 8, 2000


@pytest.fixture
def store_options(tmp_path):
    return {"redis_url": None, "data_dir": tmp_path / "data", "prefix": "test:"}


@pytest.fixture
async def stocked(store_options, config):
    await store_log(store_options, RACE, long_race(RACERS, ACTIONS))
    await store_log(store_options, SWISS, large_swiss(6))
    async with serve(config) as server:
        yield server


def narrow(url):
    """A socket that holds little, as a slow line does."""
    peer = socket.socket()
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    peer.connect(("127.0.0.1", urlsplit(url).port))
    return peer


async def ask_and_wait(server, path):
    """Ask for a path, and read nothing until the server has filled the socket."""
    waiting = len(server._node.gateway.connections.outboxes.open)
    reader, writer = await asyncio.open_connection(sock=narrow(server.url), limit=4096)
    writer.write(f"GET {path} HTTP/1.1\r\nConnection: close\r\nHost: x\r\n\r\n".encode())
    await eventually(lambda: len(server._node.gateway.connections.outboxes.open) > waiting)
    return reader, writer


@pytest.mark.config(max_unsent_bytes=16_384)
@pytest.mark.parametrize("compact", [False, True])
async def test_a_follower_who_reads_slowly_gets_a_tournament_far_over_the_unsent_limit(stocked, compact):
    async with Raw(stocked.url, tournament=SWISS, sock=narrow(stocked.url), max_size=None) as raw:
        await raw.ask("hello")
        raw.socket.transport.pause_reading()
        await raw.send("follow", id=9, compact=compact)
        await eventually(lambda: stocked._node.gateway.connections.outboxes.size > 100_000)
        raw.socket.transport.resume_reading()
        await raw.expect("ok", id=9)
    parts = raw.all("part")
    assert bool(parts) == compact
    whole = msgpack.unpackb(b"".join(part["data"] for part in parts)) if compact else raw.all("tournament")[0]
    assert len(whole["tournament"]["standings"]) == 256
    assert stocked._node.gateway.connections.outboxes.size == 0


@pytest.mark.config(max_entrants=2048, max_unsent_bytes=65_536)
async def test_the_sdk_follows_2048_entrants(club):
    organiser = await club.player("Organiser")
    names = [f"Entrant number {n}" for n in range(2048)]
    cup = await organiser.follow((await organiser.create_tournament(TournamentSettings(), names)).code)
    await cup.start()
    assert {standing.name for standing in cup.info.standings} == set(names)
    assert len(cup.info.matches) >= 2047


async def test_a_long_race_is_streamed_whole(stocked):
    status, headers, body = await http(stocked.url, f"/api/races/{RACE}/replay")
    assert (status, "Content-Length" in headers) == (200, False)
    assert [len(run.actions) for run in msgspec.json.decode(body, type=Replay).runs] == [ACTIONS] * RACERS
    _, _, body = await http(stocked.url, f"/api/races/{RACE}/analysis")
    assert len(json.loads(body)["players"]) == RACERS


async def test_an_answer_is_made_only_as_it_is_read_and_who_reads_nothing_is_cut_off(stocked):
    _, _, whole = await http(stocked.url, f"/api/races/{RACE}/replay")
    _, writer = await ask_and_wait(stocked, f"/api/races/{RACE}/replay")
    assert stocked._node.gateway.connections.outboxes.size < len(whole) / 2
    for _ in range(8):
        await stocked._node.gateway.connections.sweep()
    assert (
        stocked._node.gateway.connections.outboxes.size,
        stocked._node.gateway.connections.metrics.disconnects["stalled"],
    ) == (0, 1)
    writer.close()


async def test_a_reader_who_drains_outlasts_any_number_of_sweeps(stocked):
    reader, writer = await ask_and_wait(stocked, f"/api/races/{RACE}/replay")
    answer, sweeps = b"", 0
    while not reader.at_eof():
        enough = len(answer) + 50_000
        while len(answer) < enough and not reader.at_eof():
            answer += await reader.read(4096)
        await stocked._node.gateway.connections.sweep()
        sweeps += 1
    writer.close()
    assert sweeps > 8
    assert len(json.loads(parsed(answer)[2])["runs"]) == RACERS


async def test_readers_of_one_answer_share_one_copy_of_it(stocked):
    writers = [(await ask_and_wait(stocked, f"/api/tournaments/{SWISS}"))[1]]
    held = stocked._node.gateway.connections.outboxes.size
    writers += [(await ask_and_wait(stocked, f"/api/tournaments/{SWISS}"))[1] for _ in range(5)]
    assert stocked._node.gateway.connections.outboxes.size == held > 100_000
    for writer in writers:
        writer.close()


class Idler:
    def __init__(self, outboxes, address):
        self.address, self.is_cut = address, False
        self.outbox = outbox.Outbox(outboxes, self)

    def abort(self, why):
        self.is_cut = True
        self.outbox.close()


def test_over_the_nodes_budget_only_the_address_that_is_owed_most_loses_readers(monkeypatch):
    monkeypatch.setattr(outbox, "NODE_BUDGET", 100_000)
    outboxes = outbox.Outboxes(most_each=1000)
    honest = Idler(outboxes, "honest")
    honest.outbox.add(bytes(20_000))
    hoarders = [Idler(outboxes, "hoarder") for _ in range(20)]
    for hoarder in hoarders:
        hoarder.outbox.add(bytes(10_000))
        assert outboxes.size <= 100_000
    assert (honest.is_cut, sum(not each.is_cut for each in hoarders)) == (False, 7)


async def test_a_third_huge_race_is_refused_only_while_two_are_in_use(store_options, config, monkeypatch):
    monkeypatch.setattr(logs, "HUGE_EVENTS", 100)
    codes = ["RRRRRB", "RRRRRC", "RRRRRD"]
    for code in codes:
        await store_log(store_options, code, long_race(2, 100))
    async with serve(config) as server, Club(server.url) as club:
        [ordinary] = await club.race("Wren")
        watched = [await club.spectator(code) for code in codes[:2]]
        status, _, body = await http(server.url, f"/api/races/{codes[2]}")
        assert (status, b"very long races" in body) == (503, True)
        assert (await http(server.url, f"/api/races/{ordinary.code}"))[0] == 200
        await watched[0].close()

        async def is_served():
            return (await http(server.url, f"/api/races/{codes[2]}"))[0] == 200

        await eventually(is_served)
