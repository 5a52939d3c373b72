"""The state of the connection, for the right end of a title line."""

from rich.text import Text

from ...sdk.live import Live
from ..palette import BAD, GOLD, GOOD

_SLOW_SECONDS = 0.4


def connection_light(live: Live, unsent: int = 0) -> Text:
    waiting = f", {unsent} unsent" if unsent else ""
    if live.connection == "closed":
        return Text("✕ disconnected", f"bold {BAD}")
    if live.connection == "reconnecting" and not live.stalled:
        return Text(f"○ reconnecting{waiting}", f"bold {GOLD}")
    if live.stalled:
        return Text(f"◐ server stalled{waiting}", f"bold {GOLD}")
    is_slow = live.round_trip >= _SLOW_SECONDS
    return Text(f"● online, slow: {live.round_trip:.1f} s", GOLD) if is_slow else Text("● online", GOOD)
