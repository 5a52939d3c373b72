"""What one address can do, and which address that is."""

import asyncio

import pytest
from websockets.exceptions import InvalidStatus

from freecell_client import Refusal
from freecell_server.features.rooms.service import Rooms
from freecell_server.transport.addresses import Clients
from tests.support.racing import eventually
from tests.support.raw import Raw, http


@pytest.fixture
def store_options(tmp_path):
    return {"redis_url": None, "data_dir": tmp_path, "prefix": ""}


@pytest.mark.parametrize(
    ("peer", "headers", "counted"),
    [
        ("203.0.113.9", ["198.51.100.1"], "203.0.113.9"),
        ("10.0.0.2", ["198.51.100.1"], "198.51.100.1"),
        ("10.0.0.2", ["192.0.2.7, 198.51.100.1", "10.0.0.3"], "198.51.100.1"),
        ("::ffff:10.0.0.2", ["198.51.100.1"], "198.51.100.1"),
        ("10.0.0.2", ["198.51.100.1:4711"], "198.51.100.1"),
        ("10.0.0.2", ["[2001:db8::1]:4711, 10.0.0.3:80"], "2001:db8::/64"),
        ("10.0.0.2", ["nonsense"], "10.0.0.2"),
        ("2001:db8::1:2", [], "2001:db8::/64"),
    ],
)
def test_only_a_trusted_proxy_is_believed_about_its_client(peer, headers, counted):
    assert Clients(["10.0.0.0/8"]).address(peer, headers) == counted


@pytest.mark.config(trusted_proxies=("127.0.0.1",), address_connections=1)
async def test_behind_a_proxy_each_client_has_its_own_limit(server):
    def from_address(address):
        return Raw(server.url, additional_headers={"X-Forwarded-For": address})

    async with from_address("192.0.2.1"), from_address("192.0.2.2"):
        with pytest.raises(InvalidStatus, match="429"):
            await from_address("192.0.2.1").__aenter__()


@pytest.mark.config(address_misses=3)
async def test_guessing_codes_is_cut_off_and_right_codes_cost_nothing(club):
    [wren] = await club.room("Wren", public=False)
    for _ in range(5):
        await club.spectator(wren.code)
    assert [(await http(club.url, f"/api/{kind}/GUESS"))[0] for kind in ("races", "tournaments")] == [
        404,
        404,
    ]
    with pytest.raises(Refusal, match="no room"):
        await club.spectator("GUESS")
    with pytest.raises(Refusal, match="3 wrong guesses"):
        await club.spectator(wren.code)
    assert (await club.clients["Wren"].join(wren.code)).seat == wren.seat


@pytest.mark.config(address_rooms=1)
async def test_a_rematch_counts_as_a_new_room(club):
    [wren] = await club.race("Wren")
    await wren.forfeit()
    with pytest.raises(Refusal, match="1 new rooms"):
        await wren.rematch()


@pytest.mark.config(address_connections=2)
async def test_connections_that_were_refused_are_dropped_and_not_held_against_the_address(server):
    port = int(server.url.rpartition(":")[2])
    async with Raw(server.url), Raw(server.url):
        refused = [await asyncio.open_connection("127.0.0.1", port) for _ in range(10)]
        for reader, _ in refused:
            assert b" 429 " in await reader.readline()
    await eventually(lambda: not server._node.gateway.connections)
    assert (await http(server.url, "/healthz"))[0] == 200
    for _, writer in refused:
        writer.close()


@pytest.mark.config(address_reads=2)
async def test_api_requests_are_limited_but_health_checks_are_not(server):
    paths = ["/api/rooms"] * 3 + ["/healthz", "/readyz", "/metrics"]
    assert [(await http(server.url, path))[0] for path in paths] == [200, 200, 429, 200, 200, 200]


@pytest.mark.config(address_solves=1)
async def test_a_flood_of_hints_reaches_the_solver_only_as_often_as_allowed(club, server):
    [wren] = await club.race("Wren", hints=True)
    assert await wren.hint() is not None
    wren.play("1d")
    async with Raw(club.url, wren.code) as raw:
        await raw.enter("join", club.clients["Wren"].token)
        for _ in range(100):
            await raw.send("hint")
        assert {(await raw.expect("error"))["code"] for _ in range(100)} == {"limit"}
    assert server._node.get(Rooms).solver.waiting == 0
    assert b'freecell_refusals_total{code="limit"} 100.0' in (await http(club.url, "/metrics"))[2]


async def test_a_connection_that_never_sends_a_request_is_dropped(server):
    _, writer = await asyncio.open_connection("127.0.0.1", int(server.url.rpartition(":")[2]))
    writer.write(b"GET / HT")
    await eventually(lambda: server._node.gateway.connections)
    for _ in range(3):
        await server._node.gateway.connections.sweep()
    await eventually(lambda: not server._node.gateway.connections)
    assert server._node.gateway.connections.metrics.disconnects == {"no_request": 1}
    writer.close()
