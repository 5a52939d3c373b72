"""Tournaments and trials as events: creating and copying them, stages, calendars and players' titles.

Whatever refers to an event, such as a later stage or a season, knows it only by the interface in `kinds.py`.
"""

from freecell_server.node import Feature, Node

from . import index, invitations, routes, socket
from .calendar import Calendar
from .finals import Finals
from .of_tournaments import TournamentEvents
from .of_trials import TrialEvents
from .service import Events
from .stages import Stages


def install(node: Node) -> None:
    tournaments = TournamentEvents(node)
    events = node.add(Events(node, [tournaments, TrialEvents(node)]))
    events.handle(index.DRAWN_JOB, tournaments.remove_qualified_notices)
    finals = node.add(Finals(node, events))
    node.add(Stages(node, events, finals))
    invitations.register(node, events)
    socket.register(node, events)
    routes.register(node, events, finals, node.add(Calendar(node)))


FEATURE = Feature(install)
