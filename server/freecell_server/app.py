"""The features, each after those that it builds on. Nothing else names them all."""

from importlib import import_module

from .node import Feature

_FOLDERS = (
    "players",
    "community",
    "rooms",
    "lobby",
    "chat",
    "analysis",
    "results",
    "matchmaking",
    "tournaments",
    "trials",
    "online",
    "notices",
    "invitations",
    "me",
    "events",
    "schedules",
    "seasons",
    "announcements",
    "rosters",
    "accounts",
    "moderation",
    "api",
    "site",  # Last, since it takes every path that is left.
)
FEATURES: list[Feature] = [
    import_module(f"{__package__}.features.{name}.feature").FEATURE for name in _FOLDERS
]
