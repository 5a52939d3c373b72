"""One Chromium for each worker, and a server of its own for each test."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import pytest
import pytest_asyncio
import structlog
from playwright.async_api import Browser

from freecell_server import Config, serve
from freecell_server.cli.commands import run_on
from freecell_server.server import Server
from tests.support.racing import Club
from tests.support.server_process import ServerProcess
from tests.web.browsing import LAPTOP, Appoint, Visitor, chromium, zone_at_noon


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser() -> AsyncIterator[Browser]:
    async with chromium() as running:
        yield running


@pytest_asyncio.fixture(loop_scope="session")
async def site(request: pytest.FixtureRequest, tmp_path: Path) -> AsyncIterator[Server]:
    """A new server, which must log no exception. `@pytest.mark.config(...)` changes it."""
    marker = request.node.get_closest_marker("config")
    # Each results page would start an analysis process.
    options = {"analysis_processes": 0, "time_zone": zone_at_noon()} | (marker.kwargs if marker else {})
    config = Config(port=0, data_dir=tmp_path / "data", **{"fastest_pace_ms": 0} | options)
    with structlog.testing.capture_logs() as logged:
        async with serve(config) as server:
            yield server
    assert not [entry for entry in logged if entry.get("exc_info")]


@pytest_asyncio.fixture(loop_scope="session")
async def club(site: Server) -> AsyncIterator[Club]:
    async with Club(site.url) as players:
        yield players


@pytest.fixture
def appoint(site: Server) -> Appoint:
    return lambda name: run_on(site._node, ["appoint", name])


@pytest.fixture
def process(tmp_path: Path) -> Iterator[ServerProcess]:
    """A second server, in a process that a test can kill and whose log it can read."""
    with ServerProcess("--log-level", "debug", data_dir=tmp_path / "process") as server:
        yield server


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser: Browser, club: Club):
    """Opens a path in a new browser profile, which may already be a player. No console may show an error."""
    visitors: list[Visitor] = []

    async def open_profile(path: str | None, name: str | None = None, *, url: str = "", **options) -> Visitor:
        player = None if name is None else await club.player(name)
        options = {"viewport": LAPTOP, "reduced_motion": "reduce"} | options
        visitors.append(visitor := await Visitor.arrive(browser, url or club.url, player, **options))
        if path is not None:
            await visitor.open(path)
        return visitor

    yield open_profile
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        await visitor.page.context.close()
    assert errors == []
