"""The FreeCell Race SDK. Begin with `Client`; the game itself is in `freecell_protocol.engine`."""

from freecell_protocol.engine import Board, Game, IllegalMove, Move, NotationError, solve
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import Repeat, SeasonSettings
from freecell_protocol.rooms import Racer, Settings
from freecell_protocol.tournaments import TournamentSettings
from freecell_protocol.trials import TrialSettings

from .sdk.account import Account
from .sdk.client import Client
from .sdk.errors import Cancelled, Unreachable
from .sdk.events import Events
from .sdk.inbox import Inbox
from .sdk.live import ConnectionChanged, Update
from .sdk.moderation import Moderation
from .sdk.queue import Queue
from .sdk.room import Room
from .sdk.tournament import Tournament
from .sdk.trial import Trial

__all__ = [
    "Account",
    "Board",
    "Cancelled",
    "Client",
    "ConnectionChanged",
    "ErrorCode",
    "Events",
    "Game",
    "IllegalMove",
    "Inbox",
    "Moderation",
    "Move",
    "NotationError",
    "Queue",
    "Racer",
    "Refusal",
    "Repeat",
    "Room",
    "SeasonSettings",
    "Settings",
    "Tournament",
    "TournamentSettings",
    "Trial",
    "TrialSettings",
    "Unreachable",
    "Update",
    "solve",
]
