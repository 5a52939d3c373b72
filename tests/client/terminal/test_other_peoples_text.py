"""A server that is not ours may send anything, so these names go past the real one's checks."""

import pytest
from rich.cells import cell_len

from freecell_client.sanitise import sanitise
from freecell_client.terminal.text_layout import fit
from tests.client.terminal.driving import terminal
from tests.client.terminal.test_commands import run
from tests.support.racing import play, solution

NAME = "[/b]\x1b[2J\u202e[@click=app.quit]鳥鳥\n:bird:\x9b鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥鳥"
SHOWN = "[/b][2J["


@pytest.fixture(autouse=True)
def careless_server(monkeypatch):
    monkeypatch.setattr("freecell_server.features.players.service.clean_name", lambda name, _: name)
    monkeypatch.setattr("freecell_server.features.chat.service.plain", lambda text: text)


async def check(screen, *words):
    await screen.shows(SHOWN, *words)
    assert all(line.isprintable() and cell_len(line) == 80 for line in screen.lines), screen.lines


async def test_names_and_chat_stay_text_on_every_screen(club):
    [host] = await club.room(NAME)
    assert host.me.name == NAME
    async with terminal(club.url) as screen:
        await check(screen, "1/8  open")
        screen.press("enter")
        await host.say("[red]\x1b]0;title\x07 $x [/]")
        await check(screen, "hosted by", "[red]]0;title $x [/]")
        await host.start()
        await check(screen, "can move")
        screen.type("fy")
        await check(screen, "You forfeited")
        await host.forfeit()
        await check(screen, "RESULTS")


@pytest.mark.config(quick_offer_seconds=0)
@pytest.mark.usefixtures("every_draw_is_deal_1")
async def test_a_name_stays_text_as_a_ghost_in_a_review_and_in_the_records(club):
    winner, rook = await club.race(NAME, "Rook", deal=None, spectator_delay=60)
    await play(winner, solution())
    await rook.forfeit()
    await rook.rated()
    for command in (["leaderboard"], ["player", "Rook"], ["best-times", "1"], ["review", rook.code]):
        printed = (await run(*command, "--url", club.url)).stdout
        assert SHOWN in printed
        assert printed.replace("\n", "").isprintable()
    async with terminal(club.url, quick=True) as screen:
        await check(screen, "The ghost of")
        screen.type("g")
        await screen.shows("can move", "… ghost")
        await screen.room.until(lambda: screen.room.racers[0].status == "finished")
        screen.type("fy")
        await check(screen, "… (ghost)", "The time to beat")
        screen.type("v")
        await screen.shows("13 home")
        screen.press("down")
        await check(screen, "… (ghost)", "13 home")


async def test_a_refusal_and_a_question_stay_text(club):
    await club.player(NAME, token="m" * 32)
    async with terminal(club.url) as screen:
        await screen.shows("Identity")
        screen.app.screen.attempt(lambda: screen.app.session.become(NAME))
        await check(screen, "The name")
        screen.app.screen.confirm(NAME, screen.app.exit)
        await check(screen, "y yes")
        screen.type("n")
        screen.app.screen.ask(NAME, print)
        await check(screen, "esc cancel")


@pytest.mark.parametrize("text", ["鳥" * 9, "a鳥" * 9, "e\u0301" * 20, "👩\u200d🚀" * 9, "❤\ufe0f" * 20, ""])
@pytest.mark.parametrize("width", [0, 1, 2, 7, 8])
def test_any_name_fits_its_column_exactly(text, width):
    assert cell_len(fit(text, width)) == width


def test_a_tower_of_accents_is_cut_down():
    assert sanitise("e" + "\u0301" * 400) == "e\u0301\u0301\u0301"
