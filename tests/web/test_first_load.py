"""Each screen's code comes when it is needed, and a failure to fetch it is never a dead end."""

import pytest

from freecell_protocol.engine import Game
from tests.web.browsing import SHORT_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="session")

LEADERBOARD = "**/pages/leaderboard.js"


async def test_quick_race_works_within_40_requests(visit):
    visitor, allowed = await visit(None), []

    async def ration(route):
        if len(allowed) < 40:
            allowed.append(route.request.url)
            await route.continue_()

    await visitor.page.route("**/*", ration)
    await visitor.page.goto(visitor.url, wait_until="commit")
    await visitor.page.get_by_label("Your name").fill("Wren")
    await visitor.press("Quick race")
    await visitor.page.wait_for_url("**/quick", wait_until="commit")
    assert not [url for url in allowed if url.endswith("auto_join.js")]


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
    visitor.errors[:] = [error for error in visitor.errors if "dynamically imported module" not in error]


async def test_after_an_upgrade_a_reload_is_offered_and_new_code_is_not_mixed_with_old(visit):
    visitor = await visit("/rules")
    older = f"{visitor.url}/static/@older/pages/leaderboard.js"
    await visitor.page.route(LEADERBOARD, lambda route: route.continue_(url=older), times=1)
    await visitor.follow("Leaderboard")
    await visitor.sees("There is a new version")
    await visitor.press("Reload")
    await visitor.page.get_by_role("heading", name="Leaderboard").wait_for()


async def test_chromium_may_read_the_manifest_and_finds_no_fault_in_it(visit):
    visitor = await visit("/rules")
    devtools = await visitor.page.context.new_cdp_session(visitor.page)
    manifest = await devtools.send("Page.getAppManifest")
    assert (manifest["errors"], '"standalone"' in manifest["data"]) == ([], True)


async def test_once_a_lobby_has_shown_its_race_and_results_need_no_more_files(visit, club):
    [wren] = await club.room("Wren", deal=SHORT_DEAL)
    visitor = await visit(None, "Rook")
    async with visitor.page.expect_request("**/room/play-out.js"):  # The last to be loaded ahead.
        await visitor.open(f"/r/{wren.code}")
    await visitor.page.route("**/static/**/*.js", lambda route: route.abort())
    await wren.start()
    await visitor.sees_board(Game.new(SHORT_DEAL).board)
    await visitor.forfeit()
    await wren.forfeit()
    await visitor.button("Rematch").wait_for()
    # Other pages were still being loaded ahead.
    visitor.errors[:] = [error for error in visitor.errors if "dynamically imported module" not in error]
