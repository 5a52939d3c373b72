"""A client that misbehaves gets a typed error or a close code, and the others race on."""

import asyncio
import contextlib
import socket
from urllib.parse import urlsplit

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from freecell_client import Client, Refusal, Settings
from freecell_protocol.errors import CloseCode
from freecell_server.features.rooms.served_room import ServedRooms
from tests.bench.troubles import frame
from tests.support.racing import eventually, play, solution
from tests.support.raw import Raw, http


@pytest.fixture
async def code(club):
    """A race that must still be winnable after the test."""
    [wren] = await club.race("Wren")
    yield wren.code
    await play(wren, solution())
    assert (await wren.finished())[0].status == "finished"


async def test_malformed_messages_get_an_error_and_the_connection_lives(club, code):
    async with Raw(club.url, code) as raw:
        for data in (b"", b"\xc1", b"\x91" * 5000, msgpack.packb([1]), msgpack.packb({"t": "fly"})):
            await raw.socket.send(data)
            assert (await raw.receive())["code"] == "malformed"
        assert "$.settings.size" in (await raw.ask("create", settings={"size": 0}))["message"]
        assert (await raw.enter("watch"))["t"] == "ok"


async def test_messages_out_of_turn_get_an_error(club, code):
    async with Raw(club.url, code) as raw:
        assert (await raw.ask("watch"))["code"] == "unexpected"
        assert len((await raw.ask("hello", name="Rook"))["token"]) >= 32
        for kind, error in [("hello", "unexpected"), ("ready", "unexpected"), ("join", "wrong_phase")]:
            assert (await raw.ask(kind))["code"] == error
        await raw.ask("watch")
        assert (await raw.ask("forfeit"))["code"] == "not_seated"
        await raw.send("act", epoch=0, n=1, action="undo")
        await raw.expect("error", code="not_seated")
    async with Raw(club.url) as lobby:
        assert (await lobby.enter("watch"))["code"] == "unexpected"


async def test_a_message_in_fragments_is_read_whole(club):
    async with Raw(club.url) as raw:
        data = msgpack.packb({"t": "ping", "id": 4})
        await raw.socket.send([data[:3], data[3:]])
        assert (await raw.receive())["id"] == 4


@pytest.mark.parametrize(
    ("data", "close"),
    [
        ("text", CloseCode.NOT_BINARY),
        (bytes(65_537), CloseCode.TOO_BIG),
        ([bytes(40_000)] * 2, CloseCode.TOO_BIG),
    ],
    ids=["text", "oversized", "oversized in fragments"],
)
async def test_text_and_oversized_messages_close_the_connection(club, code, data, close):
    async with Raw(club.url, code) as raw:
        with contextlib.suppress(ConnectionClosed):
            await raw.socket.send(data)
        assert await raw.close_code() == close


async def test_a_pong_is_no_message_whatever_it_holds(club, code):
    async with Raw(club.url, code) as raw:
        await raw.socket.pong(b"not msgpack \xc1")
        await raw.ask("hello")
        assert len(raw.seen) == 1


@pytest.mark.parametrize("kind", [b"\x82", b"\x89", b"\x8a"], ids=["messages", "pings", "pongs"])
async def test_a_flood_is_cut_off(club, code, kind):
    async with Raw(club.url, code) as raw:
        raw.socket.transport.write((kind + b"\x80\0\0\0\0") * 20_000)
        assert await raw.close_code() == CloseCode.FLOOD
        assert len(raw.seen) < 1000


async def test_asking_for_snapshots_over_and_over_is_a_flood_and_the_address_can_still_connect(club, code):
    async with Raw(club.url, code) as raw:
        await raw.ask("hello")
        with contextlib.suppress(ConnectionClosed):
            for _ in range(100):
                await raw.send("watch")
        assert await raw.close_code() == CloseCode.FLOOD
    assert (await club.spectator(code)).phase == "running"


@pytest.mark.config(message_rate=200, message_burst=50)
async def test_moves_that_come_too_fast_are_slowed_and_never_rolled_back(club):
    [wren] = await club.race("Wren")
    actions = ["1a", "undo"] * 30 + list(solution())
    await play(wren, actions)
    [run] = (await club.clients["Wren"].replay(wren.code)).runs
    assert len(run.actions) == len(actions)
    assert len({action.time_ms for action in run.actions}) > 1


