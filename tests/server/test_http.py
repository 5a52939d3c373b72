"""HTTP itself: keep-alive, headers, caching, compression, and the limits on a connection."""

import asyncio
import gzip
import socket
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

import httpx
import pytest

from tests.bench.troubles import frame, upgrade
from tests.support.racing import eventually
from tests.support.raw import Raw, http, parsed

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"


@pytest.fixture
def store_options(tmp_path):
    return {"redis_url": None, "data_dir": tmp_path, "prefix": ""}


def connect(server):
    return asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)


async def test_one_connection_serves_two_requests_and_then_a_websocket(server):
    reader, writer = await connect(server)
    for _ in range(2):
        writer.write(HEALTH)
        await reader.readuntil(b"ok\n")
    writer.write(upgrade("/ws") + frame(t="ping", id=7))
    assert (await reader.readline()).startswith(b"HTTP/1.1 101")
    await reader.readuntil(b"pong")
    assert len(server._node.gateway.connections) == 1
    writer.close()
    await eventually(lambda: not server._node.gateway.connections)


async def test_of_requests_that_are_sent_ahead_one_is_answered_and_the_sender_is_told(server):
    reader, writer = await connect(server)
    writer.write(HEALTH * 1000)
    answer = await reader.read()
    writer.close()
    assert (answer.count(b"HTTP/1.1"), parsed(answer)[1]["Connection"]) == (1, "close")


@pytest.mark.parametrize("path", ["/", "/api/rooms", "/api/nothing", "/static/app.js", "/healthz", "/ws"])
async def test_every_answer_has_a_date_and_the_security_headers(server, path):
    for method in "GET", "POST":
        status, headers, _ = await http(server.url, path, method)
        assert parsedate_to_datetime(headers["Date"]).year >= 2025
        assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "no-referrer")
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert "Server" not in headers
    assert (status, set(headers["Allow"].split(", "))) == (405, {"GET", "HEAD"})


async def test_a_file_that_has_not_changed_is_a_304_with_no_length(server):
    tag = (await http(server.url, "/static/app.js"))[1]["Etag"]
    for known in tag, f'"other", {tag}', "*":
        status, headers, _ = await http(server.url, "/static/app.js", If_None_Match=known)
        assert (status, headers["Etag"], "Content-Length" in headers) == (304, tag, False)
    assert (await http(server.url, "/static/app.js", If_None_Match='W/"other"'))[0] == 200


@pytest.mark.parametrize(
    ("accepted", "is_zipped"),
    [
        ("gzip", True),
        ("br, GZIP;q=0.5", True),
        ("gzip;q=0", False),
        ("gzip ; q=0.00, br", False),
        ("", False),
    ],
)
async def test_a_file_is_compressed_only_for_those_who_take_that(server, accepted, is_zipped):
    plain = (await http(server.url, "/static/app.js"))[2]
    _, headers, body = await http(server.url, "/static/app.js", Accept_Encoding=accepted)
    assert ("Content-Encoding" in headers, gzip.decompress(body) if is_zipped else body) == (is_zipped, plain)


@pytest.mark.config(allow_origins=("https://club.example", "*"))
async def test_any_sites_pages_may_read_the_api_and_nothing_else(server):
    async def allowed(origin, method="GET", **more):
        _, headers, _ = await http(server.url, "/api/rooms", method, Origin=origin, **more)
        return headers.get("Access-Control-Allow-Origin")

    preflight = {"Access_Control_Request_Method": "GET", "Access_Control_Request_Headers": "authorization"}
    assert await allowed("https://club.example") == "https://club.example"
    assert await allowed("https://club.example", "OPTIONS", **preflight) == "https://club.example"
    assert await allowed("https://other.example") == "*"
    assert await allowed("https://other.example", "OPTIONS", **preflight) == "*"
    assert (
        "Access-Control-Allow-Origin"
        not in (await http(server.url, "/metrics", Origin="https://other.example"))[1]
    )


async def test_metrics_come_in_the_format_that_was_asked_for(server):
    for accept in "application/openmetrics-text; version=1.0.0", "text/plain; version=0.0.4":
        assert (await http(server.url, "/metrics", Accept=accept))[1]["Content-Type"].startswith(accept)


@pytest.mark.config(trusted_proxies=("127.0.0.1",), address_connections=1, address_reads=1)
async def test_a_proxys_connection_counts_for_each_request_against_that_requests_client(server):
    async with httpx.AsyncClient(base_url=server.url, trust_env=False) as proxy:
        clients = ["192.0.2.1", "192.0.2.2", "192.0.2.1"]
        answers = [await proxy.get("/api/rooms", headers={"X-Forwarded-For": each}) for each in clients]
        assert [answer.status_code for answer in answers] == [200, 200, 429]
        async with Raw(server.url, additional_headers={"X-Forwarded-For": "192.0.2.1"}) as raw:
            assert (await raw.ask("hello"))["t"] == "welcome"


async def test_a_misspelt_setting_is_named_in_the_answer(server):
    async with Raw(server.url) as raw:
        await raw.ask("hello", name="Wren")
        for request in "create", "create_tournament":
            answer = await raw.ask(request, settings={"time_limt": 60, "undo": False})
            assert (answer["t"], answer["ignored"]) == ("created", ["time_limt"])
            assert not (await raw.ask(request, settings={"time_limit": 60})).get("ignored")


@pytest.mark.parametrize(
    "request_bytes",
    [
        b"GET / HTTP/1.1\r\nTransfer-Encoding: identity\r\n\r\n",
        b"GET / HTTP/1.1\nHost: x\n\n",
        upgrade("/ws").replace(b"Host: x", b"Host: x\r\nContent-Length: 3"),
    ],
    ids=["a strange encoding", "bare line feeds", "an upgrade with a body"],
)
async def test_a_request_that_goes_wrong_late_gets_one_400(server, request_bytes):
    reader, writer = await connect(server)
    writer.write(request_bytes)
    answer = await reader.read()
    writer.close()
    assert (answer.count(b"HTTP/1.1 "), parsed(answer)[0]) == (1, 400)


async def test_a_body_that_comes_after_the_answer_is_not_taken_for_a_request(server):
    reader, writer = await connect(server)
    writer.write(b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n")
    assert b"connection: close" in await reader.readuntil(b"}\n")
    writer.close()


async def test_an_upgrade_may_have_two_connection_headers(server):
    reader, writer = await connect(server)
    writer.write(upgrade("/ws").replace(b"Sec-", b"Connection: keep-alive\r\nSec-", 1))
    assert (await reader.readline()).startswith(b"HTTP/1.1 101")
    writer.close()


async def test_a_reader_who_lets_empty_answers_fill_the_socket_is_cut_off(server):
    peer, connections = socket.socket(), server._node.gateway.connections
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    peer.connect(("127.0.0.1", urlsplit(server.url).port))
    [connection] = await eventually(lambda: list(connections))
    with peer:
        while not connection.flow.write_paused:
            answered = connection.server_state.total_requests
            peer.send(b"GET / HTTP/1.1\r\nIf-None-Match: *\r\n\r\n")
            await eventually(
                lambda n=answered: connection.server_state.total_requests > n or connection.flow.write_paused
            )
        for _ in range(3):
            await connections.sweep()
        assert connections.metrics.disconnects == {"stalled": 1}
