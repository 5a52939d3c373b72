"""How long Chromium takes to show the home page and a room's lobby over a slow connection."""

import asyncio
import time

from tests.support.racing import Club
from tests.web.browsing import PHONE, Visitor, chromium

from ..report import Headline
from ..slow_link import DOWN, ROUND_TRIP, SlowLink
from ..wire import Shortfall

_COLUMNS = ("home", "home, warm", "lobby", "lobby, warm")
_LABELS = {"seconds": "seconds", "requests": "requests", "kb": "kB received"}
_QUIET_SECONDS = 1.0
_NOTE_THE_BUTTON = """
new MutationObserver((_, observer) => {
  if (![...document.querySelectorAll("button")].some((each) => each.textContent.trim() === LABEL)) return;
  window.shownAt = Date.now() / 1000;
  observer.disconnect();
}).observe(document, { childList: true, subtree: true });
"""


async def _load(visitor, link, path):
    await visitor.open(path)
    await visitor.page.wait_for_function("() => window.shownAt", polling=200)
    start, end = await visitor.page.evaluate("[performance.timeOrigin / 1000, window.shownAt]")
    return {
        "seconds": end - start,
        "requests": link.requests(start, end),
        "kb": link.received(start, end) / 1000,
    }


async def _quiet(link):
    """Wait for what the page fetches in the background."""
    while True:
        since = time.time()
        await asyncio.sleep(_QUIET_SECONDS)
        if not link.requests(since, time.time()):
            return


async def _cold_and_warm(browser, port, path, label, player=None):
    """The figures until the button with this label is there, with an empty cache and then with a full one."""
    async with SlowLink(port) as link:
        visitor = await Visitor.arrive(browser, link.url, player, viewport=PHONE)
        await visitor.page.add_init_script(_NOTE_THE_BUTTON.replace("LABEL", repr(label)))
        cold = await _load(visitor, link, path)
        await _quiet(link)
        warm = await _load(visitor, link, path)
        await visitor.press(label)
        await visitor.page.context.close()
    if visitor.errors:
        raise Shortfall(f"the browser complained at {path}: {visitor.errors[0]}")
    return cold, warm


async def _round(_, contender):
    [port] = contender.ports
    async with chromium() as browser, Club(f"http://127.0.0.1:{port}") as club:
        [room] = await club.room("Wren")
        home = await _cold_and_warm(browser, port, "/", "Quick race")
        lobby = await _cold_and_warm(browser, port, f"/r/{room.code}", "I'm ready", await club.player("Rook"))
    return dict(zip(_COLUMNS, (*home, *lobby), strict=True))


def first_load(bench):
    bench.say(f"Chromium at a round trip of {ROUND_TRIP * 1000:g} ms and {DOWN * 8 / 1e6:g} Mbit/s.")

    def measure(order):
        figures = bench.run("ours", _round, embedded=True)
        return [figures[column] for column in order]

    runs = bench.repeat(_COLUMNS, measure)
    bench.say(runs.table(_LABELS))
    return [
        Headline("seconds until Quick race works", runs.median("home", "seconds")),
        Headline("requests until then", runs.median("home", "requests")),
        Headline("seconds until a lobby shows", runs.median("lobby", "seconds")),
    ]
