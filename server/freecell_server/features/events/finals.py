"""Keeping the final places of each event and season, and passing every change on to whatever follows them."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from freecell_protocol.events import PastEvent, PlayerEvents
from freecell_server.features.tournaments.machine import CURRENT, PAST
from freecell_server.features.trials.daily import CODES as DAILY_CODES
from freecell_server.node import Node
from freecell_server.store import PAGE, Commit, Put, Rank, Unrank

from . import index
from .kinds import Reading
from .rules import Placing
from .service import Events

_TITLES_SHOWN = 20


class Final(msgspec.Struct, frozen=True):
    placings: Sequence[Placing] = ()
    ended_at: int | None = None
    """Set if it is on its players' pages."""

    def entries(self, reference: str) -> set[tuple[str, str]]:
        """What it puts in their rankings."""
        if self.ended_at is None:
            return set()
        first = [each.player for each in self.placings if each.place == 1]
        titles = {(titles_key(first[0]), f"{reference} 1")} if len(first) == 1 < len(self.placings) else set()
        return titles | {(events_key(each.player), f"{reference} {each.place}") for each in self.placings}


_decode = msgspec.msgpack.Decoder(Final).decode


def events_key(player: str) -> str:
    return f"placed:{player}"


def titles_key(player: str) -> str:
    return f"titles:{player}"


class Finals:
    def __init__(self, node: Node, events: Events) -> None:
        self._runtime, self._store, self._events = node.runtime, node.runtime.store, events
        events.handle(index.SETTLE_JOB, lambda job: self.settle(index.subject(job)))
        node.migrations.append(self._settle_released)

    async def of(self, references: Sequence[str]) -> list[bytes | None]:
        """To be read with `placings`, which is the costly part."""
        return [each and each.value for each in await self._store.get([*map(_key, references)])]

    async def settle(self, reference: str) -> None:
        """It always writes, so that of two jobs at once the one that read earlier has to read again."""
        (source, code), key = self._events.source(reference), _key(reference)
        is_daily = code.startswith(DAILY_CODES)
        while (followers := await index.followers(self._store, reference)) or not is_daily:
            era, heads = self._store.era, await source.guard(code)
            [found], reading = await self._store.get([key]), await source.read(code)
            old = _decode(found.value) if found else Final()
            new = Final(await source.places(code), None if is_daily else _shown_since(reading))
            versions = {key: found.version if found else None}
            # Without the era, places that were read past those heads could be lost, and leave the heads true.
            commit = Commit([Put(key, msgspec.msgpack.encode(new))], heads, versions, era=era)
            had, has = old.entries(reference), new.entries(reference)
            commit.writes += [Unrank(*each) for each in sorted(had - has)]
            commit.writes += [Rank(*each, new.ended_at or 0) for each in sorted(has - had)]
            now = self._runtime.clock.now()
            for follower in followers:
                job = index.SETTLE_JOB if follower.startswith("season:") else index.QUALIFY_JOB
                index.due(commit, job, follower, f"{code}:{now}", now)
            if reading.whole is not None:
                index.due(commit, index.SETTLE_JOB, reading.whole, f"{code}:{now}", now)
            if is_daily or not await index.summaries(self._store, [reference]):  # Or from stored format 1.
                index.note(commit, replace(reading.summary, starts_at=None) if is_daily else reading.summary)
            if await self._runtime.writer.commit(commit):
                return

    async def _settle_released(self) -> None:
        """The listed tournaments of stored format 1."""
        for listed in CURRENT, PAST:
            offset = 0
            while page := await self._store.ranking(listed, offset=offset):
                for code, _ in page:
                    await self.settle(f"tournament:{code}")
                offset += PAGE

    async def of_player(self, player: str, offset: int, limit: int) -> PlayerEvents:
        return PlayerEvents(
            total=await self._store.count(events_key(player)),
            events=await self._page(events_key(player), offset, limit),
            total_titles=await self._store.count(titles_key(player)),
            titles=await self._page(titles_key(player), 0, _TITLES_SHOWN),
        )

    async def _page(self, key: str, offset: int, limit: int) -> list[PastEvent]:
        page = await self._store.ranking(key, descending=True, offset=offset, limit=limit)
        rows = [(*each.member.partition(" ")[::2], int(each.score)) for each in page]
        named = {
            each.reference: each for each in await index.summaries(self._store, [row[0] for row in rows])
        }
        return [
            PastEvent(kind=it.kind, code=it.code, name=it.name, ended_at=ended_at, place=int(place))
            for reference, place, ended_at in rows
            if (it := named.get(reference)) is not None
        ]


def placings(stored: bytes | None) -> Sequence[Placing]:
    return () if stored is None else _decode(stored).placings


def _shown_since(reading: Reading) -> int | None:
    """A group stage counts only as part of its knockout."""
    summary = reading.summary
    return (
        summary.ends_at if summary.public and summary.phase == "finished" and reading.whole is None else None
    )


def _key(reference: str) -> str:
    return f"final:{reference}"
