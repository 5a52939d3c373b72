"""What a visitor leaves is freed at once. A node's full collections are rare, so cycles would pile up."""

import gc

import pytest

from freecell_client import TournamentSettings
from freecell_server.features.rooms.audience import Audience
from freecell_server.features.rooms.served_room import ServedRoom
from freecell_server.features.tournaments.followers import Followers
from freecell_server.runtime.tasks import Refresher
from freecell_server.transport.http_connection import HttpConnection
from freecell_server.transport.session import Session
from freecell_server.transport.websocket import WebSocket
from tests.support.racing import eventually, play, solution
from tests.support.raw import Raw, http


@pytest.fixture
def store_options(tmp_path):
    return {"redis_url": None, "data_dir": tmp_path, "prefix": ""}


@pytest.fixture
def alive():
    """Gives the names of those among some classes that have an instance which this test made."""
    gc.freeze()
    gc.disable()
    yield lambda *kinds: {type(each).__name__ for each in gc.get_objects() if type(each) in kinds}
    gc.enable()
    gc.unfreeze()


@pytest.mark.parametrize("path", ["/", "/api/rooms", "/api/races/BBBBBB", "/nowhere"])
async def test_a_closed_http_connection_is_freed(server, alive, path):
    await http(server.url, path)
    await eventually(lambda: not alive(HttpConnection))


async def test_an_upgraded_connection_and_then_its_socket_are_freed(server, alive):
    async with Raw(server.url) as raw:
        await raw.ask("hello")
        assert alive(HttpConnection, WebSocket, Session) == {"WebSocket", "Session"}
    await eventually(lambda: not alive(WebSocket, Session))


async def test_a_room_that_everyone_has_left_is_freed(club, alive):
    [wren] = await club.race("Wren", spectator_delay=5)
    async with wren, await club.spectator(wren.code):
        await play(wren, solution())
        await wren.finished()
        assert alive(ServedRoom, Audience) == {"ServedRoom", "Audience"}
    await eventually(lambda: not alive(ServedRoom, Audience))


async def test_a_player_who_has_gone_offline_is_freed(club, alive):
    async with await (await club.player("Wren")).go_online():
        assert alive(Refresher)
    await eventually(lambda: not alive(Refresher, Session))


async def test_a_tournament_that_nobody_follows_is_freed(club, alive):
    organiser = await club.player("Wren")
    created = await organiser.create_tournament(TournamentSettings())
    async with await organiser.follow(created.code):
        assert alive(Followers)
    await eventually(lambda: not alive(Followers))
