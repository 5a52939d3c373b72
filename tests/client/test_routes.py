"""The SDK behind a proxy or a redirect: it gets through, or one line says why not."""

import asyncio
import re
import socket
import sys
from contextlib import AsyncExitStack

import pytest

from freecell_client import Client, Refusal, Unreachable
from tests.support.redis_server import free_port

SITE = "http://race.test:8765"


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """race.test is this machine under a name that proxies apply to, and no other name is known."""
    look_up = socket.getaddrinfo

    def known(host, *more, **options):
        if host not in ("race.test", b"race.test", "127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up("127.0.0.1", *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", known)
    for scheme in ("http", "https", "ws", "wss", "socks", "all", "no"):
        monkeypatch.delenv(f"{scheme}_proxy", raising=False)
        monkeypatch.delenv(f"{scheme}_proxy".upper(), raising=False)


@pytest.fixture
async def answering():
    """Starts something that gives each request one answer. Gives its address and what it was asked."""
    async with AsyncExitStack() as stack:

        async def start(status, *headers, body=""):
            asked = []

            async def answer(reader, writer):
                asked.append((await reader.read(4096)).decode("latin-1"))
                lines = [f"HTTP/1.1 {status} Status", f"Content-Length: {len(body)}", "Connection: close"]
                writer.write("\r\n".join([*lines, *headers, "", body]).encode())
                writer.close()

            listener = await stack.enter_async_context(await asyncio.start_server(answer, "127.0.0.1", 0))
            return f"127.0.0.1:{listener.sockets[0].getsockname()[1]}", asked

        yield start


async def assert_fails(url, pattern):
    """Both over a WebSocket and over HTTP."""
    for attempt in Client(url).connect, Client(url).leaderboard:
        with pytest.raises(Unreachable) as failure:
            await attempt()
        assert re.fullmatch(f".*{pattern}.*", str(failure.value))
        assert "hunter2" not in str(failure.value)


@pytest.mark.parametrize(
    ("proxy", "cause"),
    [
        ("http://ann:hunter2@127.0.0.1:{port}", r"proxy http://127.0.0.1:\d+: Connection refused.*NO_PROXY"),
        ("127.0.0.1:{port}", r"proxy http://127.0.0.1:\d+: Connection refused"),
        ("http://gone.test", "proxy http://gone.test: no host has that name"),
        ("socks5://ann:hunter2@127.0.0.1:{port}", "proxy socks5://.*pip install"),
        ("ftp://ann:hunter2@127.0.0.1:{port}", "no address of an HTTP or SOCKS5 proxy"),
        ("http://ann:hunter2@127.0.0.1:port", "no address of an HTTP or SOCKS5 proxy"),
    ],
)
async def test_a_proxy_that_cannot_be_used_is_named(monkeypatch, proxy, cause):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("http_proxy", proxy.format(port=free_port()))
    await assert_fails(SITE, cause)


async def test_a_proxy_that_refuses_is_named(monkeypatch, answering):
    proxy, _ = await answering(407)
    monkeypatch.setenv("http_proxy", proxy)
    monkeypatch.setenv("https_proxy", proxy)
    for site in (SITE, SITE.replace("http", "https")):
        await assert_fails(site, f"through the proxy http://{proxy}.*407")


async def test_reads_go_through_the_proxy_that_sockets_do(monkeypatch, answering):
    proxy, _ = await answering(407)
    monkeypatch.setenv("https_proxy", proxy)
    await assert_fails(SITE, f"through the proxy http://{proxy}.*407")


async def test_loopback_and_no_proxy_go_without_the_proxy(monkeypatch, server):
    for variable in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(variable, f"socks5://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "race.test")
    for url in (server.url, server.url.replace("127.0.0.1", "race.test")):
        async with Client(url) as client:
            assert (await client.leaderboard()).total == 0


async def test_a_redirect_to_https_names_the_address_to_use(answering):
    secure = f"https://127.0.0.1:{free_port()}"
    site, _ = await answering(301, f"Location: {secure}/anything")
    await assert_fails(site, f"redirects to {secure};")


async def test_https_to_a_plain_port_and_an_unknown_name_are_told_apart(answering):
    site, _ = await answering(400)
    await assert_fails(f"https://{site}", "TLS failed")
    await assert_fails("gone.test", "no host has that name")


@pytest.mark.parametrize(("host", "told"), [("127.0.0.1", True), ("race.test", False)])
async def test_a_read_follows_a_redirect_and_keeps_its_token_from_other_hosts(answering, host, told):
    there, asked = await answering(200, "Content-Type: text/plain", body="moves")
    site, _ = await answering(302, f"Location: http://{there.replace('127.0.0.1', host)}/")
    assert await Client(site, token="hunter2").moves("K7QX4M") == "moves"
    assert ("hunter2" in asked[0]) == told


async def test_a_racer_reads_as_themselves_whatever_their_token_holds(club):
    await club.player("Wren", token="ü %41\n" * 8)
    wren, _ = await club.race("Wren", "Rook")
    client = club.clients["Wren"]
    for read in client.replay, client.moves, client.analysis:
        with pytest.raises(Refusal) as refusal:
            await read(wren.code)
        assert refusal.value.code == "still_racing"
