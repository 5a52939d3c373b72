import pytest

from tests.server.community.staff import staffed


@pytest.fixture
def store_options(request, tmp_path):
    """The embedded store, unless a test is marked `on_redis`. These features know no difference."""
    is_redis = getattr(request, "param", None) == "redis"
    url = request.getfixturevalue("redis_server").url if is_redis else None
    return {"redis_url": url, "data_dir": tmp_path / "data", "prefix": f"{tmp_path.name}:"}


@pytest.fixture(autouse=True)
def every_draw_is_deal_1(monkeypatch):
    monkeypatch.setattr("freecell_server.features.rooms.service.draw_deal", lambda _: 1)
    monkeypatch.setattr("freecell_server.features.tournaments.rules.fixtures.deal_for", lambda *_: 1)
    monkeypatch.setattr("freecell_server.features.trials.rules.creating.trial_deals", lambda _, n: [1] * n)


@pytest.fixture
async def staff(server, club):
    return await staffed(server._node, club)
