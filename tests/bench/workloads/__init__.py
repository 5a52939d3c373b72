"""Each workload prints its figures, and returns its headlines."""

from .duels import duels
from .first_load import first_load
from .growth import history, rooms
from .idle import idle
from .nodes import nodes
from .racing import crowd, moves, saturation, spectators
from .solver import solver
from .start import start
from .trials import trials

_ALL = (
    moves,
    saturation,
    spectators,
    crowd,
    idle,
    rooms,
    history,
    trials,
    nodes,
    duels,
    start,
    solver,
    first_load,
)
WORKLOADS = {workload.__name__: workload for workload in _ALL}
QUICK = ("moves", "saturation", "spectators")