@pytest.mark.config(max_unsent_bytes=16_384, message_rate=10**6, message_burst=10**6, max_actions=10**6)
async def test_a_reader_that_stalls_is_cut_off_while_the_race_goes_on(club, server):
    [wren] = await club.race("Wren")
    small = socket.socket()
    small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    small.connect(("127.0.0.1", urlsplit(club.url).port))
    async with Raw(club.url, wren.code, sock=small) as stalled:
        await stalled.enter("watch")
        await wren.until(lambda: wren.spectators == 1)
        stalled.socket.transport.pause_reading()
        while len(server._node.gateway.connections) > 1:
            await play(wren, ["1a", "undo"] * 100)
            # 30 bytes each: the cap, and what the kernel holds, are a small part of this.
            assert wren.me.moves < 20_000
        stalled.socket.transport.abort()
    await play(wren, solution())
    assert wren.me.status == "finished"


@pytest.mark.config(max_racers=4, max_name_length=5, address_players=2, address_rooms=1, chat_rate=3)
async def test_each_limit_is_named_in_its_refusal(club):
    async def refused(request, naming):
        with pytest.raises(Refusal, match=naming):
            await request

    await refused(club.player("Kestrel"), "at most 5 characters")
    [wren] = await club.room("Wren", size=4)
    await refused(club.player("Rook"), "2 new players an hour")
    await refused(club.clients["Wren"].create(Settings(size=4)), "1 new rooms an hour")
    await wren.say("one")
    await refused(wren.say("two"), "3 chat lines a minute")


@pytest.mark.config(max_racers=4)
async def test_a_room_cannot_be_larger_than_the_server_allows(club):
    with pytest.raises(Refusal, match="at most 4 racers"):
        await (await club.player("Wren")).create(Settings(size=5))


@pytest.mark.config(address_connections=2)
async def test_connections_from_one_address_are_limited(server):
    async with Raw(server.url), Raw(server.url):
        with pytest.raises(Refusal, match="2 connections"):
            await Client(server.url).connect()
    await eventually(lambda: not server._node.gateway.connections)
    await Client(server.url).connect()


@pytest.mark.config(allow_origins=("https://club.example",), public_url="https://race.example")
async def test_only_this_servers_pages_and_allowed_sites_may_connect(server):
    for origin in (None, server.url, "https://club.example", "https://race.example"):
        async with Raw(server.url, origin=origin) as raw:
            assert (await raw.ask("hello"))["t"] == "welcome"
    for origin in ("https://other.example", "null", "http://127.0.0.1:1", "http://["):
        with pytest.raises(InvalidStatus, match="403"):
            await Raw(server.url, origin=origin).__aenter__()


async def test_a_socket_without_the_subprotocol_is_told_which_to_use(server):
    with pytest.raises(InvalidStatus) as error:
        await Raw(server.url, subprotocols=None).__aenter__()
    assert b"freecell.v1" in error.value.response.body
    with pytest.raises(InvalidStatus, match="400"):
        await Raw(server.url, subprotocols=["freecell.v0"]).__aenter__()


@pytest.mark.parametrize(
    "request_bytes",
    [
        b"\x16\x03\x01 nonsense\r\n",
        b"GET / HTTP/1.1\r\nno header\r\n\r\n",
        b"GET /" + b"x" * 50_000,
    ],
    ids=["not HTTP", "a bad line", "endless"],
)
async def test_a_request_that_cannot_be_read_gets_a_400(server, request_bytes):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
    writer.write(request_bytes)
    assert (await reader.read()).startswith(b"HTTP/1.1 400")
    writer.close()
    assert (await http(server.url, "/healthz"))[0] == 200


@pytest.mark.parametrize("typed", ["NOSUCH", "no"])
async def test_a_wrong_code_is_not_found(club, typed):
    with pytest.raises(Refusal) as refusal:
        await club.spectator(typed)
    assert refusal.value.code == "not_found"


async def test_slow_requests_to_a_room_that_must_be_read_anew_leave_nothing_behind(club, server):
    code = (await (await club.player("Wren")).create()).code
    async with Raw(club.url, code) as raw:
        assert (await raw.enter("ready"))["code"] == "unexpected"
        [room] = server._node.get(ServedRooms)
        room.log.discard()
        raw.socket.transport.write(frame(t="hint") * 2)
        for _ in range(2):
            await raw.expect("error")
    await eventually(lambda: not list(server._node.get(ServedRooms)))
