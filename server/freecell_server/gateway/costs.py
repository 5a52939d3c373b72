"""What each request is charged, in milliseconds of the node's time.

A charge is about the most that the request takes without a pause. Longer work is done in slices.
"""

from collections.abc import Sequence

from freecell_protocol import to_server as msg

PLAIN = 0.5
"""A handshake, a page or file, or a message that is not listed below."""
MESSAGES: dict[type[msg.Request], float] = {
    msg.Join: 2,
    msg.Watch: 2,
    msg.Follow: 2,
    msg.ListRooms: 2,
    msg.Analyse: 2,
    msg.RaceGhost: 10,
    msg.Rematch: 2,
    msg.CreateTournament: 30,
    msg.AddEntrants: 30,
}
API = 3
QR_CODE = 30
SMALL_MESSAGE = 4096
"""A longer one is charged for its bytes before it is read."""
_RECEIVED_A_MS = 4096
_SENT_A_MS = 128 * 1024


def of_message(request: msg.Request) -> float:
    return MESSAGES.get(type(request), PLAIN)


def of_path(parts: Sequence[str]) -> float:
    if parts[:1] in (["api"], ["metrics"]):
        return QR_CODE if parts[-1] == "qr.svg" else API
    return PLAIN


def of_received(data: bytes) -> float:
    return len(data) / _RECEIVED_A_MS


def of_sent(size: int) -> float:
    return size / _SENT_A_MS
