"""Results, and what is worked out from them: each player's history and each deal's best times.

A result joins one ordered log in the commit that ends its race, so it is there exactly once. Everything
else folds that log, with its cursor in the same commit, and could be rebuilt from it.
"""

import msgspec

from freecell_protocol.engine import UNWINNABLE
from freecell_protocol.engine.deals import DRAWN_DEALS
from freecell_protocol.reports import BestTime, DealPage, PastRace, PlayerPage
from freecell_protocol.rooms import Player, Racer, Settings

from ..race.exports import standings
from ..race.state import Race
from ..runtime.hosted import Host
from ..store import EMPTY, PAGE, Append, Commit, Delete, Entry, Head, Put, Rank, Schedule, Unrank
from .players import ERASED

JOB = "results"
LOG = "results"
_CURSOR = "results:cursor"
_FOLD_PAGE = 50


class Result(msgspec.Struct, frozen=True):
    race: str
    deal: int
    settings: Settings
    ended_at: int
    standings: list[Racer]
    """Without people's names, which are kept with the player alone."""
    interrupted: bool = False


class _Best(msgspec.Struct, frozen=True, order=True):
    time_ms: int
    moves: int
    ended_at: int
    race: str


_encode = msgspec.msgpack.encode
decode_result = msgspec.msgpack.Decoder(Result).decode
_decode_best = msgspec.msgpack.Decoder(_Best).decode


def record(commit: Commit, race: Race) -> None:
    result = Result(race.code, race.deal, race.settings, race.at, standings(race, {}), race.interrupted)
    commit.writes += [Append(LOG, _encode(result)), Schedule(JOB, race.at)]


class Results:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._store = host.store

    async def fold(self, _: str = "") -> None:
        """Bring histories and best times up to the end of the log. Safe on several nodes at once."""
        head = EMPTY
        while True:
            [cursor] = await self._store.get([_CURSOR])
            folded = int(cursor.value) if cursor else 0
            # The log's head is a guard too, or a result that the store has just lost could be folded.
            head = await self._head(max(folded, head.position))
            commit = Commit(heads={LOG: head}, versions={_CURSOR: cursor.version if cursor else None})
            if head.position > folded and (new := await self._store.read_log(LOG, folded + 1, _FOLD_PAGE)):
                await self._host.writer.commit(await self._fold(new, commit))
            elif head.position <= folded:
                commit.writes.append(Schedule(JOB, None))
                if await self._host.writer.commit(commit):
                    return

    async def _head(self, start: int) -> Head:
        """Where the log ends, or EMPTY if that is before `start`."""
        while len(entries := await self._store.read_log(LOG, max(1, start))) == PAGE:
            start = entries[-1].position
        return Head(entries[-1].position, entries[-1].token) if entries else EMPTY

    async def _fold(self, entries: list[Entry], commit: Commit) -> Commit:
        wins: dict[tuple[int, str], _Best] = {}
        results = [decode_result(entry.data) for entry in entries]
        names = await self._host.names({racer.player for result in results for racer in result.standings})
        for entry, result in zip(entries, results, strict=True):
            commit.writes.append(Put(f"result:{result.race}", entry.data))
            for racer in result.standings:
                if racer.strength is not None or names.get(racer.player) == ERASED:
                    continue
                commit.writes.append(Rank(f"history:{racer.player}", result.race, result.ended_at))
                if racer.time_ms is not None and not racer.bot and not racer.hints:
                    win = _Best(racer.time_ms, racer.moves, result.ended_at, result.race)
                    wins[result.deal, racer.player] = min(win, wins.get((result.deal, racer.player), win))
        keys = [f"best:{deal}:{player}" for deal, player in wins]
        earlier = await self._store.get(keys) if keys else []
        for ((deal, player), win), key, old in zip(wins.items(), keys, earlier, strict=True):
            if old is None or win < _decode_best(old.value):
                score = win.time_ms + min(win.moves, 99_999) / 100_000
                commit.writes += [Put(key, _encode(win)), Rank(f"best:{deal}", player, score)]
        commit.writes.append(Put(_CURSOR, str(entries[-1].position).encode()))
        return commit

    async def forget(self, player: str) -> None:
        """Take a player out of the histories and the best times."""
        key = f"history:{player}"
        while page := await self._store.ranking(key, limit=_FOLD_PAGE):
            records = await self._store.get([f"result:{ranked.member}" for ranked in page])
            commit = Commit([Unrank(key, ranked.member) for ranked in page])
            for deal in {decode_result(found.value).deal for found in records if found}:
                commit.writes += [Unrank(f"best:{deal}", player), Delete(f"best:{deal}:{player}")]
            await self._host.writer.commit(commit)

    async def history(self, player: Player, offset: int, limit: int) -> PlayerPage:
        key = f"history:{player.id}"
        page = await self._store.ranking(key, descending=True, offset=offset, limit=limit)
        records = await self._store.get([f"result:{ranked.member}" for ranked in page]) if page else []
        races = [
            PastRace(
                race=result.race,
                deal=result.deal,
                ended_at=result.ended_at,
                racers=len(result.standings),
                result=msgspec.structs.replace(racer, name=player.name),
            )
            for result in (decode_result(found.value) for found in records if found)
            for racer in result.standings
            if racer.player == player.id
        ]
        total = await self._store.count(key)
        return PlayerPage(id=player.id, name=player.name, bot=player.bot, total=total, races=races)

    async def best_times(self, deal: int, offset: int, limit: int) -> DealPage:
        key = f"best:{deal}"
        players = [ranked.member for ranked in await self._store.ranking(key, offset=offset, limit=limit)]
        records = await self._store.get([f"{key}:{player}" for player in players]) if players else []
        names = await self._host.names(players)
        best = [
            BestTime(name=names.get(player, ""), **msgspec.structs.asdict(_decode_best(found.value)))
            for player, found in zip(players, records, strict=True)
            if found
        ]
        winnable = deal not in UNWINNABLE if deal <= DRAWN_DEALS else None
        return DealPage(deal=deal, winnable=winnable, total=await self._store.count(key), best=best)
