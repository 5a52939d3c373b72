"""Sounds, vibration, the flashing title, notifications and the wake lock."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from freecell_protocol.engine import Game
from tests.support.racing import play, solution
from tests.web.browsing import LAPTOP, PHONE, SHORT_DEAL
from tests.web.organising import BIRDS, claimed, organised

pytestmark = pytest.mark.asyncio(loop_scope="session")

RECORDER = Path(__file__).with_name("recorder.js").read_text()
TICK, GO, RIVAL, MATCH = [523], [1047], [880, 587], [784, 1047, 784, 1047, 1319]
WIN = [523, 659, 784, 1047, 1319]
NOTES_FOR_A_RUSH_HOME = """({ run }) => {
    const { sound } = run('alerts/sound.js');
    const before = heard.notes.length;
    for (let card = 0; card < 52; card++) sound('home');
    return heard.notes.length - before;
}"""
AWAKE = "heard.locks.some(lock => !lock.released)"
NOTIFICATIONS = "Notifications when this tab is hidden"


async def on_a_phone(visit, club, path, *, changed="", secure=True):
    """Wren's browser, with the recorder and then the script `changed`. Only `localhost` is secure."""
    url = club.url.replace("127.0.0.1", "localhost") if secure else club.url
    wren = await visit(None, "Wren", url=url, viewport=PHONE, has_touch=True)
    await wren.page.add_init_script(RECORDER + changed)
    await wren.open(path)
    return wren


async def until(visitor, condition):
    await visitor.page.wait_for_function(f"() => {condition}")


async def hears(visitor, notes):
    await until(visitor, f"heard.notes.join().includes('{','.join(map(str, notes))}')")


def box(visitor, name):
    return visitor.page.get_by_role("checkbox", name=name)


async def test_a_racer_hears_the_race_stays_awake_and_a_reload_replays_nothing(visit, club):
    rook, lark = await club.room("Rook", "Lark", deal=SHORT_DEAL, countdown=1)
    wren = await on_a_phone(visit, club, f"/r/{rook.code}")
    await wren.button("I'm ready").tap()
    await until(wren, AWAKE)
    await rook.start()
    await hears(wren, TICK + GO)
    await rook.started()
    await play(rook, solution(SHORT_DEAL))
    await hears(wren, RIVAL)
    assert await wren.page.evaluate("heard.vibrations.length") == 2

    await wren.page.reload()
    await wren.sees_board(Game.new(SHORT_DEAL).board)
    await wren.page.evaluate("setHidden(true), setHidden(false)")
    await until(wren, f"heard.locks.length === 2 && {AWAKE}")
    assert await wren.page.evaluate("[heard.notes, heard.vibrations, heard.asked]") == [[], [], 0]
    await wren.win(SHORT_DEAL)
    await hears(wren, WIN)
    assert await wren.page.evaluate(NOTES_FOR_A_RUSH_HOME, await wren.registry()) <= 2
    await lark.forfeit()
    await until(wren, f"!{AWAKE}")


async def test_a_spectator_is_left_alone_and_over_plain_http_the_mute_is_remembered(visit, club):
    [rook] = await club.room("Rook")
    wren = await on_a_phone(visit, club, f"/r/{rook.code}?watch", secure=False)
    await wren.page.get_by_role("heading").first.tap()
    await rook.start()
    await rook.started()
    await play(rook, solution())
    await wren.sees("Replay")
    assert await wren.page.evaluate("[heard.notes, heard.vibrations, heard.locks]") == [[], [], []]

    await wren.go("/me")
    await wren.sees("only over HTTPS")
    await expect(box(wren, NOTIFICATIONS)).to_be_disabled()
    await box(wren, "Sounds").uncheck()
    [rook] = await club.room("Rook")
    await wren.open(f"/r/{rook.code}")
    await wren.button("I'm ready").tap()
    await rook.start()
    await until(wren, "heard.vibrations.length")
    assert await wren.page.evaluate("heard.notes") == []
    await wren.page.set_viewport_size(LAPTOP)
    await expect(wren.button("Mute")).to_have_attribute("aria-pressed", "true")
    await wren.press("Mute")
    await until(wren, "heard.notes.length")


async def test_a_hidden_tab_is_called_to_check_in_and_to_its_match(visit, club):
    tournament = await organised(club, BIRDS[:2], name="Club night")
    entries = [await claimed(club, tournament, name) for name in BIRDS[:2]]
    wren = await on_a_phone(visit, club, "/me")
    await box(wren, NOTIFICATIONS).check()
    await until(wren, "heard.asked === 1 && heard.notifications.length === 1")
    await wren.go(f"/t/{tournament.code}")
    await wren.sees("You are registered")
    title = await wren.page.title()
    assert not await wren.page.evaluate(AWAKE)

    await wren.page.evaluate("setHidden(true)")
    await tournament.open_check_in()
    await until(wren, "document.title === '● Check-in is open'")
    await hears(wren, MATCH)
    for entry in entries:
        await entry.check_in()
    await until(wren, "heard.notifications[1].closed")
    assert await wren.page.title() == title
    await wren.page.evaluate("setHidden(false)")
    await until(wren, AWAKE)

    await wren.page.evaluate("setHidden(true)")
    await tournament.start()
    await until(wren, "document.title === '● Your match is ready'")
    await wren.button("I'm ready").wait_for()
    await wren.page.evaluate("heard.notifications[2].onclick(), setHidden(false)")
    assert (await wren.page.title()).startswith("Your match · ")
    assert await wren.page.evaluate("[heard.focused, heard.notifications.length]") == [1, 3]


async def test_a_browser_that_lacks_them_all_says_so_and_still_flashes_its_title(visit, club):
    lacking = """
        delete window.AudioContext; delete window.Notification;
        delete Navigator.prototype.vibrate; delete Navigator.prototype.wakeLock;"""
    wren = await on_a_phone(visit, club, "/me", changed=lacking)
    for words in "cannot play them", "cannot vibrate", "cannot show them":
        await wren.sees(words)
    [rook] = await club.room("Rook")
    await wren.go(f"/r/{rook.code}")
    await wren.button("I'm ready").tap()
    await wren.page.evaluate("setHidden(true)")
    await (await club.player("Lark")).join(rook.code)
    await until(wren, "document.title === '● Lark has joined'")
    await rook.start()
    await until(wren, "document.title === '● Your race has started'")


async def test_notifications_that_throw_and_a_refused_wake_lock_break_nothing(visit, club):
    android = """
        window.Notification = class extends Notification { constructor() { throw new TypeError() } };
        navigator.wakeLock.request = () => Promise.reject(new DOMException('', 'NotAllowedError'));"""
    wren = await on_a_phone(visit, club, "/me", changed=android)
    await box(wren, NOTIFICATIONS).click()
    await wren.sees("cannot show them from a page")
    await expect(box(wren, NOTIFICATIONS)).not_to_be_checked()

    [rook] = await club.room("Rook")
    await wren.go(f"/r/{rook.code}")
    await wren.button("I'm ready").tap()
    await wren.page.evaluate("localStorage['freecell.alerts'] = '{\"notifications\": true}', setHidden(true)")
    await rook.start()
    await until(wren, "document.title === '● Your race has started' && heard.vibrations.length")
    await hears(wren, GO)
