import pytest

from freecell_client import Client, TrialSettings
from freecell_client.links import TrialLink
from tests.client.terminal.driving import terminal
from tests.client.trials import pass_the_close, take_try, winning_line

pytestmark = pytest.mark.usefixtures("easy_deals")


async def test_a_trial_is_played_from_the_lobby_to_the_review(site):
    rook = Client(site.url, "[b]Rook", bot=True)
    settings = TrialSettings(name="[i]Winter", deals=2, tries=2, countdown=0, window=600)
    code = (await rook.create_trial(settings)).code
    await take_try(rook, code, 1)
    async with terminal(site.url) as screen:
        await screen.shows("[i]Winter", "trial open")
        screen.press("enter")
        await screen.shows("2 deals, with 2 tries of 15 min at each", "[b]Rook bot", "start deal 1", " left")
        screen.press("enter")
        await screen.shows("Deal 1 of 2", "can move", "leader [b]Rook bot", "━ 52")
        assert not any(word in screen.text for word in ("#", "None", "hint", "talk"))
        screen.type("fy")
        await screen.shows("You gave up.", "n try deal 1 again")
        assert not any(word in screen.text for word in ("#", "None", "rematch", "v review", "ghost"))
        screen.type("n")
        await screen.shows("Deal 1 of 2, try 2", "can move")
        screen.type_moves(winning_line(screen.room))
        await screen.shows("Solved in", "You are 1st of 2", "1 of 2 deals solved", "n start deal 2")
        screen.type("n")
        await screen.shows("Deal 2 of 2", "No pace to chase")
        screen.type("qy")
        await screen.shows("✓ 15:", "running", "resume deal 2", "Heron you")
        screen.press("enter")
        await screen.shows("can move")

        await pass_the_close(site, code)
        await screen.shows("The trial closed.", "You had 0 cards home.")
        assert "1st" not in screen.text
        screen.type("q")
        deals = (await rook.trial(code).read()).deals
        await screen.shows("This trial has closed.", f"#{deals[0]}")
        screen.press("up", "enter")
        await screen.shows(f"#{deals[0]}", "v review")
        assert "rematch" not in screen.text
        screen.type("q")
        await screen.shows("w a player's run")
        screen.type("w")
        await screen.answer("Whose run of deal 1?", "[b]Rook")
        await screen.shows("RESULTS", "[b]Rook")


async def test_the_daily_deal_has_a_bot_to_chase_a_streak_and_a_line_to_share(server):
    async with terminal(server.url) as screen:
        await screen.shows("Daily deal")
        screen.type("d")
        await screen.shows("3 tries left", "enter start")
        screen.press("enter")
        await screen.shows("Starting in", "sealed until the close")
        await screen.shows("can move", "bot Medium bot")
        screen.type_moves(winning_line(screen.room))
        await screen.shows("Streak: 1 day", "FreeCell Race, Daily deal", "nothing left to play")
        screen.type("cq")
        await screen.shows("STANDINGS", "Heron you", "Streak: 1 day", "FreeCell Race, Daily deal")
        assert ": solved in" in screen.app.clipboard


async def test_the_server_says_who_may_play_and_a_cancellation_ends_a_try(club):
    wren = await club.player("Wren")
    code = (await wren.create_trial(TrialSettings(open=False, blind=True, countdown=0))).code
    async with terminal(club.url) as screen:
        await screen.shows("Join by code")
        screen.paste(code)
        await screen.shows("This trial is by invitation", "A blind trial has no standings")
        assert "enter start" not in screen.text
        await wren.trial(code).invite(["Heron"])
        await screen.shows("enter start deal 1")
        screen.press("enter")
        await screen.shows("can move")
        await wren.trial(code).cancel()
        await screen.shows("An organiser cancelled the trial.", "This trial was cancelled.")


async def test_someone_with_no_name_pages_through_the_standings(club, monkeypatch):
    for module in "app", "screens.trial":
        monkeypatch.setattr(f"freecell_client.terminal.{module}.PAGE_ROWS", 1)
    wren, rook = await club.player("Wren"), await club.player("Rook")
    code = (await wren.create_trial(TrialSettings(deals=1, countdown=0))).code
    await take_try(wren, code)
    await take_try(rook, code, win=False)
    async with terminal(club.url, None, watching=TrialLink(code)) as screen:
        await screen.shows("You are watching", "1 Wren", "2 in all")
        screen.press("right")
        await screen.shows("2 Rook")
