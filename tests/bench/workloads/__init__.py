"""Each workload prints its figures, and returns its targets."""

from .racing import crowd, moves, saturation, spectators

WORKLOADS = {each.__name__: each for each in (moves, saturation, spectators, crowd)}
QUICK = ("moves", "saturation", "spectators")
