"""The list of public rooms.

Each room is ranked by the time until which it counts as alive: a race under way until its time limit,
an open room for as long as someone is in it. A dead room therefore drops out by itself.
"""

import msgspec
from msgspec.structs import asdict, replace

from freecell_protocol.rooms import Listing, Phase, Settings, in_list_order
from freecell_server.features.players.service import Players
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.rooms.rules.standings import unrated
from freecell_server.features.rooms.rules.state import Race
from freecell_server.features.rooms.served_room import Extension, ServedRoom
from freecell_server.runtime.core import Runtime
from freecell_server.store import Commit, Delete, Put, Rank, Trim, Unrank

TOPIC = "lobby"
_OPEN = "lobby:open"
_UNDER_WAY = "lobby:racing"
_EMPTY_LISTED_MS = 30_000
_PER_RANKING = 100
_UNLISTED_EVENTS = ev.Acted | ev.SeatEvent | ev.RematchOpened
"""These are known to change no listing."""


class _Stored(msgspec.Struct):
    phase: Phase
    host: str | None
    racers: int
    settings: Settings
    created_at: int
    rated: bool
    quick: bool


_decode = msgspec.msgpack.Decoder(_Stored).decode


def update_listing(commit: Commit, event: ev.Event, race: Race) -> None:
    if not (race.settings.public or isinstance(event, ev.Listed)) or isinstance(event, _UNLISTED_EVENTS):
        return
    code, key = race.code, f"listing:{race.code}"
    now = race.at - race.stepped
    commit.wakes.append(TOPIC)
    if race.is_over or not race.settings.public:
        commit.writes += [Delete(key), Unrank(_OPEN, code), Unrank(_UNDER_WAY, code), Trim(_OPEN, now)]
        return
    racers, rated = len(race.racers), unrated(race) is None
    stored = _Stored(
        race.phase, race.host, racers, race.settings, race.created_at, rated, race.policy.seats == "matched"
    )
    commit.writes.append(Put(key, msgspec.msgpack.encode(stored)))
    if race.starts_at is None:
        commit.writes += [Rank(_OPEN, code, now + _EMPTY_LISTED_MS), Unrank(_UNDER_WAY, code)]
    else:
        until = race.starts_at - race.stepped + race.settings.time_limit * 1000
        commit.writes += [Unrank(_OPEN, code), Rank(_UNDER_WAY, code, until)]


class KeepListed(Extension):
    def __init__(self, runtime: Runtime, room: ServedRoom) -> None:
        self._runtime, self._log = runtime, room.log

    def on_heartbeat(self) -> None:
        """It is guarded by the room's log, or a race that has just begun would be ranked as open."""
        race, until = self._log.state, self._runtime.clock.now() + _EMPTY_LISTED_MS
        if race.settings.public and race.phase == "open":
            self._runtime.writer.post(Commit([Rank(_OPEN, race.code, until)], self._log.guard))


async def read_listings(runtime: Runtime, players: Players) -> list[Listing]:
    """Open rooms, then races under way, newest first."""
    store, now = runtime.store, runtime.clock.now()
    alive = [
        ranked.member
        for key in (_OPEN, _UNDER_WAY)
        for ranked in await store.ranking(key, low=now, descending=True, limit=_PER_RANKING)
    ]
    records = await store.get([f"listing:{code}" for code in alive])
    rooms = {code: _decode(record.value) for code, record in zip(alive, records, strict=True) if record}
    names = await players.names({room.host for room in rooms.values() if room.host})
    return in_list_order(
        Listing(code=code, **asdict(replace(room, host=names.get(room.host or ""))))
        for code, room in rooms.items()
    )
