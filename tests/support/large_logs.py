"""Races and tournaments as large as the default limits allow, put straight into a store."""

import asyncio
from functools import cache
from random import Random

import msgspec
from msgspec.structs import replace

from freecell_protocol.engine import Move
from freecell_server.runtime.core import Runtime
from freecell_server.store import Append, Commit, open_store
from tests.server.race import table
from tests.server.tournament import hall

_EVENTS_AN_ENTRY = 50


@cache
def long_race(racers, actions):
    """The events of a finished race in which everyone moved one card to and fro."""
    names = [f"p{n}" for n in range(racers)]
    room = table.Table(*names, size=racers).start()
    for n in range(actions):
        room.now += 10
        for name in names:
            room.play(name, ["undo" if n % 2 else Move(0, 8, 1)])
    room.wait(room.race.settings.time_limit * 1000)
    return room.events


@cache
def large_swiss(rounds):
    """The events of a Swiss of 256 long Chinese names, paused half way through this round."""
    swiss, random = hall.LargeSwiss(), Random(0)
    for _ in range(rounds - 1):
        swiss.play_round(random)
    for match in list(swiss.live)[64:]:
        swiss.win(match)
    swiss.ask(hall.msg.Pause())
    return swiss.events


async def store_log(store_options, code, events):
    machine = hall.MACHINE if isinstance(events[0], hall.Created) else table.MACHINE
    events = [replace(events[0], code=code), *events[1:]]
    store = await open_store(**store_options)
    runtime = Runtime(store)
    try:
        await runtime.start_writing()
        entries = [events[at : at + _EVENTS_AN_ENTRY] for at in range(0, len(events), _EVENTS_AN_ENTRY)]
        commits = [
            Commit([Append(f"{machine.kind}:{code}", msgspec.msgpack.encode(each))]) for each in entries
        ]
        await asyncio.gather(*map(runtime.writer.commit, commits))
    finally:
        await runtime.stop()
        await store.close()
