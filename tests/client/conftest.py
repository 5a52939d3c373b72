import pytest

from tests.support.time_travel import Site


@pytest.fixture
def store_options(tmp_path):
    """A client cannot tell the stores apart, so one is enough."""
    return {"redis_url": None, "data_dir": tmp_path / "data", "prefix": "test:"}


@pytest.fixture
async def site(config, monkeypatch):
    """A server whose clock can be put forward."""
    async with Site(config, monkeypatch) as running:
        yield await running.start()


@pytest.fixture
def easy_deals(monkeypatch):
    """Whatever the seed, each deal that it gives is one that the solver wins at once."""
    monkeypatch.setattr("freecell_protocol.draw.draw_deal", lambda below: 1 + below(10))
