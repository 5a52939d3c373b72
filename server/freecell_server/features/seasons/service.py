"""Reading and writing seasons. Each is one record, which holds its rules and names its events."""

from collections.abc import Sequence

import msgspec
from cachetools import LRUCache
from msgspec.structs import asdict, replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import EventPage, EventSummary, SeasonInfo, SeasonRow, SeasonSettings
from freecell_protocol.rooms import Player, room_code
from freecell_server.features.events import index
from freecell_server.features.events.finals import Finals, placings
from freecell_server.features.events.kinds import MOST_PLACED, Reading, Source
from freecell_server.features.events.rules import Placing
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.store import Commit, Put, Rank, Unrank

from . import rules

_LISTED = "seasons:listed"
_ROWS_KEPT = 50_000
"""Of results, in the tables that a node remembers."""
_NAMES_AT_ONCE = 100


class Season(msgspec.Struct, frozen=True, kw_only=True):
    code: str
    settings: SeasonSettings
    organisers: tuple[str, ...]
    events: tuple[str, ...] = ()
    schedules: tuple[str, ...] = ()
    """These two hold references."""
    finished_at: int | None = None
    is_unlisted: bool = False
    is_called_off: bool = False
    """These two are a moderator's doing."""
    revision: int = 0

    @property
    def summary(self) -> EventSummary:
        return EventSummary(
            kind="season",
            code=self.code,
            name=self.settings.name,
            description=self.settings.description,
            phase="cancelled"
            if self.is_called_off
            else "running"
            if self.finished_at is None
            else "finished",
            public=self.settings.public and not self.is_unlisted,
            ends_at=self.finished_at,
            revision=self.revision,
        )


_decode = msgspec.msgpack.Decoder(Season).decode


class Seasons(Source):
    kind = "season"

    def __init__(self, node: Node) -> None:
        self._runtime, self._store = node.runtime, node.runtime.store
        self._players, self._finals = node.get(Players), node.get(Finals)
        self._tables = LRUCache[tuple[str, int], list[rules.Row]](
            _ROWS_KEPT, lambda rows: min(_ROWS_KEPT, 1 + sum(len(row.results) for row in rows))
        )

    async def begin(self, typed_code: str) -> tuple[Season, Commit]:
        """With a commit that it guards. Raises Refusal."""
        [found] = await self._store.get([key := _key(room_code(typed_code) or "")])
        if found is None:
            raise Refusal(ErrorCode.NOT_FOUND, "there is no season with that code")
        return _decode(found.value), Commit(versions={key: found.version})

    async def write(self, commit: Commit, old: Season | None, season: Season) -> bool:
        season, clock = replace(season, revision=season.revision + 1), self._runtime.clock
        summary, code = season.summary, season.code
        is_listed = summary.public and summary.phase != "cancelled"
        commit.versions.setdefault(_key(code), None)
        commit.writes.append(Put(_key(code), msgspec.msgpack.encode(season)))
        commit.writes.append(Rank(_LISTED, code, clock.wall()) if is_listed else Unrank(_LISTED, code))
        had, has = {*old.events, *old.schedules} if old else set(), {*season.events, *season.schedules}
        for each in sorted(had ^ has):
            index.link(commit, each, summary.reference, clock.wall() if each in has else None)
            if each in season.events:
                index.due(commit, index.SETTLE_JOB, each, f"{code}:{season.revision}", clock.now())
        for each in old.organisers if old else ():
            commit.writes.append(Unrank(index.organiser_key(each), summary.reference))
        index.note(commit, summary)
        index.organised(commit, summary.reference, season.organisers, clock.wall())
        index.due(commit, index.SETTLE_JOB, summary.reference, season.revision, clock.now())
        return await self._runtime.writer.commit(commit)

    async def moderate(self, code: str, **changes: bool) -> None:
        while True:
            season, commit = await self.begin(code)
            if await self.write(commit, season, replace(season, **changes)):
                return

    async def read(self, code: str) -> Reading:
        season, _ = await self.begin(code)
        return Reading(season.summary, season.organisers)

    async def places(self, code: str) -> Sequence[Placing]:
        """As its table stands."""
        season, _ = await self.begin(code)
        return (
            []
            if season.is_called_off
            else [Placing(row.player, row.place) for row in await self._table(season)]
        )

    async def _table(self, season: Season) -> list[rules.Row]:
        stored = await self._finals.of(season.events)
        key = season.code, hash((season.settings, *stored))
        if (rows := self._tables.get(key)) is None:
            work = rules.table(season.code, season.settings, map(placings, stored))
            rows = self._tables[key] = (await self._runtime.slicer.run(work))[:MOST_PLACED]
        return rows

    async def listed(self, offset: int, limit: int) -> EventPage:
        page = await self._store.ranking(_LISTED, descending=True, offset=offset, limit=limit)
        seasons = await index.summaries(self._store, [f"season:{each.member}" for each in page])
        return EventPage(total=await self._store.count(_LISTED), events=seasons)

    async def info(self, code: str, reader: str | None, offset: int, limit: int) -> SeasonInfo:
        season, _ = await self.begin(code)
        summary, rows = season.summary, await self._table(season)
        page, players = rows[offset : offset + limit], dict[str, Player]()
        for first in range(0, len(page), _NAMES_AT_ONCE):
            some = await self._players.all_by_id([row.player for row in page[first : first + _NAMES_AT_ONCE]])
            players |= {found.id: found.player for found in some}

        def may_show(each: EventSummary) -> bool:
            return each.public or not summary.public or reader in season.organisers

        events = {
            each.reference: each
            for each in await index.summaries(self._store, season.events)
            if may_show(each)
        }
        links = [*season.schedules, *await index.followers(self._store, summary.reference)]
        return SeasonInfo(
            **asdict(summary),
            settings=season.settings,
            organisers=[each.player for each in await self._players.all_by_id(season.organisers)],
            events=[
                events.get(each) or _unnamed(each, reader in season.organisers) for each in season.events
            ],
            links=[
                each
                for each in await index.summaries(self._store, links)
                if may_show(each) and each.phase != "cancelled"
            ],
            total=len(rows),
            table=[
                SeasonRow(place=row.place, player=players[row.player], points=row.points, results=row.results)
                for row in page
                if row.player in players
            ],
        )


def _unnamed(reference: str, is_for_organiser: bool) -> EventSummary:
    """Its code would let anyone into an unlisted event."""
    kind, _, code = reference.partition(":")
    shown = code if is_for_organiser else ""
    return EventSummary(
        kind=kind, code=shown, name=f"An unlisted {kind}", description="", phase="finished", public=False
    )


def _key(code: str) -> str:
    return f"season:{code}"
