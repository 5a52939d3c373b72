"""Filling a store with finished races: results join the log directly, and the server folds them."""

import asyncio
import random
import time

import msgpack
import msgspec

from freecell_protocol.rooms import Racer, Settings
from freecell_server.features.results.entries import JOB, LOG, Result
from freecell_server.store import Append, Commit, Schedule, open_store

from ..dialects.ours import get, greet
from ..wire import PATIENCE_S, Shortfall, for_each

REGULAR, FAVOURITE = "Member-0", 1
"""A player who is in every tenth race, and the deal of every fourth, so that their pages grow too."""

_EVERY = 10
_PER_COMMIT = 500


async def store_races(bench, contender, races):
    """Rated races of two, among a tenth as many players. `races` is a multiple of ten."""
    port = contender.ports[0]

    async def register(n):
        link = await greet(port, name=f"Member-{n}")
        link.transport.close()
        return msgpack.unpackb(link.heard[0])["player"]["id"]

    players = await for_each(range(max(5, races // 10)), register)
    chance, now = random.Random(1), int(time.time() * 1000)
    with contender.killed(anywhere=True):
        store = await open_store(**contender.store)
        try:
            for first in range(0, races, _PER_COMMIT):
                numbers = range(first + 1, min(first + _PER_COMMIT, races) + 1)
                writes = [Append(LOG, _result(n, players, chance, now - races + n)) for n in numbers]
                commit = Commit([*writes, Schedule(JOB, now)], token=first.to_bytes(8))
                await store.commit("archive", first + 1, [commit])
        finally:
            await store.close()


def _result(n, players, chance, ended_at):
    pair = [players[index] for index in chance.sample(range(1, len(players)), 2)]
    if n % _EVERY == 0:
        pair[chance.randrange(2)] = players[0]
    times = sorted(chance.sample(range(60_000, 240_000), 2))
    won = {"name": "", "status": "finished", "cards_home": 52, "moves": 60}
    standings = [
        Racer(seat=seat, player=player, place=seat + 1, time_ms=time_ms, home_ms=time_ms, **won)
        for seat, (player, time_ms) in enumerate(zip(pair, times, strict=True))
    ]
    deal = FAVOURITE if n % 4 == 0 else chance.randint(2, 1_000_000)
    settings = Settings(size=2, spectator_delay=None)
    return msgspec.msgpack.encode(Result(f"PAST-{n}", deal, settings, ended_at, standings, None))


async def folded(bench, contender, races):
    """The regular is in the last race, so their history is whole when the fold is."""
    port, wanted = contender.ports[0], races // _EVERY
    total, deadline = 0, time.monotonic() + PATIENCE_S
    while (latest := (await get(port, f"/api/players/{REGULAR}?limit=1"))["total"]) < wanted:
        if latest > total:
            total, deadline = latest, time.monotonic() + PATIENCE_S
        elif time.monotonic() > deadline:
            raise Shortfall(f"the fold of results stopped at about {total * _EVERY} of {races}")
        await asyncio.sleep(0.5)
    contender.restart()
