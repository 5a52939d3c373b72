"""The promises of the quick-race queue, from what clients asked and were told, and the rooms that opened."""

import math
from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from freecell_protocol import to_client, to_server
from tests.simulation.checkers.moves import RECOVERY_SECONDS

_MATCH_SECONDS = 12
"""Two who are 500 rating points apart meet after 10 s, and nobody here gets further apart."""
OFFER_SECONDS = 7
"""The promised five, and time for the news to arrive."""


class _Wait(NamedTuple):
    person: str
    began: float
    ended: float
    offered: bool


def one_entry_gives_one_race(world, races):
    rooms = defaultdict(list)
    for race in races.values():
        if race.kept and race.is_quick:
            for seat, player in race.seats(race.kept):
                rooms[player].append((race, seat))
    for player, seats in rooms.items():
        for (first, seat), (second, _) in combinations(seats, 2):
            if second.kept[0].at < first.done_at(seat):
                yield f"{player} was seated in {second.opened.code} while still in {first.opened.code}"


def those_who_wait_are_matched(world, races):
    """Once the faults are over, no two wait side by side for long, and someone alone is offered a bot."""
    waits = list(_waits(world))
    for one, other in combinations(waits, 2):
        began, ended = max(one.began, other.began, _back_at(world)), min(one.ended, other.ended)
        if ended - began > _MATCH_SECONDS:
            yield f"{one.person} and {other.person} both waited from {began:.3f} to {ended:.3f}"
    for wait in waits:
        if not wait.offered and wait.ended - max(wait.began, _back_at(world)) > OFFER_SECONDS:
            yield f"{wait.person} waited from {wait.began:.3f} to {wait.ended:.3f}, and was offered nothing"


def _back_at(world):
    return world.calm_at + RECOVERY_SECONDS


def _waits(world):
    """From asking, over any number of connections, until being told of a room or giving up."""
    heard = defaultdict(list)
    for transcript in (link.transcript for link in world.network.links):
        heard[transcript.person] += transcript.messages
    for person, messages in heard.items():
        began, offered = None, False
        for at, message in sorted(messages, key=lambda pair: pair[0]):
            match message:
                case to_server.Quick() if began is None:
                    began, offered = at, False
                case to_client.Queue():
                    offered |= message.offer is not None
                case to_client.Matched() if began is not None:
                    yield _Wait(person, began, at, offered)
                    began = None
        if began is not None:
            yield _Wait(person, began, min(world.gave_up.get(person, math.inf), world.loop.now), offered)
