import pytest
import structlog

from tests.support.racing import Club
from tests.support.time_travel import Site


@pytest.fixture
async def site(config, monkeypatch):
    """Not yet started. It must log no exception."""
    with structlog.testing.capture_logs() as logged:
        async with Site(config, monkeypatch) as made:
            yield made
    assert not [entry for entry in logged if entry.get("exc_info")]


@pytest.fixture
async def club(site):
    await site.start()
    async with Club(site.url) as players:
        yield players
