"""The bell, being online, invitations, and the way back to one's own rooms."""

import pytest

from freecell_client import TournamentSettings
from freecell_client.links import TournamentLink
from freecell_client.terminal.app import RaceApp
from tests.client.quick_races import start_at_once
from tests.client.terminal.driving import racing, terminal
from tests.support.racing import eventually, play, solution


@pytest.fixture
def rings(monkeypatch):
    heard = []
    monkeypatch.setattr(RaceApp, "bell", lambda _: heard.append("ring"))
    return heard


async def online(screen):
    await eventually(lambda: screen.app.session.inbox)


async def test_the_bell_rings_for_the_start_and_a_rivals_finish_and_a_rematch_has_a_score(club, rings):
    async with racing(club) as (screen, rival):
        assert len(rings) == 1
        await play(rival, solution())
        await eventually(lambda: len(rings) == 2)
        screen.type("fy")
        await screen.shows("r rematch")
        screen.type("r")
        await screen.shows("Score: Magpie 1")
        assert len(rings) == 2


async def test_the_bell_rings_when_the_queue_finds_a_rival(club, rings, monkeypatch):
    start_at_once(monkeypatch)
    async with terminal(club.url, quick=True) as screen:
        await screen.shows("Looking for rivals")
        async with await (await club.player("Magpie")).queue():
            await screen.shows("Rivals found")
        assert len(rings) == 1


async def test_the_bell_rings_for_a_ready_match(club, rings):
    magpie = await club.player("Magpie")
    tournament = await magpie.follow((await magpie.create_tournament(TournamentSettings())).code)
    await tournament.enter()
    async with terminal(club.url, code=TournamentLink(tournament.code)) as screen:
        await screen.shows("Stay on this screen")
        assert not rings
        await tournament.start()
        await eventually(lambda: rings)


async def test_the_mute_is_remembered(club, rings):
    async with terminal(club.url) as screen:
        await screen.shows("Bell on or off")
        screen.type("m")
        await screen.shows("The bell is off.")
    async with racing(club) as (screen, _):
        assert not rings
        screen.type("m")
        await screen.shows("The bell is on.")
        assert len(rings) == 1


async def test_an_invitation_rings_and_can_be_declined_or_accepted_from_another_room(club, rings):
    [magpie], [finch], [wren] = [await club.room(name) for name in ("Magpie", "Finch", "Wren")]
    answers = await club.clients["Magpie"].go_online()
    async with terminal(club.url, code=wren.code) as screen:
        await screen.shows("RACERS 2/8")
        await online(screen)
        await magpie.invite("Heron")
        await screen.shows("Magpie invites you to a race", "ctrl+y accept  ctrl+n decline")
        await eventually(lambda: rings)
        screen.press("ctrl+n")
        await answers.until(lambda: [each.state for each in answers.sent] == ["declined"])
        await screen.hides("invites you")

        screen.type("r")
        await wren.until(lambda: any(racer.ready for racer in wren.racers.values()))
        await finch.invite("Heron")
        await screen.shows("Finch invites you")
        screen.press("ctrl+y")
        await screen.shows("hosted by Finch", "RACERS 2/8")
        await wren.until(lambda: len(wren.racers) == 1)
        screen.type("q")
        await screen.shows("RACE A BOT")


async def test_a_racer_invites_by_name_hears_the_answer_and_seats_an_expert(club):
    inbox = await (await club.player("Magpie")).go_online()
    async with terminal(club.url) as screen:
        await screen.shows("4  Expert")
        await online(screen)
        screen.type("n")
        await screen.shows("Time limit")
        screen.press("enter")
        await screen.shows("i invite")
        screen.type("i")
        await screen.answer("Name of a player", "Magpie")
        await screen.shows("Magpie is invited.")
        await inbox.decline(screen.room.code)
        await screen.shows("Magpie declined.")
        screen.type("b4")
        await screen.shows("Expert bot")


async def test_a_new_name_goes_online(club):
    async with terminal(club.url, None) as screen:
        await screen.answer("What should the others call you?", "Heron")
        await online(screen)
        [magpie] = await club.room("Magpie")
        await magpie.invite("Heron")
        await screen.shows("Magpie invites you")


async def test_the_lobby_leads_back_to_an_unlisted_race_from_another_device(club):
    [elsewhere] = await club.race("Heron", public=False)
    async with terminal(club.url) as screen:
        await screen.shows(elsewhere.code, "Your clock is running")
        screen.press("enter")
        await screen.shows("can move 5")
