"""Signing in, invitations and moderators' acts, as the commands and the terminal show them."""

import json

import pytest

from freecell_client import Client, identity
from freecell_client.links import read_invitation, read_pairing
from freecell_protocol import to_server
from freecell_protocol.links import invitation_link
from freecell_protocol.moderation import LineRef
from freecell_server.features.moderation.commands import appoint
from tests.client.terminal.driving import terminal
from tests.client.terminal.test_commands import only_line, run

PASSWORD = " four free cells "


@pytest.fixture
async def owner(server):
    async with Client(server.url, "Owl") as client:
        await appoint(server._node, "Owl")
        yield client


@pytest.fixture
def other_device(monkeypatch, tmp_path_factory):
    return lambda: monkeypatch.setenv("FREECELL_CONFIG_DIR", str(tmp_path_factory.mktemp("device")))


@pytest.fixture(autouse=True)
def prompt_hashing(monkeypatch):
    """The server's own process for this has the lowest priority, so it crawls on a busy machine."""

    async def here(_, work, argument):
        return work(argument)

    monkeypatch.setattr("freecell_server.runtime.workers.Worker.run", here)


@pytest.fixture(autouse=True)
def prompt_lobby(monkeypatch):
    monkeypatch.setattr("freecell_client.terminal.screens.lobby._EVENTS_SECONDS", 0.2)


@pytest.mark.parametrize(
    "typed", ["", "K7QX", "http://h/pair", "http://h/r/K7QX4M#code=K7QX-4MBD", "http://["]
)
def test_what_is_no_code_is_refused_without_being_repeated(typed):
    for reader in read_pairing, read_invitation:
        with pytest.raises(ValueError, match="that is not a") as refused:
            reader(typed)
        assert "http" not in str(refused.value)


async def test_a_name_goes_to_other_devices_by_password_and_by_pairing(server, other_device):
    at = {"FREECELL_URL": server.url}
    assert "not played" in only_line(await run("pair", env=at))
    wren = await identity.sign_in(server.url, "Wren")
    assert "missing" in only_line(await run("password", env=at))
    assert (await run("password", env=at, input=f"{PASSWORD}\n")).exit_code == 0

    other_device()
    assert "password" in only_line(await run("sign-in", "Wren", env=at, input="a wrong guess\n"))
    assert "You are Wren" in (await run("sign-in", "wren", env=at, input=f"{PASSWORD}\n")).stdout
    pairing = json.loads((await run("pair", "--json", env=at)).stdout)

    other_device()
    link = f"{server.url}/pair#code={pairing['code']}"
    assert json.loads((await run("sign-in", link, "--json")).stdout)["name"] == "Wren"
    assert pairing["code"] not in only_line(await run("sign-in", "--code", pairing["code"], env=at))
    devices = (await wren.account.read()).devices
    assert [each.label for each in devices] == [identity.DEVICE] * 3

    await wren.account.sign_out(devices[-1].id)
    assert "freecell-race sign-in" in only_line(await run("pair", env=at))


async def test_commands_create_players_by_invitation_and_say_when_an_event_is_unlisted(server, owner):
    act = owner.moderation.act
    await act(to_server.SetCommunity(sign_up="invitation", listed_by="trusted", reason="spam"))
    code = (await act(to_server.InviteNewcomers(uses=4, reason="friends"))).code
    link = invitation_link(server.url, code)
    assert "--invitation" in only_line(await run("trial", "create", "--url", server.url))
    for kind in "trial", "tournament":
        created = await run(kind, "create", "--url", server.url, env={"FREECELL_INVITATION": code})
        assert (created.exit_code, "list" in created.stderr) == (0, True)
    raced = await run("bots", "--count", "1", "--deal", "1", "--pace", "0", "--invitation", link)
    assert raced.exit_code == 0

    async with terminal(server.url, None) as screen:
        await screen.answer("call you", "Heron")
        await screen.shows("needs an invitation")
        screen.paste(link)
        await screen.shows(code)
        screen.press("enter")
        await screen.answer("You are invited", "Heron")
        await screen.shows("Heron at")


async def test_a_taken_name_signs_in_by_its_password_and_is_told_when_it_is_signed_out(server, other_device):
    wren = await identity.sign_in(server.url, "Wren")
    await wren.account.set_password(PASSWORD)
    other_device()
    async with terminal(server.url, None) as screen:
        await screen.answer("call you", "Wren")
        await screen.shows("is taken", "ctrl+p")
        screen.press("ctrl+p")
        await screen.shows("The password of Wren")
        screen.type(PASSWORD)
        await screen.shows("•" * len(PASSWORD))
        screen.press("enter")
        await screen.shows("Wren at")

        await screen.app.session.client.account.sign_out()
        await screen.shows("signed out", "s sign in")
        screen.type("s")
        await screen.shows("call you")
        screen.press("ctrl+p")
        await screen.shows("Your pairing or recovery code")
        screen.type(code := (await wren.account.pairing()).code)
        await screen.shows("•" * len(code))
        screen.press("enter")
        await screen.shows("Wren at")
        await screen.hides("signed out")


async def test_a_moderators_acts_show_in_the_room_and_the_lobby(club, owner):
    act = owner.moderation.act
    [rival] = await club.room("Magpie")
    async with terminal(club.url, code=rival.code) as screen:
        heron = screen.app.session.client.player.id
        await rival.say("rude words")
        await rival.say("kind words")
        await screen.shows("rude words", "kind words")
        rude = screen.room.chat[0]
        await act(
            to_server.HideLine(LineRef(kind="room", code=rival.code, n=rude.n, at=rude.at), reason="rude")
        )
        await screen.hides("rude words")

        await act(to_server.Mute(heron, reason="shouting"))
        screen.type("t")
        await screen.answer("enter done", "hello")
        await screen.shows("muted you", "shouting")
        await act(to_server.CallOff("room", rival.code, reason="spam"))
        await screen.shows("A moderator cancelled this room")
        screen.type("q")
        await screen.shows("NOTICE", "shouting", "x dismiss")
        screen.type("x")
        await screen.hides("NOTICE")
        assert (await screen.app.session.client.me()).notices == []

        await act(to_server.Ban(heron, reason="trolling"))
        await screen.shows("banned", "trolling")
