"""server/haproxy.cfg in front of three real nodes."""

import asyncio
import json
import signal
import ssl
from contextlib import AsyncExitStack, ExitStack

import httpx
import pytest
from websockets.asyncio.client import connect

from freecell_client.sdk import wire
from tests.deploy.proxy import HAProxy
from tests.support.certificates import make_certificates
from tests.support.network import Relay
from tests.support.outcomes import finish_once, race_under_way
from tests.support.racing import Club, eventually, play, solution
from tests.support.raw import Raw, http
from tests.support.redis_server import RedisServer
from tests.support.server_process import ServerProcess

MOST_CONNECTIONS = 20


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    options = ("--trusted-proxies", "127.0.0.1", "--address-connections", str(MOST_CONNECTIONS))
    folder = tmp_path_factory.mktemp("unused")
    with RedisServer() as redis, ExitStack() as stack:
        nodes = [ServerProcess(*options, data_dir=folder, redis_url=redis.url) for _ in range(3)]
        yield redis, [stack.enter_context(node) for node in nodes]


@pytest.fixture
async def nodes(cluster):
    """All running, whatever the last test did, on an empty Redis."""
    redis, nodes = cluster
    redis.tell("FLUSHALL")
    for node in nodes:
        if node.process is None:
            node.start()

        async def is_ready(node=node):
            return (await http(node.url, "/readyz"))[0] == 200

        await eventually(is_ready)
    return nodes


@pytest.fixture
async def proxy(nodes):
    async with HAProxy([node.port for node in nodes]) as proxy:
        yield proxy


async def only_node(proxy, connections) -> int:
    """Which node has these connections, once they are all that is open. They must be on one."""
    await eventually(lambda: sum(proxy.connections()) == connections)
    return proxy.connections().index(connections)


@pytest.mark.parametrize("kind", ["rooms", "tournaments"])
async def test_one_code_goes_to_one_node_in_any_letter_case_and_codes_are_spread(proxy, kind):
    used = set()
    for code in (f"K7QX{a}{b}" for a in "BCDF" for b in "GHJK"):
        async with AsyncExitStack() as stack:
            for spelling in (code, code.lower(), f"{code.title()}?a=b"):
                url = f"ws://127.0.0.1:{proxy.port}/ws/{kind}/{spelling}"
                await stack.enter_async_context(connect(url, subprotocols=["freecell.v1"], proxy=None))
            used.add(await only_node(proxy, 3))
    assert used == {0, 1, 2}


@pytest.mark.parametrize("fault", ["killed", "frozen"])
async def test_a_race_goes_on_elsewhere_when_its_node_is_lost(proxy, nodes, fault):
    async with Club(proxy.url) as club:
        rooms = await race_under_way(club)
        node = nodes[await only_node(proxy, 2)]
        if fault == "killed":
            node.kill()
        else:
            node.process.send_signal(signal.SIGSTOP)
        try:
            await asyncio.gather(*(play(room, solution()[10:20]) for room in rooms))
        finally:
            if fault == "frozen":
                node.process.send_signal(signal.SIGCONT)
        await finish_once(club, rooms, played=20)


async def test_with_redis_down_players_and_newcomers_are_told_why(proxy, cluster):
    redis, _ = cluster
    async with Club(proxy.url) as club:
        rooms = await race_under_way(club)
        redis.stop()
        try:
            await eventually(lambda: not any(proxy.ready()))
            await rooms[0].until(lambda: rooms[0].stalled)
            assert [(await http(proxy.url, path, Connection="close"))[0] for path in ("/", "/readyz")] == [
                200,
                503,
            ]
            async with Raw(proxy.url) as newcomer:
                assert "cannot reach its store" in (await newcomer.ask("hello", name="Lark"))["message"]
        finally:
            redis.start()
        await finish_once(club, rooms)
        await eventually(lambda: all(proxy.ready()))


async def test_the_players_of_a_node_that_alone_loses_redis_move_to_another(
    cluster, nodes, tmp_path, monkeypatch
):
    monkeypatch.setattr(wire, "QUIET_SECONDS", 0.3)
    async with Relay(cluster[0].url) as line:
        cut_off = ServerProcess(data_dir=tmp_path, redis_url=line.url.replace("http", "redis"))
        await asyncio.to_thread(cut_off.start)
        try:
            nodes[0].kill()
            async with (
                HAProxy([cut_off.port, nodes[0].port, nodes[0].port]) as proxy,
                Club(proxy.url) as club,
            ):
                await eventually(lambda: proxy.ready() == [True, False, False])
                rooms = await race_under_way(club)
                await asyncio.to_thread(nodes[0].start)
                line.cut()
                await finish_once(club, rooms)
        finally:
            cut_off.kill()


async def test_metrics_are_not_served_however_the_path_is_spelled(proxy, nodes):
    for path in ("/metrics", "/metrics?a=b", "//metrics/", "/%6detrics"):
        assert (await http(nodes[0].url, path))[0] == 200
        assert (await http(proxy.url, path, Connection="close"))[0] in (400, 404)
    assert (await http(proxy.url, "/healthz", Connection="close"))[0] == 200


@pytest.mark.parametrize(("variables", "status"), [({}, 200), ({"behind": "127.0.0.1"}, 429)])
async def test_a_claimed_address_is_believed_only_from_a_named_proxy_in_front(nodes, variables, status):
    node, claim = nodes[0], {"X-Forwarded-For": "192.0.2.1"}
    async with HAProxy([node.port] * 3, **variables) as proxy, AsyncExitStack() as stack:
        for _ in range(MOST_CONNECTIONS):
            await stack.enter_async_context(Raw(node.url, additional_headers=claim))
        assert (await http(proxy.url, "/healthz", Connection="close", **claim))[0] == status


async def test_the_proxy_speaks_tls_when_given_a_certificate(nodes, tmp_path):
    tls = make_certificates(tmp_path)
    trust = ssl.create_default_context(cafile=tls / "authority.pem")
    async with HAProxy([node.port for node in nodes], certificate=str(tls / "server.pem")) as proxy:
        site = f"https://127.0.0.1:{proxy.port}"
        async with Raw(site, ssl=trust, origin=site) as raw:
            assert (await raw.ask("hello", name="Wren"))["t"] == "welcome"
        async with httpx.AsyncClient(verify=trust, trust_env=False) as client:
            assert (await client.get(f"{site}/api/server")).json()["url"] == site


@pytest.mark.parametrize(("host", "dns"), [("ipv4@localhost", ""), ("127.0.0.1", "yes")])
async def test_dns_is_asked_only_on_request_so_that_a_name_from_the_hosts_file_lasts(nodes, host, dns):
    async with HAProxy([node.port for node in nodes], host, dns=dns, behind="", certificate="") as proxy:
        assert ("section system" in proxy.ask("show resolvers")) == bool(dns)
        status, _, body = await http(proxy.url, "/api/server", Connection="close")
        assert (status, json.loads(body)["url"]) == (200, proxy.url)
