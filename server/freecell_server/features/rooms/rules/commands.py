"""What can be asked of a race. `by` is the id of the player who asks."""

from typing import TypeAlias

from msgspec import Struct

from freecell_protocol import to_server as msg
from freecell_protocol.engine import Action, Board
from freecell_protocol.rooms import Strength

from .events import Reserved, Script


class _FromPlayer(Struct, frozen=True, gc=False):
    by: str


class Join(_FromPlayer, frozen=True):
    bot: bool = False
    client: str = ""
    claim: int | None = None
    """The claim that this client last held, when it reconnects by itself."""


Relayed: TypeAlias = (
    msg.Ready | msg.Leave | msg.Forfeit | msg.Start | msg.Cancel | msg.Remove | msg.Disqualify
)


class Asked(_FromPlayer, frozen=True):
    """A request that the rules take as it came over the wire."""

    request: Relayed


class TakeHint(_FromPlayer, frozen=True):
    """A hint for this board has been found, and is about to be sent."""

    board: Board


class SeatBot(_FromPlayer, frozen=True):
    strength: Strength
    script: Script


class Rematch(_FromPlayer, frozen=True):
    code: str
    replaces: str | None = None
    """An earlier rematch that was closed."""


class Act(Struct, frozen=True, gc=False):
    """Action number `n`, from the connection that holds `claim` on the seat."""

    seat: int
    claim: int
    n: int
    action: Action


class ReplaceHost(Struct, frozen=True, gc=False):
    """The host has been away for too long."""

    absent: str
    online: frozenset[str]


class FreeSeats(Struct, frozen=True):
    """These racers have been away for too long."""

    claims: dict[int, int]
    """By seat. A racer who has come back since holds a later claim."""


class Without(Struct, frozen=True):
    """A command that could begin a countdown, with the seats whose racers are not connected."""

    absent: frozenset[int]
    command: "Command"


class Arrive(Struct, frozen=True):
    """These seats' racers are connected."""

    seats: tuple[int, ...]


class Interrupt(Struct, frozen=True):
    began: int
    ended: int


class Steer(Struct, frozen=True):
    """Make a room as its parent, at `version`, wants it."""

    version: int
    no_show_at: int | None = None
    seats: tuple[Reserved | None, ...] | None = None
    """None in a seat is a racer who has dropped out. None for all calls the game off."""
    walkover: bool = False
    """The match is over, so the game goes on only if it has started, to give a result to whoever stayed."""
    withdrawn: frozenset[int] = frozenset()
    """The seats of those who dropped out by their own choice. Any others were disqualified."""


class MoveClose(Struct, frozen=True):
    version: int
    closes_at: int


class Unseal(Struct, frozen=True):
    pass


class Unlist(Struct, frozen=True):
    unlisted: bool


class CallOff(Struct, frozen=True):
    pass


ServerCommand: TypeAlias = ReplaceHost | FreeSeats | Without | Arrive | Steer | MoveClose | Unseal | Interrupt
Command: TypeAlias = Act | Join | Asked | TakeHint | SeatBot | Rematch | ServerCommand | Unlist | CallOff
