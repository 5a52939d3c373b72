"""Filling a store with an open trial of one deal that many people have won."""

import random
import time

from msgspec.structs import replace

from freecell_protocol.engine import solve
from freecell_protocol.trials import TrialSettings
from freecell_server.features.players.stored import StoredPlayer, player_key
from freecell_server.features.rooms.machine import MACHINE
from freecell_server.features.rooms.rules import events as room
from freecell_server.features.rooms.rules.commands import Act
from freecell_server.features.trials import keys
from freecell_server.features.trials.rules import attempts, entries
from freecell_server.features.trials.rules import events as ev
from freecell_server.features.trials.rules.creating import created
from freecell_server.features.trials.rules.state import begin
from freecell_server.runtime.machine import Draft, encode
from freecell_server.store import Append, Commit, Put, Rank, Schedule, open_store

CODE = "FIELD"
_WRITES_A_COMMIT = 2000
_HOUR_MS = 3_600_000


def _won_room(t):
    """The log of a try, as a list of entries with one move in each, and its last state."""
    entry = attempts.begun(t, "", entries.Entry(False), attempts.own_deal(t, entries.Entry(False), 1))
    plain = room.Opened(0, "", None, attempts.room_settings(t), 1, None, 5000, _HOUR_MS, edition=room.EDITION)
    log = [
        [
            attempts.opening(t, entry, plain, t.at),
            room.Joined(t.at, 0, "", False, ""),
            room.Readied(t.at, 0, True),
        ]
    ]
    race = MACHINE.begin(log[0][0])
    for event in log[0][1:]:
        race = MACHINE.evolve(race, event)
    for n, move in enumerate(solve(race.opening.board).moves, 1):
        draft = Draft(MACHINE, race, MACHINE.due_at(race), t.at + n * 1000)
        draft.ask(Act(0, 1, n, move))
        race = draft.state
        log.append(draft.events)
    return log, race


def _writes(creation, players, rooms):
    t, chance = begin(creation), random.Random(1)
    ([opened, joined, readied], *moves), race = _won_room(t)
    moves, run = [*map(encode, moves)], encode(attempts.run_of(race))
    yield Append(f"trial:{CODE}", encode([creation]))
    for n in range(players):
        player, code = f"{chance.getrandbits(64):016x}", f"{CODE}-{n}"
        ending = entries.Ending(race.at, chance.randint(60_000, 900_000), 52, False)
        entry = entries.Entry(False, 1, (entries.Attempt(1, code, False, ending),))
        yield Put(player_key(player), encode(StoredPlayer(f"Member {n}", False, b"")))
        yield Put(keys.entry(CODE, player), encode(entry))
        yield from (
            Rank(keys.standings(CODE, index), player, score) for index, score in entries.scores(t, entry)
        )
        yield from (Put(keys.run(code), run), Rank(keys.sealed(CODE), code, n))
        if n < rooms:
            first = encode([replace(opened, code=code), replace(joined, player=player), readied])
            yield from (Append(f"race:{code}", data) for data in (first, *moves))


async def _write(contender, writes):
    writer = f"field-{time.time_ns()}"
    with contender.killed():
        store = await open_store(**contender.store)
        try:
            for number, first in enumerate(range(0, len(writes), _WRITES_A_COMMIT), 1):
                commit = Commit(writes[first : first + _WRITES_A_COMMIT], token=random.randbytes(8))
                await store.commit(writer, number, [commit])
        finally:
            await store.close()


async def store_trial(bench, contender, players, rooms):
    """Only the first `rooms` tries have their logs, and are unsealed first. Gives its creation."""
    settings = TrialSettings(deals=1, countdown=0)
    creation = created(CODE, None, settings, "seed", int(time.time() * 1000) - _HOUR_MS, 0)
    await _write(contender, list(_writes(creation, players, rooms)))
    return creation


async def close_soon(contender, creation, seconds):
    """Bring the close forward, which no organiser can. Gives its time."""
    now = int(time.time() * 1000)
    sooner = ev.Extended(now, "", (now - creation.closes_at) // 1000 + seconds)
    closes_at = creation.closes_at + sooner.seconds * 1000
    await _write(contender, [Append(f"trial:{CODE}", encode([sooner])), Schedule(f"trial:{CODE}", closes_at)])
    return closes_at / 1000
