"""The SDK with wrong arguments, an answer that is not the server's, and unlucky timing."""

import asyncio

import pytest

from freecell_client import Cancelled, Client, Refusal, TournamentSettings, Unreachable
from freecell_client.sdk import keyring
from freecell_client.sdk.address import Address


@pytest.fixture
async def portal():
    """The address of something that answers every request with a sign-in page."""

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<h1>Caf\xe9 Wi-Fi</h1>")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as listener:
        yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"


async def test_a_sign_in_page_is_unreachable_and_the_next_node_is_tried(portal, server):
    for read in Client(portal).race, Client(portal).moves:
        with pytest.raises(Unreachable, match="is not answering as a FreeCell Race server"):
            await read("K7QX4M")
    assert (await Client([portal, server.url], spread=False).leaderboard()).total == 0


async def test_a_wrong_argument_is_refused_in_plain_words(club):
    [room] = await club.room("best")
    client = club.clients["best"]
    for words, requests in {
        "name cannot be empty": [client.player_page(""), client.best_times(""), client.rivals(" ")],
        "there is no seat -1": [client.race_ghost(room.code, -1), room.remove(-1), room.analyse([-1])],
        "format is one of single, double": [client.create_tournament(TournamentSettings(format="ladder"))],
        "'grandmaster'.*strength": [room.add_bot("grandmaster")],
    }.items():
        for request in requests:
            with pytest.raises(Refusal, match=words):
                await request


async def test_a_spectator_who_sits_while_waiting_is_told_of_a_cancellation(club):
    [host] = await club.room("Wren")
    room = await (await club.player("Rook")).watch(host.code)
    waiting = asyncio.create_task(room.started())
    await room.sit()
    await host.cancel()
    with pytest.raises(Cancelled):
        await waiting


def test_two_first_uses_of_a_name_at_once_share_one_token(monkeypatch):
    addresses = [Address.parse("http://127.0.0.1:1"), Address.parse("http://127.0.0.1:2")]

    def overtaken():
        monkeypatch.setattr(keyring, "new_token", lambda: "first")
        assert keyring.token_for(addresses, "Wren") == "first"
        return "second"

    monkeypatch.setattr(keyring, "new_token", overtaken)
    assert keyring.token_for(addresses, "Wren") == "first"
    assert [path.read_text() for path in (keyring.config_dir() / "tokens").iterdir()] == ["first\n"] * 2


def test_a_token_is_kept_on_a_disk_that_has_no_links(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("os.link", refuse)
    addresses = [Address.parse("http://127.0.0.1:1")]
    assert keyring.token_for(addresses, "Wren") == keyring.token_for(addresses, "Wren")


async def test_bytes_that_are_not_text_are_refused_wherever_they_are_given(club):
    [room] = await club.room("Wren")
    for given in {"name": "\udcff"}, {"token": "\udcff"}:
        with pytest.raises(Refusal, match="cannot be sent"):
            Client(club.url, **given)
    for ask in room.say, club.clients["Wren"].player_page:
        with pytest.raises(Refusal, match="cannot be sent"):
            await ask("\udcff")
