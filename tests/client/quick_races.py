"""Quick races without their waits, for tests of what a client shows."""

from msgspec.structs import replace

from freecell_server.features.matchmaking import rules, service


def start_at_once(monkeypatch):
    monkeypatch.setattr(rules, "_GATHER_MS", 0)
    monkeypatch.setattr(service, "_SETTINGS", replace(service._SETTINGS, countdown=0))
