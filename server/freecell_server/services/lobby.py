"""The list of public rooms.

Each room is ranked by the time until which it counts as alive: a race under way until its time limit,
an open room for as long as someone is in it. A dead room therefore drops out by itself.
"""

import msgspec

from freecell_protocol.rooms import Listing, Phase, Settings, in_list_order

from ..race.standings import unrated
from ..race.state import Race
from ..runtime.hosted import Host
from ..store import Commit, Delete, Head, Put, Rank, Trim, Unrank

TOPIC = "lobby"
_OPEN = "lobby:open"
_UNDER_WAY = "lobby:racing"
_EMPTY_LISTED_MS = 30_000
_PER_RANKING = 100


class _Stored(msgspec.Struct):
    phase: Phase
    host: str | None
    racers: int
    settings: Settings
    created_at: int
    rated: bool
    quick: bool


_decode = msgspec.msgpack.Decoder(_Stored).decode


def update_listing(commit: Commit, race: Race) -> None:
    code, key = race.code, f"listing:{race.code}"
    now = race.at - race.stepped
    commit.wakes.append(TOPIC)
    if race.is_over:
        commit.writes += [Delete(key), Unrank(_OPEN, code), Unrank(_UNDER_WAY, code), Trim(_OPEN, now)]
        return
    racers, rated = len(race.entrants), unrated(race) is None
    stored = _Stored(race.phase, race.host, racers, race.settings, race.created_at, rated, race.quick)
    commit.writes.append(Put(key, msgspec.msgpack.encode(stored)))
    if race.starts_at is None:
        commit.writes += [Rank(_OPEN, code, now + _EMPTY_LISTED_MS), Unrank(_UNDER_WAY, code)]
    else:
        until = race.starts_at - race.stepped + race.settings.time_limit * 1000
        commit.writes += [Unrank(_OPEN, code), Rank(_UNDER_WAY, code, until)]


def keep_listed(host: Host, race: Race, guard: dict[str, Head]) -> None:
    """Someone is in the room. `guard` is its log's, or a race that has just begun would be ranked as open."""
    if race.settings.public and race.phase == "open":
        host.writer.post(Commit([Rank(_OPEN, race.code, host.clock.now() + _EMPTY_LISTED_MS)], guard))


async def read_listings(host: Host) -> list[Listing]:
    """Open rooms, then races under way, newest first."""
    store, now = host.store, host.clock.now()
    alive = [
        ranked.member
        for key in (_OPEN, _UNDER_WAY)
        for ranked in await store.ranking(key, low=now, descending=True, limit=_PER_RANKING)
    ]
    records = await store.get([f"listing:{code}" for code in alive])
    rooms = {code: _decode(record.value) for code, record in zip(alive, records, strict=True) if record}
    names = await host.names({room.host for room in rooms.values() if room.host})
    listings = [
        Listing(
            code=code,
            phase=room.phase,
            host=names.get(room.host or ""),
            racers=room.racers,
            settings=room.settings,
            created_at=room.created_at,
            rated=room.rated,
            quick=room.quick,
        )
        for code, room in rooms.items()
    ]
    return in_list_order(listings)
