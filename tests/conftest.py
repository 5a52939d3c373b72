import gc
import os
import signal
import tempfile
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

import pytest
import structlog

from freecell_server import Config, Server, serve
from tests.support import forking
from tests.support.racing import Club
from tests.support.redis_server import RedisServer

_SHARE_OF_THE_RUN = {"web": 0.6, "simulation": 0.95, "bench": 0.6, "deploy": 0.5}
"""Each folder's files are spread evenly over the first so much of the run, and any other's over all of it."""


def pytest_configure() -> None:
    # A shell ignores SIGINT for what it starts in the background, and our commands would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # At its usual pace the collector takes a quarter of a worker's time.
    gc.set_threshold(50_000, 10, 10)
    forking.is_on = True


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Workers take whole files in this order. Tests that wait then run beside those that keep a core busy,
    and no worker is left with a long file at the end."""
    folders = defaultdict[str, list[Path]](list)
    for path in dict.fromkeys(item.path for item in items):
        folders[path.relative_to(Path(__file__).parent).parts[0]].append(path)
    turns = {
        path: index / len(paths) * _SHARE_OF_THE_RUN.get(folder, 1)
        for folder, paths in folders.items()
        for index, path in enumerate(paths)
    }
    items.sort(key=lambda item: (turns[item.path], item.path))


@pytest.fixture(autouse=True, scope="module")
def frozen_heap() -> None:
    """Spares each collection from walking all that was imported."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch: pytest.MonkeyPatch, tmp_path_factory: pytest.TempPathFactory) -> None:
    """Keep tests, and the commands that they start, away from the developer's own settings and Redis."""
    for name in list(os.environ):
        if name == "REDIS_URL" or (name.startswith("FREECELL_") and name != "FREECELL_REFERENCE"):
            monkeypatch.delenv(name)
    # `mktemp` would list all the earlier tests' folders, to number this one.
    monkeypatch.setenv("FREECELL_CONFIG_DIR", tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture
def fresh_processes(monkeypatch: pytest.MonkeyPatch) -> None:
    """Each `freecell-server` is a new Python, as an operator's is."""
    monkeypatch.setattr(forking, "is_on", False)


@pytest.fixture(scope="session")
def redis_server() -> Iterator[RedisServer]:
    """Shared by all the tests of a worker. A test that breaks Redis starts a RedisServer of its own."""
    with RedisServer() as server:
        yield server


@pytest.fixture(params=["embedded", "redis"])
def store_options(request: pytest.FixtureRequest, tmp_path: Path) -> dict[str, Any]:
    """Arguments for `open_store` that give an empty store, of each kind in turn."""
    url = request.getfixturevalue("redis_server").url if request.param == "redis" else None
    return {"redis_url": url, "data_dir": tmp_path / "data", "prefix": f"test-{uuid.uuid4().hex[:12]}:"}


@pytest.fixture
def config(request: pytest.FixtureRequest, store_options: dict[str, Any]) -> Config:
    """For a server on a free port and an empty store. `@pytest.mark.config(max_racers=2)` changes it.

    Tests win as fast as they can, so any pace is allowed.
    """
    marker = request.node.get_closest_marker("config")
    return Config(
        port=0,
        redis_url=store_options["redis_url"],
        redis_prefix=store_options["prefix"],
        data_dir=store_options["data_dir"],
        **{"fastest_pace_ms": 0} | (marker.kwargs if marker else {}),
    )


@pytest.fixture
async def server(config: Config) -> AsyncIterator[Server]:
    """A server in the test's own event loop, on each store in turn. It must log no exception."""
    with structlog.testing.capture_logs() as logged:
        async with serve(config) as running:
            yield running
    assert not [entry for entry in logged if entry.get("exc_info")]


@pytest.fixture
async def club(server: Server) -> AsyncIterator[Club]:
    async with Club(server.url) as players:
        yield players
