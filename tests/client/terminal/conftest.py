import pytest


@pytest.fixture(autouse=True)
def colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture(autouse=True)
def lasting_messages(monkeypatch):
    """A message must not fade before a slow machine has looked at it."""
    monkeypatch.setattr("freecell_client.terminal.screens.page._MESSAGE_SECONDS", 600)


@pytest.fixture
def every_draw_is_deal_1(monkeypatch):
    monkeypatch.setattr("freecell_server.features.rooms.service.draw_deal", lambda _: 1)
