"""Opening a room, and racing, watching and hosting in one."""

from typing import Annotated

from msgspec import Meta, Struct, field

from ..engine import Action
from ..rooms import Boards, Settings, Strength
from .base import Message, Request, _Count


class Since(Struct, frozen=True):
    """The last that a client saw of a room, so that it can be sent only what it missed."""

    seq: _Count
    """Of the last snapshot or diff."""
    stamp: _Count
    """Of the same message."""
    boards: Boards
    """Of the last snapshot."""
    stream: _Count | None = None
    """Of the last snapshot. Without it, a resume can miss that the store has lost a tail."""


class Create(Request, frozen=True, tag="create"):
    """Creates a room with you as its host, answered by `created`. It does not seat you."""

    settings: Settings = field(default_factory=Settings)


class ListRooms(Request, frozen=True, tag="list"):
    """Asks for `rooms` now and whenever the list changes."""

    changes: bool = False
    """After the first `rooms`, send `rooms_changed` in its place, which is far smaller."""


class Quick(Request, frozen=True, tag="quick"):
    """Waits for rivals of about your rating: `queue` follows, then `matched`. Disconnect to stop waiting.

    If you are still racing in a quick race, `matched` names that one.
    """


class RaceGhost(Request, frozen=True, tag="race_ghost"):
    """Creates an unlisted room on a finished race's deal with one of its runs in a seat. Like `create`."""

    race: Annotated[str, Meta(max_length=100)]
    seat: _Count


class Join(Request, frozen=True, tag="join"):
    """Takes a seat, or takes your seat over from another connection."""

    client: Annotated[str, Meta(max_length=32)] = ""
    """A random name for this tab or process, the same on each of its reconnects."""
    claim: _Count | None = None
    """On an automatic reconnect, the `claim` of your last `seat`: you then yield to a newer client."""
    since: Since | None = None


class Watch(Request, frozen=True, tag="watch"):
    """Enters the room without a seat. A host who does not play enters this way."""

    caster_key: Annotated[str, Meta(max_length=200)] | None = None
    since: Since | None = None


class Analyse(Request, frozen=True, tag="analyse"):
    """Asks for `analysis` of the boards that you may see. Someone who is still racing is refused."""

    seats: Annotated[tuple[_Count, ...], Meta(max_length=1024)] | None = None
    """The boards that you are looking at. Nil is all of them, and an empty list stops it."""


class Ready(Request, frozen=True, tag="ready"):
    """Says that you are ready, or no longer are, while the room is open."""

    ready: bool = True


class Act(Message, frozen=True, tag="act", gc=False):
    """Does something to your board. It is answered by your own `m`, by `ack`, or by `refused`."""

    epoch: _Count
    """From the last `seat` or `refused`. An action of another epoch is dropped without an answer."""
    n: Annotated[int, Meta(ge=1, le=2**53 - 1)]
    """1 for your first action in the race, and so on."""
    action: Action


class AskHint(Request, frozen=True, tag="hint"):
    """Asks for a move that leads to a win, answered by `hint`. Everyone sees how many you were given."""


class Forfeit(Request, frozen=True, tag="forfeit"):
    """Gives up a running race. The last person racing keeps their progress, so may win this way."""


class Leave(Request, frozen=True, tag="leave"):
    """Gives up your seat before the start, or forfeits after it, and stops being the host."""


class Say(Request, frozen=True, tag="say"):
    """Adds a line to the chat of a room, a tournament or a trial."""

    text: str


class Rematch(Request, frozen=True, tag="rematch"):
    """Opens a room with the same settings, or finds the one already opened. Answered by `created`."""


class Start(Request, frozen=True, tag="start"):
    """Host only. Begins the countdown, ready or not. From an organiser, it starts a tournament."""


class AddBot(Request, frozen=True, tag="add_bot"):
    """Host only. Seats a bot that the server plays."""

    strength: Strength = "medium"


class Remove(Request, frozen=True, tag="remove"):
    """Host only, before the start. Frees a seat, and keeps its player from taking another."""

    seat: _Count


class Disqualify(Request, frozen=True, tag="disqualify"):
    """Host only, in a running race that is not rated. Ranks last a racer who has not finished or won."""

    seat: _Count


class Cancel(Request, frozen=True, tag="cancel"):
    """Host or organiser only. Ends the room, the tournament or the trial for good, with no result."""
