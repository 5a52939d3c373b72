"""Each screen's code comes when it is needed, and a failure to fetch it is never a dead end."""

import pytest

from freecell_protocol.engine import Game
from freecell_server.features.site.bundles import Bundles
from tests.support.web_sources import SOURCES
from tests.web.browsing import SHORT_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="session")

LEADERBOARD = "**/pages/leaderboard.js"


async def test_quick_race_works_within_6_requests(visit):
    visitor, allowed = await visit(None), []

    async def ration(route):
        if len(allowed) < 6:
            allowed.append(route.request.url)
            await route.continue_()

    await visitor.page.route("**/*", ration)
    await visitor.page.goto(visitor.url, wait_until="commit")
    await visitor.page.get_by_label("Your name").fill("Wren")
    await visitor.press("Quick race")
    await visitor.page.wait_for_url("**/quick", wait_until="commit")


async def test_a_page_that_did_not_load_is_tried_again_without_a_reload(visit):
    visitor = await visit("/rules")
    await visitor.page.evaluate("window.isSameDocument = true")
    await visitor.page.route(LEADERBOARD, lambda route: route.abort(), times=1)
    await visitor.follow("Leaderboard")
    await visitor.sees("Check your connection")
    await visitor.press("Try again")
    await visitor.page.get_by_role("heading", name="Leaderboard").wait_for()
    assert await visitor.page.evaluate("window.isSameDocument")


async def test_a_first_page_whose_module_was_lost_is_tried_again(visit):
    visitor = await visit(None)
    await visitor.page.route(LEADERBOARD, lambda route: route.abort())
    await visitor.open("/leaderboard")
    await visitor.sees("Check your connection")
    await visitor.page.unroute(LEADERBOARD)
    await visitor.press("Try again")
    await visitor.page.get_by_role("heading", name="Leaderboard").wait_for()
    visitor.excuse("dynamically imported module")


async def as_if_upgraded(visitor, bundle, times=None):
    """The server answers as it does a tab of an older edition."""
    older = f"{visitor.url}/static/@older/bundles/{bundle}"
    await visitor.page.route(f"**/bundles/{bundle}", lambda route: route.continue_(url=older), times=times)


async def test_after_an_upgrade_a_page_reloads_and_new_code_is_not_mixed_with_old(visit):
    visitor = await visit("/rules")
    await visitor.page.evaluate("window.isSameDocument = true")
    await as_if_upgraded(visitor, "pages/leaderboard.js", times=1)
    await visitor.follow("Leaderboard")
    await visitor.page.get_by_role("heading", name="Leaderboard").wait_for()
    assert not await visitor.page.evaluate("window.isSameDocument")


async def test_a_page_offers_a_reload_if_its_own_did_not_help(visit):
    visitor = await visit(None)
    await visitor.page.add_init_script("performance.now = () => 0")  # However slow the machine is.
    await visitor.open("/rules")
    await visitor.page.reload()
    await as_if_upgraded(visitor, "pages/leaderboard.js", times=1)
    await visitor.follow("Leaderboard")
    await visitor.sees("There is a new version")
    await visitor.press("Reload")
    await visitor.page.get_by_role("heading", name="Leaderboard").wait_for()


async def test_a_room_reloads_for_a_stage_of_a_new_edition_and_asks_if_that_did_not_help(visit, club):
    [wren] = await club.race("Wren")
    visitor, loads = await visit(None), []
    await visitor.page.add_init_script("performance.now = () => 0")  # However slow the machine is.
    await as_if_upgraded(visitor, "table.js")
    visitor.page.on("request", lambda request: request.is_navigation_request() and loads.append(request))
    await visitor.page.goto(f"{visitor.url}/r/{wren.code}", wait_until="commit")
    await visitor.sees("This page needs a reload")
    assert len(loads) == 2


async def test_each_module_exports_from_its_bundle_what_it_does_by_itself(visit):
    """The browser's own reading of the source is the measure. A function is compared by its text."""
    visitor = await visit("/rules")
    names = sorted(SOURCES.keys() - {"app.js", "registry.js"})
    joined, alone = await visitor.page.evaluate(
        r"""async ([bundles, names]) => {
            const root = new URL("..", document.querySelector("script").src);
            const load = (paths) => Promise.all(paths.map((path) => import(new URL(path, root))));
            const [{ run }] = await load(["registry.js", ...bundles]);
            const text = (value) => typeof value !== "function" ? typeof value
                : String(value).replace(/\/\*\*.*?\*\/|\s/gs, "");
            const read = (exports) => Object.keys(exports).sort().map((key) => [key, text(exports[key])]);
            return [names.map(run).map(read), (await load(names)).map(read)];
        }""",
        [list(Bundles(SOURCES).texts()), names],
    )
    assert dict(zip(names, joined, strict=True)) == dict(zip(names, alone, strict=True))


async def test_chromium_may_read_the_manifest_and_finds_no_fault_in_it(visit):
    visitor = await visit("/rules")
    devtools = await visitor.page.context.new_cdp_session(visitor.page)
    manifest = await devtools.send("Page.getAppManifest")
    assert (manifest["errors"], '"standalone"' in manifest["data"]) == ([], True)


async def test_once_a_lobby_has_shown_its_race_and_results_need_no_more_files(visit, club):
    [wren] = await club.room("Wren", deal=SHORT_DEAL)
    visitor = await visit(f"/r/{wren.code}", "Rook")
    await visitor.page.wait_for_function(  # The results are the last to need a bundle.
        '({ run }) => { try { return run("room/results.js") } catch { return false } }',
        arg=await visitor.registry(),
    )
    await visitor.page.route("**/static/**/*.js", lambda route: route.abort())
    await wren.start()
    await visitor.sees_board(Game.new(SHORT_DEAL).board)
    await visitor.forfeit()
    await wren.forfeit()
    await visitor.button("Rematch").wait_for()
    # Other pages were still being loaded ahead.
    visitor.excuse("dynamically imported module")
