"""The Open Graph tags of the links that people share."""

import asyncio
import re
from html.parser import HTMLParser

import pytest

from freecell_protocol.tournaments import TournamentSettings
from freecell_server.store import StoreError
from tests.server.trials.playing import hold, win
from tests.support.racing import play, solution
from tests.support.raw import http

MARKUP = '"><script>x</script>&amp;\\1'


@pytest.fixture(autouse=True)
def patient(request, monkeypatch):
    """A busy machine must not cost a test its preview. The test of a slow store keeps the real wait."""
    if "is_slow" not in request.fixturenames:
        monkeypatch.setattr("freecell_server.transport.previews._PATIENCE", 20)


class Head(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.scripts = {}, 0
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.scripts += tag == "script"
        if (name := attributes.get("property") or attributes.get("name", "")).startswith(("og:", "twitter:")):
            self.tags[name] = attributes["content"]


async def tags(server, path):
    status, _, body = await http(server.url, path)
    head = Head(body.decode())
    assert (status, head.scripts) == (200, 1)
    return head.tags


async def words(server, path):
    found = await tags(server, path)
    return found and f"{found['og:title']} | {found['og:description']}"


async def test_a_rooms_link_follows_its_race_and_a_challenge_waits_for_the_end(server, club):
    wren, rook = await club.room("Wren", "Rook", deal=378)
    room, challenge = f"/r/{wren.code}", f"/ghost/{wren.code}/0"
    found = await tags(server, room.lower())
    assert (found["og:title"], found["twitter:card"]) == ("Race Wren at FreeCell", "summary")
    site = found["og:url"].removesuffix(room)
    assert (await http(server.url, found["og:image"].removeprefix(site)))[1]["Content-Type"] == "image/png"
    assert not re.search(r"\b378\b", await words(server, room))

    await wren.start()
    await wren.started()
    await play(wren, solution(378))
    assert (await words(server, room)).startswith("Watch")
    assert not await tags(server, challenge)

    await rook.forfeit()
    await wren.finished()
    assert re.fullmatch(r"Results .* \| Wren finished in 0:\d\d\.\d\.", await words(server, room))
    assert (await words(server, challenge)).startswith("Can you beat Wren at FreeCell? | Wren finished in 0:")
    for seat in "1", "2", "99", "x":
        assert not await tags(server, f"/ghost/{wren.code}/{seat}")


async def test_peoples_text_stays_text(server, club):
    [room] = await club.room(MARKUP)
    assert (await tags(server, f"/r/{room.code}"))["og:title"] == f"Race {MARKUP} at FreeCell"
    tournament = await club.clients[MARKUP].create_tournament(TournamentSettings(name=MARKUP), ["A", "B"])
    assert await words(server, f"/t/{tournament.code}") == (
        f"{MARKUP} | A single-elimination FreeCell tournament with 2 entrants. It has not started yet."
    )
    trial = await hold(club, name=MARKUP)
    assert (await tags(server, f"/trials/{trial.code}"))["og:title"] == MARKUP


@pytest.mark.parametrize("blind", [False, True], ids=["seen", "blind"])
async def test_a_try_changes_nothing_in_a_trials_preview_and_has_none_of_its_own(server, club, blind):
    trial = await hold(club, blind=blind)
    before = await tags(server, f"/trials/{trial.code}")
    room = await win(trial)
    assert await tags(server, f"/trials/{trial.code}") == before != {}
    for path in f"/r/{room.code}", f"/r/{room.code}/replay", f"/ghost/{room.code}/0":
        assert not await tags(server, path)


async def test_the_daily_deal_has_a_preview(server):
    assert (await tags(server, "/daily"))["og:title"] == "The daily deal"


@pytest.mark.config(address_misses=2)
async def test_pages_and_the_api_share_one_allowance_of_guesses(server, club):
    [room] = await club.room("Wren")
    plain = (await http(server.url, "/r/222222"))[2]
    for path in "/t/new", "/trials/new", f"/r/{room.code}", f"/r/{room.code}":
        assert bool(await tags(server, path)) == path.startswith("/r/")
    assert not await tags(server, "/trials/222222")
    assert (await http(server.url, f"/r/{room.code}"))[2] == plain
    assert (await http(server.url, f"/api/races/{room.code}"))[0] == 429


@pytest.mark.config(address_reads=1)
async def test_a_preview_counts_as_a_read_and_past_that_limit_the_page_is_plain(server, club):
    [room] = await club.room("Wren")
    assert [bool(await tags(server, f"/r/{room.code}")) for _ in range(2)] == [True, False]


@pytest.mark.parametrize("is_slow", [True, False], ids=["slow", "down"])
async def test_a_page_comes_without_its_preview_when_the_store_does_not_answer(server, monkeypatch, is_slow):
    async def read_log(*_, **__):
        if is_slow:
            await asyncio.Event().wait()
        raise StoreError("it is down")

    monkeypatch.setattr(server._node.runtime.store, "read_log", read_log)
    assert not await tags(server, "/r/222222")


async def test_a_kept_preview_is_used_only_while_it_is_true(server, club):
    [room] = await club.room("Wren")
    headers = (await http(server.url, f"/r/{room.code}"))[1]
    assert headers["Cache-Control"] == "private, no-cache"
    assert (await http(server.url, f"/r/{room.code}", If_None_Match=headers["Etag"]))[0] == 304
    await room.cancel()
    assert (await http(server.url, f"/r/{room.code}", If_None_Match=headers["Etag"]))[0] == 200
