from rich.text import Text

from freecell_client import Client, Settings, identity
from freecell_client.terminal.screens.page import Page
from tests.client.terminal.driving import terminal
from tests.support.network import Relay
from tests.support.racing import eventually


async def test_a_taken_name_is_asked_for_again_and_the_next_is_remembered(club):
    await club.player("Magpie", token="m" * 32)
    async with terminal(club.url, None) as screen:
        await screen.answer("What should the others call you?", "magpie")
        await screen.answer("is taken; choose another", "Heron")
        await screen.shows("RACE A BOT", "Heron at")
    assert identity.known_name(club.url) == identity.usual_name("http://another.invalid") == "Heron"


async def test_an_identity_comes_from_a_browser_and_goes_back_to_one(club):
    browser = await club.player("Magpie", token="m" * 32)
    link = f"{club.url}/link#token={browser.token}"
    async with terminal(club.url, None) as screen:
        await screen.shows("private link")
        screen.paste(link)
        await screen.shows("/link#")
        screen.press("enter")
        await screen.shows("Magpie at")
        screen.type("i")
        await screen.shows("/link#token=•••")
        screen.type("ys")
        await screen.shows(link)
        assert screen.app.clipboard == link
    async with Client(club.url, identity.known_name(club.url)) as next_time:
        assert next_time.player == browser.player


async def test_the_room_list_is_live_and_leads_into_a_room_and_back(club):
    async with terminal(club.url) as screen:
        await screen.shows("No rooms yet")
        [host] = await club.room("Magpie")
        await screen.shows(host.code, "Magpie", "1/8")
        screen.press("enter")
        await screen.shows("RACERS 2/8", f"{club.url}/r/{host.code}", "Deal 1")
        screen.type("q")
        await screen.shows("RACE A BOT", "1/8")
        assert [racer.name for racer in host.standings] == ["Magpie"]


async def test_a_wrong_code_is_explained_and_a_link_to_a_started_race_leads_to_watching(club):
    [host] = await club.race("Magpie")
    async with terminal(club.url) as screen:
        await screen.shows("Join by code")
        screen.click(screen.find("Join by code"))
        await screen.answer("Room code or link:", "nosuch")
        await screen.shows("There is no room NOSUCH")
        screen.paste(f"{club.url}/r/{host.code}")
        await screen.shows("This race has started, so you are watching.", "boards live")


async def test_the_host_sets_the_rules_seats_and_removes_racers_and_counts_down(club):
    async with terminal(club.url) as screen:
        await screen.shows("New room")
        screen.type("n")
        await screen.shows("Time limit")
        screen.press("down", "down", "e")
        await screen.answer("Deal (number):", "617")
        screen.press("down", "right", *["down"] * 6, "e")
        await screen.answer("Countdown (seconds):", "61")
        await screen.shows("That must be at most 60.")
        screen.type("e")
        await screen.answer("Countdown (seconds):", "59")
        screen.press("enter")
        await screen.shows("Deal 617", "hints on", "RACERS 1/8")
        assert screen.room.info.settings == Settings(deal=617, hints=True, countdown=59)

        guest = await (await club.player("Magpie")).join(screen.room.code)
        await screen.shows("Magpie")
        screen.press("down")
        screen.type("x")
        await screen.shows("Remove Magpie? (y/n)")
        screen.type("yb3")
        await screen.shows("Hard bot", "RACERS 2/8")
        assert guest.seat is None
        screen.click(screen.find("s start"))
        await screen.shows("Starting in")
        screen.type("ky")
        await screen.shows("The host cancelled this room.")


async def test_chat_goes_both_ways_and_its_letters_are_not_commands(club):
    [host] = await club.room("Magpie")
    async with terminal(club.url, code=host.code) as screen:
        await screen.shows("Press r when you are ready")
        screen.type("t")
        await screen.answer("Say:", "quick, ready?")
        await host.until(lambda: host.chat)
        assert (host.chat[0].text, screen.room.me.ready) == ("quick, ready?", False)
        await host.say("always")
        await screen.shows("Magpie: always")
        await host.remove(screen.room.seat)
        await screen.shows("You no longer have a seat")


async def test_the_start_takes_a_reader_of_the_help_to_the_cards(club):
    [host] = await club.room("Magpie")
    async with terminal(club.url, code=host.code) as screen:
        await screen.shows("RACERS 2/8")
        screen.type("r?")
        await screen.shows("How to play", "keep your seat")
        await host.ready()
        await screen.shows("can move 5")


async def test_one_key_starts_a_race_against_a_bot(club):
    async with terminal(club.url) as screen:
        await screen.shows("RACE A BOT")
        screen.type("11")
        await screen.shows("Easy bot")
        await eventually(lambda: screen.room.phase != "open")
        assert len(screen.app.screen_stack) == 3


async def test_a_practice_deal_can_be_left_and_taken_up_again(club):
    async with terminal(club.url) as screen:
        await screen.shows("Practise a deal")
        screen.type("p")
        await screen.answer("Deal number", "0")
        await screen.shows("A deal is a number from 1 to")
        screen.type("p")
        await screen.answer("Deal number", "11982")
        await screen.shows("#11982", "Deal 11982 cannot be won.", "can move 5")
        screen.type("1aqy")
        await screen.shows("RACE A BOT", f"return to {screen.room.code}")
        screen.type("r")
        await screen.shows("#11982", "1 move ")


async def test_any_page_can_send_a_player_to_a_room_and_fetch_them_back(club):
    [host] = await club.room("Magpie")
    returns = []

    class Between(Page):
        def status(self):
            return Text(f"Back {len(returns)} times")

        async def play(self):
            returns.append(await self.navigator.enter(host.code, seated=True))

    async with terminal(club.url) as screen:
        await screen.app.push_screen(between := Between())
        between.attempt(between.play)
        await screen.shows("RACERS 2/8")
        screen.type("?")
        await screen.shows("How to play")
        screen.app.call_later(screen.app.last_page.close)
        await screen.shows("Back 1 times")
        await eventually(lambda: screen.room.connection == "closed")


async def test_the_lobby_says_when_the_server_is_lost_and_recovers(club, monkeypatch):
    monkeypatch.setattr("freecell_client.terminal.session._LIST_PATIENCE", 0)
    monkeypatch.setattr("freecell_client.terminal.screens.lobby._RETRY_SECONDS", 0.05)
    async with Relay(club.url) as relay, terminal(relay.url) as screen:
        await screen.shows("No rooms yet")
        relay.cut()
        await screen.shows("The server cannot be reached")
        [host] = await club.room("Magpie")
        relay.restore()
        await screen.shows(host.code)
