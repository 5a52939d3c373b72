"""Quick races, ratings and ghosts on the screen."""

from functools import partial

import pytest

from freecell_client import Settings
from freecell_client.links import read_link
from freecell_protocol.rooms import Ghost
from freecell_server.features.results.folds import Folds
from tests.client.quick_races import start_at_once
from tests.client.terminal.driving import terminal
from tests.support.network import Relay
from tests.support.racing import play, solution

pytestmark = pytest.mark.usefixtures("every_draw_is_deal_1")


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    start_at_once(monkeypatch)
    monkeypatch.setattr("freecell_server.features.rooms.service.Settings", partial(Settings, countdown=0))


async def test_a_quick_race_needs_no_key_changes_ratings_and_leads_to_another(club):
    async with terminal(club.url, quick=True) as screen:
        await screen.shows("Looking for rivals", "Nobody else is waiting.")
        rival = await (await club.player("Magpie")).quick_race()
        await rival.started()
        await screen.shows("can move")
        screen.type_moves(solution())
        await screen.shows("You finished", "n quick race")
        await rival.forfeit()
        await screen.shows("Your rating: 1500 → 1605 (+105), provisional.", "1395? -105", "q leave")
        screen.type("n")
        await screen.shows("Looking for rivals")
        screen.press("escape")
        await screen.shows("RACE A BOT")


async def test_someone_who_is_stood_up_is_told_and_queued_again(club):
    absent = await club.player("Finch")
    async with terminal(club.url) as screen:
        await screen.shows("Quick race")
        screen.type("f")
        async with await absent.queue() as queue:
            room = await absent.join(await queue.matched())
        await screen.shows("Rivals found", "Rated", "Waiting for 1 racer to be ready.")
        await room.leave()
        await screen.shows("Your rivals did not come", "Looking for rivals")
        rival = await (await club.player("Magpie")).quick_race()
        await screen.shows("can move")
        assert screen.room.code == rival.code != room.code


@pytest.mark.config(quick_offer_seconds=0)
async def test_someone_alone_takes_the_offered_ghost_and_then_the_bot(club, server):
    [wren] = await club.race("Wren", deal=None)
    await play(wren, solution())
    await server._node.get(Folds).run()
    async with terminal(club.url, quick=True) as screen:
        await screen.shows("A medium bot", "The ghost of Wren, who won in")
        screen.type("g")
        await screen.shows("can move", "Wren ghost")
        assert "away" not in screen.text
        screen.type("fy")
        await screen.shows("The time to beat is Wren's recorded")
        screen.type("n")
        await screen.shows("A medium bot")
        screen.type("b")
        await screen.shows("Medium bot")


@pytest.mark.config(quick_offer_seconds=0)
async def test_nothing_is_offered_while_the_server_is_away(club):
    async with Relay(club.url) as network, terminal(network.url, quick=True) as screen:
        await screen.shows("A medium bot")
        network.cut()
        await screen.shows("econnecting")
        assert "A medium bot" not in screen.text
        network.restore()
        await screen.shows("A medium bot")


async def test_a_challenge_link_races_that_run_and_the_results_lead_to_your_own(club):
    [wren] = await club.race("Wren")
    await play(wren, solution())
    async with terminal(club.url, code=read_link(f"{club.url}/ghost/{wren.code}/0")) as screen:
        await screen.shows("can move", "Wren ghost")
        assert screen.room.racers[0].ghost == Ghost(wren.code, 0)
        await screen.room.until(lambda: screen.room.racers[0].status == "finished")
        first = screen.room.code
        await play(screen.room, solution()[:10])
        screen.type("fy")
        await screen.shows("Wren (ghost)", link := f"{club.url}/ghost/{first}/1")
        screen.press("down")
        screen.type("cg")
        await screen.shows("Race this run by Heron as a ghost?")
        assert screen.app.clipboard == link
        screen.type("y")
        await screen.shows("can move", "Heron ghost", "Heron you")
        assert screen.room.racers[0].ghost == Ghost(first, 1)
        screen.type("1afy")
        await screen.shows("Heron (ghost)", "forfeited")
        assert "Challenge a friend" not in screen.text


async def test_one_key_makes_a_new_room_rated_until_a_bot_is_seated(club):
    async with terminal(club.url) as screen:
        await screen.shows("New room")
        screen.type("n")
        await screen.shows("Not rated: spectator delay under 60 s. Press r")
        screen.type("r")
        await screen.shows("Rated, unless a bot is seated.")
        screen.press("enter")
        await screen.shows("RACERS 1/8", "Rated")
        assert screen.room.info.settings == Settings(spectator_delay=60)
        screen.type("b1")
        await screen.shows("Not rated: a bot or a ghost has a seat")


async def test_a_host_gets_a_caster_link(club):
    async with terminal(club.url) as screen:
        await screen.shows("New room")
        screen.type("n")
        await screen.shows("Caster link")
        screen.type("r")
        screen.press("pagedown", "pagedown", "right")
        await screen.shows("Rated, unless you race")
        screen.type("w")
        await screen.shows("?watch#caster=")
        screen.type("c")
        await screen.shows("Copied")
        assert screen.app.clipboard.startswith(f"{club.url}/r/{screen.room.code}?watch#caster=")
        await club.spectator(screen.room.code, caster_key=read_link(screen.app.clipboard).caster_key)


async def test_a_caster_link_pasted_in_the_lobby_watches_live(club):
    [host] = await club.race("Magpie", spectator_delay=600, caster=True)
    async with terminal(club.url) as screen:
        await screen.shows("New room")
        screen.paste(f"{club.url}/r/{host.code}?watch#caster={club.caster_key}")
        await screen.shows("boards live")
