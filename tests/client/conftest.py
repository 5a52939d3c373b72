import pytest

from tests.support.time_travel import Site


@pytest.fixture
async def site(config, monkeypatch):
    """A server whose clock can be put forward."""
    async with Site(config, monkeypatch) as running:
        yield await running.start()


@pytest.fixture
def easy_deals(monkeypatch):
    """Whatever the seed, each deal that it gives is one that the solver wins at once."""
    monkeypatch.setattr("freecell_protocol.draw.draw_deal", lambda below: 1 + below(10))
